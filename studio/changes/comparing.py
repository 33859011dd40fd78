"""The job that sets a site's records against its table, and writes what changed.

Most records are as they were, so the first pass only hashes each and looks it up by its key. The
second loads the entries of the others, a few hundred at a time, and decides.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from datetime import datetime
from typing import NamedTuple

from django.db.models import Max, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from studio.changes import keys
from studio.changes.coverage import Coverage
from studio.changes.links import Paging
from studio.changes.models import Comparison, Entry, Kind
from studio.changes.reading import SetReader, sound_runs
from studio.changes.records import PAGING, Record, comparable, differing, key_of, shown
from studio.engine import StudioError
from studio.jobs.running import Attempt
from studio.pagesets.captures import in_parts
from studio.pagesets.models import Batch
from studio.pagesets.reports import Notes
from studio.pagesets.writing import delete_in_turns, insert, turn, update
from studio.runs.results import fold

ENTRIES_A_QUERY = 5000
# The share of the progress that the first pass stands for.
READING = 0.7
# Of records with one key, this many are set against each other. A wrong key may have thousands.
_RIVALS = 10
_COLUMNS = ("page_set_id", "since_id", "number", "kind", "fields", "key")
_CONTENT = ("words", "is_doubted", "data")


def work(attempt: Attempt) -> None:
    waiting = Comparison.objects.filter(job=attempt.job, finished_at=None).order_by("pk")
    last = None
    while comparison := waiting.select_related("page_set__project").first():
        _Comparer(comparison, attempt).run()
        last = comparison
    counts = f": {last.new:,} new, {last.changed:,} changed, {last.gone:,} gone" if last else ""
    with attempt.succeeding(f"Compared{counts}"):
        pass


def _pages_until(comparison: Comparison, previous: Comparison) -> dict[int, datetime]:
    """A run of Monday's batch shows Monday's site, even if Tuesday's was uploaded before it."""
    until = {}
    for page_set in set(comparison.intakes.values_list("run__page_set", flat=True)):
        runs = sound_runs().filter(page_set=page_set, finished_at__lte=comparison.moment)
        times = [runs.aggregate(at=Max(Coalesce("batch__created_at", "created_at")))["at"]]
        times += [previous.pages_at] if page_set == comparison.page_set_id else []
        covered = max(filter(None, times), default=comparison.moment)
        later = Batch.objects.filter(page_set=page_set, created_at__gt=covered)
        if batch := later.filter(created_at__lt=comparison.moment).last():
            until[page_set] = batch.created_at
    return until


class _Known(NamedTuple):
    pk: int
    digest: int | None
    """Of the record as it is stored. None if it is gone."""


class _Stored(NamedTuple):
    """An entry, at a tenth of a model's cost."""

    pk: int
    number: int
    kind: str
    data: str


class _Comparer:
    def __init__(self, comparison: Comparison, attempt: Attempt) -> None:
        self._comparison, self._attempt, root = comparison, attempt, comparison.page_set
        self._key = [field.key for field in keys.key_of(root.project)]
        if not self._key:
            raise StudioError(keys.DELETED)
        self._previous = root.table_comparisons.exclude(finished_at=None).first() or Comparison()
        self._since = self._previous.pages_at.timestamp() if self._previous.pages_at else 0.0
        self._reader = SetReader(root, comparison.moment, _pages_until(comparison, self._previous))
        self._fields = self._reader.sources(self._key)
        self._paging = Paging(self._reader.destinations, root.address)
        self._entries: QuerySet[Entry] = root.entries.order_by()
        self._counts = Counter[str]()
        self._repeated, self._keyless = Notes(), Notes()

    def run(self) -> None:
        self._take_back()
        if reason := keys.why_lost(self._comparison.page_set, self._fields):
            self._stand(reason)
            return
        known, earliest = self._known()
        self._last_number = len(known)
        self._coverage = Coverage(self._reader, self._key, earliest, self._previous)
        found = self._find(known)
        self._coverage.is_list |= self._previous.is_list
        paging = [field for field, source in self._previous.fields.items() if source == PAGING]
        paging += self._paging.fields()
        self._fields |= {field: PAGING for field in paging if field in self._fields}
        self._comparable = comparable(self._previous.fields, self._fields)
        missing = [key for key, row in known.items() if row.digest is not None and key not in found]
        unsettled = [*(key for key, texts in found.items() if texts), *missing]
        for number, some in enumerate(parts := list(in_parts(unsettled))):
            self._attempt.report(READING + (1 - READING) * number / len(parts), "Writing changes")
            entries = Entry.objects.filter(pk__in=[known[k].pk for k in some if k in known])
            rows = entries.order_by().values_list("key", *_Stored._fields)
            by_key = {row[0]: _Stored(*row[1:]) for row in rows}
            self._write((key, by_key.get(key), found.get(key, ())) for key in some)
        self._finish()

    def _take_back(self) -> None:
        """What a worker that was lost had written."""
        delete_in_turns(self._comparison.entries.all())
        ended = Entry.objects.filter(until=self._comparison).values_list("pk", flat=True)
        for some in in_parts(ended):
            with turn():
                Entry.objects.filter(pk__in=some).update(until=None)

    def _stand(self, reason: str) -> None:
        """Leaves the table as it was. Without their key, all its records would seem gone."""
        comparison = self._comparison
        for name in ("fields", "is_list", "pages_at", "record_count", "lost", "given_up"):
            setattr(comparison, name, getattr(self._previous, name))
        comparison.repeated = comparison.keyless = asdict(Notes())
        comparison.warnings, comparison.finished_at = [reason], timezone.now()
        with self._attempt.saving():
            comparison.save(force_update=True)

    def _known(self) -> tuple[dict[str, _Known], float]:
        """The table by key, and the longest ago that a row which is not yet gone was found."""
        known, earliest, after = {}, self._since, 0
        rows = self._entries.filter(until=None).order_by("number")
        columns = ("number", "pk", "key", "kind", "data")
        while some := list(rows.filter(number__gt=after).values_list(*columns)[:ENTRIES_A_QUERY]):
            for _, pk, key, kind, data in some:
                known[key] = _Known(pk, None if kind == Kind.GONE else hash(data))
                if kind != Kind.GONE and "missing_since" in data:
                    earliest = min(earliest, Record.loads(data).missing_since or earliest)
            after = some[-1][0]
        return known, earliest

    def _find(self, known: dict[str, _Known]) -> dict[str, tuple[str, ...]]:
        """By key, the records that have it. None of them if the first is just what is stored."""
        coverage, key_fields = self._coverage, self._key
        pages = sorted(coverage.pages, key=lambda page: -coverage.seen[page.name])
        found: dict[str, tuple[str, ...]] = {}
        first_pages: dict[str, str] = {}
        for done, (page, read) in enumerate(self._reader.read(pages, key_fields)):
            self._attempt.report(READING * done / len(pages), f"{done:,} of {len(pages):,} pages")
            coverage.add(page, read)
            self._paging.add(read.records)
            for record in read.records:
                key = key_of(record.cells, key_fields)
                if (
                    key not in known
                    and (text := key_of(record.cells, key_fields, typed=False)) in known
                ):
                    key = text  # Its field has been given a type since.
                if not key or (key not in known and set(record.doubted).intersection(key_fields)):
                    self._note_keyless(record, key)
                elif key not in found:
                    text, row = record.dumps(), known.get(key)
                    found[key] = () if row and row.digest == hash(text) else (text,)
                    first_pages[key] = page.name
                else:
                    is_older = coverage.seen[page.name] < coverage.seen[first_pages[key]]
                    if not (is_older and coverage.is_incomplete):  # Else it moved off a lost page.
                        self._repeated.add(key[:200], f"On {first_pages[key]}, and on {page.name}.")
                    if 0 < len(found[key]) < _RIVALS and not is_older:
                        found[key] += (record.dumps(),)
        return found

    def _note_keyless(self, record: Record, key: str) -> None:
        if record.waits:
            return
        self._coverage.add_keyless(record)
        values = ", ".join(shown(cell)[0] for cell in record.cells.values())[:120].replace("\0", "")
        self._keyless.add(record.page, f"{'Its key is in doubt' if key else 'No key'}: {values}")

    def _write(self, rows: Iterable[tuple[str, _Stored | None, Sequence[str]]]) -> None:
        added, ended, touched, moved = [], [], [], []
        for key, entry, texts in rows:
            old = Record.loads(entry.data) if entry else None
            kind, record, fields = self._decide(entry, old, list(map(Record.loads, texts)))
            if record is None or (not kind and record == old):
                continue
            if entry and old and not kind and record.cells == old.cells:
                moved.append((bool(record.doubted), record.dumps(), entry.pk))
                continue
            stored = (_words(key, record), bool(record.doubted), record.dumps())
            if entry and not kind:
                touched.append((*stored, entry.pk))
                continue
            self._counts[kind] += 1
            if entry:
                ended.append(entry.pk)
            else:
                self._last_number += 1
            number = entry.number if entry else self._last_number
            place = (self._comparison.page_set_id, self._comparison.pk, number)
            added.append((*place, str(kind), f" {' '.join(fields)} ", key, *stored))
        if added or touched or moved:
            with turn(), self._attempt.saving():
                Entry.objects.filter(pk__in=ended).update(until=self._comparison)
                insert(Entry, _COLUMNS + _CONTENT, added)
                update(Entry, _CONTENT, touched)
                update(Entry, _CONTENT[1:], moved)

    def _decide(
        self, entry: _Stored | None, old: Record | None, rivals: list[Record]
    ) -> tuple[str, Record | None, list[str]]:
        """The kind of change, if it is one, the record to store, and the fields that changed."""
        since = (old and old.missing_since) or self._since
        is_there = entry is not None and entry.kind != Kind.GONE
        # A page that was not got again knows no better than the one that the record has since left.
        if old and rivals and self._coverage.is_stale(rivals[0].page, since):
            rivals = [each for each in rivals if is_there and each.page == old.page]
        if not rivals:
            return self._missing(old, since) if old and is_there else ("", None, [])
        record = _agreed(rivals)
        if old is None or not is_there:
            if record.waits:
                self._counts["withheld"] += 1
                return "", None, []
            record.unsure, record.reason = [], record.reason * bool(record.doubted)
            return Kind.NEW, record, []
        differences = differing(old.cells, record.cells, self._comparable)
        if record.unsure:
            record = self._withheld(old, record, differences)
            differences = differing(old.cells, record.cells, differences)
        return Kind.CHANGED if differences else "", record, differences

    def _withheld(self, old: Record, record: Record, differences: list[str]) -> Record:
        """With the old values, where only a page in doubt speaks against them."""
        unsure = set(record.unsure)
        if record.link and not (
            old.is_joined or record.is_joined or record.page in self._coverage.faults
        ):
            unsure -= record.cells.keys()  # The list is all that has ever spoken for these.
        withheld = [each for each in differences if each in unsure]
        # A page that has yet to be run says nothing against its values, so they stand as they were.
        unread = unsure - record.cells.keys() if record.waits else set()
        disputed = [each for each in withheld if each not in unread]
        self._counts["withheld"] += bool(disputed)
        cells = {field: cell for field, cell in record.cells.items() if field not in withheld}
        cells |= {field: old.cells[field] for field in withheld if field in old.cells}
        doubted = [
            each for each in dict.fromkeys([*record.doubted, *disputed]) if each not in unread
        ]
        doubted += [each for each in old.doubted if each in unread]
        return record.but(
            cells=cells,
            offered={field: record.cells[field] for field in withheld if field in record.cells},
            doubted=doubted,
            reason=record.reason * bool(doubted),
            is_joined=record.is_joined or (old.is_joined and bool(withheld)),
            unsure=[],
            waits=False,
        )

    def _missing(self, old: Record, since: float) -> tuple[str, Record, list[str]]:
        self._coverage.add_missing(old)
        if self._coverage.is_unread(old):
            return "", old.but(missing_since=since), []
        old = old.but(missing_since=since, offered={})
        if reason := self._coverage.why_not_gone(old, since):
            self._counts["withheld"] += 1
            return "", old.but(doubted=self._key, reason=f"It was not found. {reason}"), []
        return Kind.GONE, old.but(doubted=[], reason=""), []

    def _warnings(self) -> Iterator[str]:
        root, *joined = self._reader.readers()
        names = {field.key: field.name for field in root.page_set.project.fields.all()}
        if lacking := [names[each] for each in self._key if each not in self._fields]:
            yield f"This site has no {' and no '.join(lacking)}, which the key needs."
        for field in self._previous.fields.keys() - self._fields.keys() & names.keys():
            yield f"{names[field]} is no longer read, and is now empty. That counts as no change."
        yield from self._coverage.warnings(self._since)
        for reader in joined:
            for fault, count in reader.gaps.items():
                links = "1 link leads" if count == 1 else f"{count:,} links lead"
                yield f"{links} to a page of {reader.page_set.name} that {fault}."
        if count := self._repeated.count:
            yield f"{_records(count)} a key that another has. Each key has one row."
        if count := self._keyless.count:
            yield f"{_records(count)} no key to rely on, and so no row."

    def _finish(self) -> None:
        comparison, counts, newest = self._comparison, self._counts, self._coverage.newest
        comparison.new, comparison.changed = counts[Kind.NEW], counts[Kind.CHANGED]
        comparison.gone, comparison.withheld = counts[Kind.GONE], counts["withheld"]
        comparison.record_count = self._previous.record_count + comparison.new - comparison.gone
        comparison.fields, comparison.is_list = self._fields, self._coverage.is_list
        comparison.lost, comparison.given_up = self._coverage.lost(), self._coverage.given_up()
        comparison.pages_at = newest.created_at if newest else None
        comparison.repeated, comparison.keyless = asdict(self._repeated), asdict(self._keyless)
        comparison.warnings, comparison.finished_at = list(self._warnings()), timezone.now()
        with self._attempt.saving():
            comparison.save(force_update=True)


def _words(key: str, record: Record) -> str:
    """A search finds a value as the page has it, and as the table does."""
    words = [key]
    for cell in record.cells.values():
        words += cell[0] + shown(cell) if cell[1] else cell[0]
    return fold(" ".join(words))


def _records(count: int) -> str:
    return "1 record has" if count == 1 else f"{count:,} records have"


def _agreed(rivals: Sequence[Record]) -> Record:
    """One record of those that have one key. A field on which they differ is in doubt."""
    record, *others = rivals
    if not others:
        return record
    cells, disputed = dict(record.cells), []
    for other in others:
        disputed += differing(cells, other.cells, cells.keys() & other.cells.keys())
        cells = other.cells | cells
    unsure = [*disputed, *(field for each in rivals for field in each.unsure)]
    doubted = sorted({*disputed, *(field for each in rivals for field in each.doubted)})
    reasons = [each.reason for each in rivals] + ["Records with this key differ."] * bool(disputed)
    reason = " ".join(dict.fromkeys(filter(None, reasons)))
    return record.but(cells=cells, unsure=unsure, doubted=doubted, reason=reason)
