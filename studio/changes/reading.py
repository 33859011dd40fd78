"""A site's records at one moment: each page as its latest run read it, with details joined in.

A run that is held back is not read. Nothing here is compared or stored.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from functools import cached_property
from itertools import zip_longest
from typing import Any, NamedTuple

import msgspec
from django.db.models import Max, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from studio.changes.links import Destinations, link_in
from studio.changes.models import Join
from studio.changes.records import Record
from studio.changes.sites import sets_of
from studio.engine import Status
from studio.pagesets import captures
from studio.pagesets.models import PageSet
from studio.projects.services import field_names
from studio.runs import versions
from studio.runs.downloads import RESULTS_A_QUERY
from studio.runs.models import Result, Run, Version

NOT_RUN = "has not been run, or its run is held back"
IS_HELD = Q(drift__0__isnull=False) & ~Q(intake__is_accepted=True)


def sound_runs() -> QuerySet[Run]:
    """Those that have ended, and are not held back."""
    ended = Run.objects.filter(finished_at__isnull=False)
    return ended.exclude(pk__in=ended.filter(IS_HELD, pk=OuterRef("pk")).values("pk"))


class Listed(NamedTuple):
    """A page, and the id of its result if it has been run."""

    pk: int
    name: str
    url: str
    result: int | None


class Read(NamedTuple):
    """What one page gave."""

    records: list[Record]
    fault: str = ""
    """Why it proves nothing, as the end of a sentence: "was rejected"."""
    obscured: frozenset[str] | None = frozenset()
    """The fields that it may have misread. None if it may hold records that were not found."""


class _Stored(NamedTuple):
    version: int
    status: str
    data: str


class SetReader:
    """One page set, with the sets that are joined to it."""

    def __init__(
        self, page_set: PageSet, moment: datetime, pages_until: Mapping[int, datetime] = {}
    ) -> None:
        """Runs count that had ended by `moment`. `pages_until` has an earlier one for some sets."""
        self.page_set, self.until = page_set, pages_until.get(page_set.pk, moment)
        self._runs = sound_runs().filter(page_set=page_set, finished_at__lte=moment)
        self._names = field_names(page_set.project)
        self._keys: dict[int, list[tuple[str, str]]] = {}
        joins = Join.objects.filter(page_set=page_set).select_related("field", "target__project")
        self.joined = [(j.field.key, SetReader(j.target, moment, pages_until)) for j in joins]
        self.gaps = Counter[str]()
        """How many links to this set led to no record, by the reason."""

    @cached_property
    def pages(self) -> list[Listed]:
        results = Result.objects.filter(page=OuterRef("pk"), run__in=self._runs.values("pk"))
        latest = Subquery(results.order_by("-run_id").values("pk")[:1])
        pages = captures.at(self.page_set, self.until).annotate(result=latest)
        return [Listed(*row) for row in pages.values_list("pk", "name", "url", "result")]

    @cached_property
    def fields(self) -> list[str]:
        """The keys of those that the set's latest run fills."""
        latest = self._runs.order_by("-pk").values_list("version", "version__labelled").first()
        return (
            [key for name, key in self._keys_of(latest[0]) if name in latest[1]] if latest else []
        )

    def readers(self) -> Iterator["SetReader"]:
        yield self
        for _, reader in self.joined:
            yield from reader.readers()

    def sources(self, key: Sequence[str] = ()) -> dict[str, int]:
        """For each field, which of `readers` fills it: the last that can; of a key, the first."""
        sources: dict[str, int] = {}
        for number, reader in enumerate(self.readers()):
            sources |= {
                each: number for each in reader.fields if each not in sources or each not in key
            }
        return sources

    def _keys_of(self, version_id: int) -> list[tuple[str, str]]:
        """Each of the version's names for a field, with that field's key today."""
        if version_id not in self._keys:
            version = Version.objects.only("field_names").get(pk=version_id)
            by_name = {name: key for key, name in self._names.items()}
            today = versions.todays_names(version, self._names)
            self._keys[version_id] = sorted(
                ((then, by_name[now]) for then, now in today.items()), key=lambda pair: int(pair[1])
            )
        return self._keys[version_id]

    def read(
        self, pages: Sequence[Listed], key: Sequence[str] = ()
    ) -> Iterator[tuple[Listed, Read]]:
        """Each of these pages, with its joined records. No cursor stays open meanwhile."""
        for start in range(0, len(pages), RESULTS_A_QUERY):
            some = pages[start : start + RESULTS_A_QUERY]
            rows = Result.objects.filter(pk__in=[page.result for page in some]).order_by()
            values = rows.values_list("pk", "run__version", "status", "data")
            stored = {row[0]: _Stored(*row[1:]) for row in values}
            reads = [self._one(page, stored.get(page.result or 0)) for page in some]
            for field, reader in self.joined:
                reads = reader._join(reads, field, self.page_set.address, key)
            yield from zip(some, reads, strict=True)

    def _one(self, page: Listed, stored: _Stored | None) -> Read:
        if stored is None:
            return Read([], NOT_RUN, None)
        if stored.status == Status.REJECTED:
            return Read([], "was rejected", None)
        keys = self._keys_of(stored.version)
        texts, typed, *rest = msgspec.json.decode(stored.data)
        pairs: Iterator[tuple[Any, Any]] = zip_longest(texts, typed, fillvalue={})
        records = [
            Record(
                {key: (own[name], types.get(name)) for name, key in keys if own.get(name)},
                page.name,
                page.url,
            )
            for own, types in pairs
        ]
        if stored.status == Status.MATCHED:
            return Read(records)
        by_name, fault = dict(keys), "is in doubt"
        doubts = [each for each in (rest[0] if rest else ()) if each["field"] in by_name]
        for record in records:
            record.unsure, record.reason = list(self._names), f"The page {page.name} {fault}."
        for doubt in doubts:
            field, index = by_name[doubt["field"]], doubt.get("record")
            for record in records if index is None else records[index : index + 1]:
                if field not in record.doubted:
                    record.doubted.append(field)
                    record.reason += f" {doubt['reason']}"
        is_located = doubts and all(each.get("record") is not None for each in doubts)
        obscured = frozenset(by_name[each["field"]] for each in doubts) if is_located else None
        return Read(records, fault, obscured)

    @cached_property
    def destinations(self) -> Destinations:
        return Destinations((page.name, page.url) for page in self.pages)

    @cached_property
    def _by_name(self) -> dict[str, Listed]:
        return {page.name: page for page in self.pages}

    @cached_property
    def _is_expected(self) -> bool:
        """Whether its pages will be run. A set with no version is left out of the table."""
        return self.page_set.versions.exists()

    def _join(self, reads: list[Read], field: str, address: str, key: Sequence[str]) -> list[Read]:
        """The records of a list's pages, each with what its link in `field` leads to here."""
        if not self._is_expected:
            return reads
        destinations, by_name = self.destinations, self._by_name
        names: dict[int, tuple[str, str | None]] = {}
        for record in (record for read in reads for record in read.records):
            if cell := record.cells.get(field):
                link = link_in(cell, record.url or address)
                names[id(record)] = link, destinations.find(link)
        wanted = dict.fromkeys(name for _, name in names.values() if name)
        details = {p.name: read for p, read in self.read([by_name[name] for name in wanted], key)}
        own = [each for reader in self.readers() for each in reader.fields]

        def joined(record: Record) -> Iterator[Record]:
            link, name = names.get(id(record), ("", None))
            if not link:
                yield record
                return
            found = details[name] if name else Read([], "is missing")
            if not found.records:
                fault = found.fault or "has no record"
                self.gaps[fault] += 1
                yield record.but(
                    link=record.link or link,
                    unsure=[*record.unsure, *own],
                    doubted=[*record.doubted, *(each for each in own if each not in record.cells)],
                    reason=f"{record.reason} The page {link} {fault}.".strip(),
                    waits=record.waits or fault == NOT_RUN,
                )
            for detail in found.records:
                taken = {
                    k: c for k, c in detail.cells.items() if k not in key or k not in record.cells
                }
                yield record.but(
                    cells=record.cells | taken,
                    link=record.link or link,
                    is_joined=True,
                    unsure=[*record.unsure, *(each for each in detail.unsure if each in own)],
                    doubted=[
                        *record.doubted,
                        *(k for k in detail.doubted if k in taken or k not in record.cells),
                    ],
                    reason=f"{record.reason} {detail.reason}".strip(),
                    waits=record.waits or detail.waits,
                )

        return [
            read._replace(records=[each for record in read.records for each in joined(record)])
            for read in reads
        ]

    def records(self, key: Sequence[str] = ()) -> Iterator[Record]:
        return (record for _, read in self.read(self.pages, key) for record in read.records)


def last_read(root: PageSet) -> Iterator[Record]:
    """The table of a site with no key. Pages that came after its last sound runs do not count."""
    until = {}
    for page_set in sets_of(root):
        if run_at := sound_runs().filter(page_set=page_set).aggregate(at=Max("created_at"))["at"]:
            later = page_set.batches.filter(created_at__gt=run_at)
            until[page_set.pk] = later.values_list("created_at", flat=True).last()
    return SetReader(root, timezone.now(), {pk: at for pk, at in until.items() if at}).records()
