"""A fetch's frontier, as rows. An address is done in the transaction that stores its page."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice

import msgspec
from django.db.models import Count, F, QuerySet

from studio.engine import Page
from studio.jobs.models import Job
from studio.jobs.running import Attempt
from studio.net import robots
from studio.net.visits import Copy, Kind, State, Step, Visit, most
from studio.pagesets import captures
from studio.pagesets.models import Batch, Blob, PageSet
from studio.pagesets.writing import ROWS_A_TURN
from studio.sources import hosts
from studio.sources.following import Links, Reader
from studio.sources.models import LOST, WHOLE, Address, Fetch
from studio.sources.sifting import Sieve

# A wait this long is worth a word in the job's message.
NOTABLE_WAIT = 15

_MOVING = ("location", "redirects", "tries", "due", "state", "reason")


class Frontier:
    """See `net.visits.Frontier`. Only the worker that holds the job's one chunk can save."""

    def __init__(self, fetch: Fetch, attempt: Attempt) -> None:
        self._fetch, self._source, self._attempt = fetch, fetch.source, attempt
        self._rows = Address.objects.filter(fetch=fetch)
        self._readers: dict[int, Reader] = {}
        self._links: dict[int, Links] = {}
        self._revisits: set[int] = set()
        self._batches = {batch.page_set_id: batch for batch in fetch.batches.all()}
        self._known = Counter({Kind.PAGE: fetch.known})
        others = self._rows.filter(kind__in=[Kind.STYLE, Kind.SITEMAP]).order_by()
        self._known.update(
            {Kind(k): n for k, n in others.values_list("kind").annotate(Count("pk"))}
        )
        self._resting = ""
        self.is_cut = fetch.is_cut

    def origins(self, limit: int) -> list[str]:
        found, lanes = [""], self._rows.order_by("lane").values_list("lane", flat=True)
        while len(found) <= limit and (origin := lanes.filter(lane__gt=found[-1]).first()):
            found.append(origin)
        return found[1:]

    def waiting(self, origin: str, limit: int) -> list[Visit]:
        rows = list(self._rows.filter(lane=origin).order_by("due", "id")[:limit])
        self._revisits.update(row.pk for row in rows if row.is_revisit)
        return list(map(_visit, rows))

    def robots(self, origin: str) -> Visit:
        row, _ = self._fetch.addresses.get_or_create(
            kind=Kind.ROBOTS, url=origin + robots.PATH, page_set_id=self._source.page_set_id
        )
        return _visit(row)

    def take_turn(self, host: str, delay: float) -> float:
        wait = hosts.take_turn(host, delay)
        if wait > max(NOTABLE_WAIT, delay):
            self._resting = f", waiting {wait:,.0f} s as {host} asks"
        return wait

    def pause(self, host: str, seconds: float) -> None:
        hosts.pause(host, seconds)

    def read(self, copy: Copy) -> bytes | None:
        blob = Blob.objects.filter(pk=copy.sha256).first()
        return blob.read() if blob else None

    def links(self, visit: Visit, page: Page) -> list[Visit]:
        reader = self._reader(visit.place)
        if visit.kind is Kind.CHECK or not reader.leads_on:
            return []
        self._links[visit.id] = reader.read(page)
        return self._links[visit.id].leads

    def save(self, steps: Sequence[Step]) -> None:
        rows, counts = [], Counter[str]()
        pages, styles = defaultdict[int, list[captures.Captured]](list), []
        sieve = Sieve(self._fetch, self._earlier)
        # A page set may be deleted while its pages are on their way, and their rows go with it.
        there = set(self._source.page_set.project.page_sets.values_list("pk", flat=True))
        steps = [step for step in steps if step.visit.place in there]
        for step in steps:
            visit, links = step.visit, self._links.pop(step.visit.id, Links())
            if visit.kind is Kind.PAGE:
                is_paged = self._reader(visit.place).is_paged
                sieve.sift(step, links, is_paged=is_paged, is_revisit=visit.id in self._revisits)
            elif visit.kind is Kind.CHECK and visit.state is not State.WAITING:
                self._fetch.has_moved = self._fetch.has_moved or self._differs(step)
            if visit.state is State.FETCHED and visit.kind is Kind.PAGE:
                page = captures.Captured.of(visit.url, step.body, visit.target, step.encoding)
                pages[visit.place].append(page)
            elif visit.state is State.FETCHED and visit.kind is Kind.STYLE:
                styles.append(step)
            counts.update(self._counted(step, links))
            rows.append(self._row(step, links))

        with self._attempt.saving():
            for place, found in pages.items():
                captures.store(self._batch(place), found)
                counts["shells"] += sum(each.is_shell for each in found)
            for step in styles:
                captures.store_assets(self._batch(step.visit.place), {step.visit.url: step.body})
            Address.objects.bulk_create(
                rows,
                update_conflicts=True,
                unique_fields=["id"],
                update_fields=[*_MOVING, "lane", "copy", "digest"],
            )
            self.add(lead for step in steps for lead in step.leads if lead.place in there)
            self._count(counts)
            if self._fetch.has_moved:  # The other pages can tell no more.
                self._rows.filter(kind=Kind.CHECK, state=State.WAITING).update(
                    state=State.SKIPPED, lane=""
                )

    def _differs(self, step: Step) -> bool:
        """Whether the second look at a page found other records than the first, or no page."""
        visit, first = step.visit, step.visit.earlier
        if not (step.copy and first):
            return True
        if step.copy.sha256 == first.sha256:
            return False
        now, then = (
            Page(raw, visit.url, encoding=step.encoding, url=visit.target)
            for raw in (step.body, self.read(first) or b"")
        )
        return not self._reader(visit.place).has_same_records(now, then)

    def add(self, leads: Iterable[Visit], *, is_revisit: bool = False) -> None:
        """Call this in a transaction of the job's."""
        leads = iter(leads)
        while some := {(e.kind, e.url, e.place): e for e in islice(leads, ROWS_A_TURN)}:
            known = self._copies([self._fetch.pk], some.values())
            fresh = [lead for key, lead in some.items() if key not in known]
            earlier = self._copies(self._earlier, fresh) if self._earlier else {}
            Address.objects.bulk_create(
                Address(
                    fetch=self._fetch,
                    page_set_id=lead.place,
                    kind=lead.kind,
                    url=lead.url,
                    lane=lead.origin,
                    due=lead.due,
                    copy=msgspec.to_builtins(lead.earlier)
                    or earlier.get((lead.kind, lead.url, lead.place)),
                    is_revisit=is_revisit,
                )
                for lead in fresh
                if self._admit(lead.kind)
            )
        self._fetch.known, self._fetch.is_cut = self._known[Kind.PAGE], self.is_cut
        self._fetch.save(update_fields=["known", "is_cut", "has_moved"])

    @cached_property
    def _earlier(self) -> list[int]:
        """The fetches whose copies are still good to ask with."""
        fetches = comparable(self._fetch).filter(pk__lt=self._fetch.pk)
        last_whole = fetches.filter(WHOLE).values_list("pk", flat=True).first()
        return list(fetches.filter(pk__gte=last_whole or 0).values_list("pk", flat=True))

    def _copies(self, fetches: list[int], leads: Iterable[Visit]) -> dict[object, object]:
        """By kind, address and page set, of those that these fetches have. The newest wins."""
        rows = Address.objects.filter(
            fetch__in=fetches, kind__in=list(Kind), url__in={lead.url for lead in leads}
        )
        found = rows.order_by().values_list("fetch", "kind", "url", "page_set", "copy")
        return {row[1:4]: row[4] for row in sorted(found, key=lambda row: row[0])}

    def _admit(self, kind: Kind) -> bool:
        has_room = self._known[kind] < most(kind, self._source.limit)
        self._known[kind] += has_room
        self.is_cut |= not has_room and kind is not Kind.STYLE
        return has_room

    def _reader(self, place: int) -> Reader:
        if place not in self._readers:
            self._readers[place] = Reader(place, self._source)
        return self._readers[place]

    def _batch(self, place: int) -> Batch:
        if place not in self._batches:
            name = f"Fetch of {self._fetch.created_at:%Y-%m-%d %H:%M} UTC"
            page_set = PageSet.objects.get(pk=place)
            self._batches[place] = captures.open_batch(page_set, name, self._fetch.author)
            self._fetch.batches.add(self._batches[place])
        return self._batches[place]

    def _counted(self, step: Step, links: Links) -> list[str]:
        """The fetch's counts that the step adds to."""
        visit = step.visit
        if visit.state is State.WAITING or visit.kind not in (Kind.PAGE, Kind.SITEMAP):
            return []
        is_lost = visit.state in LOST
        if visit.kind is Kind.SITEMAP:
            return ["failed", "unread"] if is_lost else []
        is_fetched, is_gone = visit.state is State.FETCHED, visit.state is State.GONE
        is_same = step.copy and visit.earlier and step.copy.sha256 == visit.earlier.sha256
        counts = {
            "done": True,
            "fetched": is_fetched,
            "unchanged": is_fetched and is_same,
            "gone": is_gone,
            "failed": is_lost,
            "unread": (is_fetched and links.is_in_doubt)
            or (is_lost and self._reader(visit.place).leads_on),
        }
        return [name for name, applies in counts.items() if applies]

    def _row(self, step: Step, links: Links) -> Address:
        visit, copy = step.visit, step.copy or step.visit.earlier
        waits = visit.state is State.WAITING and visit.kind is not Kind.ROBOTS
        return Address(
            id=visit.id,
            fetch=self._fetch,
            page_set_id=visit.place,
            kind=visit.kind,
            url=visit.url,
            lane=visit.origin if waits else "",
            copy=msgspec.to_builtins(copy),
            digest=links.digest if visit.state is State.FETCHED else "",
            **{name: getattr(visit, name) for name in _MOVING},
        )

    def _count(self, counts: Counter[str]) -> None:
        fetch = self._fetch
        if counts:
            Fetch.objects.filter(pk=fetch.pk).update(**{k: F(k) + n for k, n in counts.items()})
            fetch.refresh_from_db(fields=list(counts))
        message = f"{fetch.done:,} of {fetch.known:,} pages" if fetch.known else "Reading sitemaps"
        if any(reader.leads_on for reader in self._readers.values()):
            message += " found so far"
        message, self._resting = message + self._resting, ""
        progress = fetch.done / max(fetch.known, 1)
        Job.objects.filter(pk=self._attempt.job.pk).update(progress=progress, message=message)


def comparable(fetch: Fetch) -> QuerySet[Fetch]:
    """The fetches of the source as it is now, newest first."""
    return fetch.source.fetches.filter(created_at__gte=fetch.source.changed_at)


def _visit(row: Address) -> Visit:
    return Visit(
        row.url,
        Kind(row.kind),
        row.page_set_id,
        row.pk,
        row.location,
        row.redirects,
        row.tries,
        row.due,
        State(row.state),
        row.reason,
        Copy(**row.copy) if row.copy else None,
    )
