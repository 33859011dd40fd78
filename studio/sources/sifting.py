"""Which fetched pages would only double rows, and which missing ones are missing by a fault."""

import hashlib

from studio.net.visits import Kind, State, Step, Visit
from studio.pagesets import captures
from studio.pagesets.models import PageSet
from studio.sources.following import Links
from studio.sources.models import Address, Fetch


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
        if is_paged and visit.url not in self._starts:
            # Past its end, a list is often its last page again, or a page with no records.
            if self._is_repeated(visit, links):
                reason = "It repeats another page of the list."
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
