"""Which fetched pages would only double rows, and which missing ones are missing by a fault."""

import hashlib

from studio.net.visits import Kind, State, Step, Visit
from studio.pagesets import captures
from studio.pagesets.models import PageSet
from studio.sources.following import Links
from studio.sources.models import Address, Fetch

EMPTY = "It has no records."
REPEATED = "It repeats another page of the list."
_SUDDENLY = "{} Last time it had records of its own, which stand unless the next fetch agrees."


class Sieve:
    """For the steps of one round, which cannot see each other in the database yet."""

    def __init__(self, fetch: Fetch, earlier: list[int]) -> None:
        self._fetch, self._earlier = fetch, earlier
        self._starts = set(fetch.source.addresses)
        self._kept: set[tuple[int, str]] = set()

    def sift(self, step: Step, links: Links, *, is_paged: bool, is_revisit: bool) -> None:
        """May change the state of a visit to a page."""
        visit, reason = step.visit, ""
        if visit.state is State.GONE and is_paged and not is_revisit and _is_stored(visit):
            visit.state = State.FAILED  # The list had this page, and still links to it.
        if visit.state is not State.FETCHED:
            return
        is_start = visit.url in self._starts
        is_repeated = is_paged and not is_start and self._is_repeated(visit, links)
        if is_repeated or (is_paged and links.is_empty and not links.is_in_doubt):
            visit.reason = REPEATED if is_repeated else EMPTY
            # A busy site may leave a page blank, or lead back to the first, in the midst of a list.
            is_amid = bool(links.leads) if is_start else self._has_records(visit.place)
            if is_amid and not is_revisit and self._had_records(step):
                visit.state, visit.reason = State.FAILED, _SUDDENLY.format(visit.reason)
                return
        if is_paged and not is_start:
            # Past its end, a list is often its last page again, or a page with no records.
            if is_repeated:
                reason = REPEATED
            elif links.is_empty and is_revisit and not self._fetch.unread:
                reason = "The list now ends before this page."
        # A detail page is kept under each address that leads to it, since rows join it by those.
        elif visit.location and visit.place == self._fetch.source.page_set_id:
            links.digest = links.digest or hashlib.sha256(visit.target.encode()).hexdigest()
            has_twin = self._is_repeated(visit, links) or self._has_better_address(visit, links)
            # A page that the set has must not leave it because all now leads to "/maintenance".
            if has_twin and not _is_stored(visit):
                reason = f"It leads to {visit.target}, which is fetched under another address."
        if reason:
            visit.state, visit.reason, step.leads = State.SKIPPED, reason, []
        else:
            self._kept.add((visit.place, links.digest))

    def _has_records(self, place: int) -> bool:
        """If no page of a list has, the site may be redesigned, and its repair needs the pages."""
        rows = self._fetch.addresses.filter(kind=Kind.PAGE, page_set=place, state=State.FETCHED)
        return not self._fetch.unread and rows.exclude(reason=EMPTY).exists()

    def _had_records(self, step: Step) -> bool:
        """Whether the set has the page, and the last fetch found it neither empty nor repeated."""
        visit = step.visit
        if step.copy and visit.earlier and step.copy.sha256 == visit.earlier.sha256:
            return False
        rows = Address.objects.filter(fetch__in=self._earlier, kind=Kind.PAGE, url=visit.url)
        last = rows.filter(page_set=visit.place).order_by("fetch").last()
        return bool(last and not last.reason.startswith((EMPTY, REPEATED)) and _is_stored(visit))

    def _is_repeated(self, visit: Visit, links: Links) -> bool:
        # With the page set in the filter, SQLite would go through all of that set's rows.
        places = self._fetch.addresses.filter(digest=links.digest).values_list(
            "page_set", flat=True
        )
        return (visit.place, links.digest) in self._kept or visit.place in places

    def _has_better_address(self, visit: Visit, links: Links) -> bool:
        """The one that it leads to, or the one that the page had last time."""
        before = Address.objects.filter(fetch__in=self._earlier, digest=links.digest)
        urls = {visit.target, *before.values_list("url", flat=True)} - {visit.url}
        rows = self._fetch.addresses.filter(kind=Kind.PAGE, url__in=urls, page_set=visit.place)
        return rows.filter(state__in=[State.WAITING, State.FETCHED]).exists()


def _is_stored(visit: Visit) -> bool:
    return bool(captures.newest(PageSet(pk=visit.place), [visit.url]))
