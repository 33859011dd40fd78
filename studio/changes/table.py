"""A site's table and its changes, under today's field names."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self, cast

from django.db.models import Q, QuerySet
from django.utils import timezone

from studio import engine
from studio.api.errors import ConflictError
from studio.changes import intake, keys
from studio.changes.models import Comparison, Entry, Kind
from studio.changes.reading import SetReader, last_read
from studio.changes.records import Record, comparable, differing
from studio.pagesets.models import PageSet
from studio.projects.services import field_names

ROWS_A_QUERY = 500


@dataclass(frozen=True)
class Row:
    key: str
    """Empty if the project has no key."""
    record: engine.Record
    typed: dict[str, list[Any]]
    doubted: list[str]
    page: str
    url: str
    reason: str = ""
    """Why fields are doubted."""

    @classmethod
    def of(cls, key: str, record: Record, names: Mapping[str, str]) -> Self:
        cells = {name: record.cells[each] for each, name in names.items() if each in record.cells}
        return cls(
            key,
            {name: texts for name, (texts, _) in cells.items()},
            {name: typed for name, (_, typed) in cells.items() if typed},
            [name for each, name in names.items() if each in record.doubted],
            record.page,
            record.url,
            record.reason * bool(record.doubted),
        )


@dataclass(frozen=True)
class Change:
    kind: str
    key: str
    old: Row | None
    new: Row | None
    fields: list[str] = field(default_factory=list)
    """Those that differ, in a record that has changed."""

    @property
    def row(self) -> Row:
        """As it is now, or as it last was."""
        return cast(Row, self.new or self.old)


def columns(root: PageSet) -> list[str]:
    """The project's fields that the site fills."""
    at = intake.latest(root) if keys.key_of(root.project) else None
    filled = at.fields if at else SetReader(root, timezone.now()).sources()
    return [name for key, name in field_names(root.project).items() if key in filled]


def entries_at(at: Comparison) -> QuerySet[Entry]:
    """Each row as that comparison left it, with those that are gone."""
    still = Q(until=None) | Q(until__gt=at.pk)
    return Entry.objects.filter(still, page_set=at.page_set_id, since__lte=at.pk).defer("words")


def _in_order(entries: QuerySet[Entry], at: Comparison) -> Iterator[list[Entry]]:
    """No cursor stays open while a slow client reads."""
    after = 0
    while some := list(entries.filter(number__gt=after)[:ROWS_A_QUERY]):
        yield some
        after = some[-1].number
    if not Comparison.objects.filter(pk=at.pk).exists():  # So that no one takes a part for all.
        raise ConflictError("The key or a join was changed while the table was being read.")


def rows(root: PageSet, at: Comparison | None = None) -> Iterator[Row]:
    """In the order in which they first came. With no key, as the latest runs read them."""
    names = field_names(root.project)
    if at is None and not keys.key_of(root.project):
        for record in last_read(root):
            yield Row.of("", record, names)
    elif at := at or intake.latest(root):
        for some in _in_order(entries_at(at).exclude(kind=Kind.GONE), at):
            yield from (Row.of(each.key, Record.loads(each.data), names) for each in some)


def changes(root: PageSet, after: int | None, at: Comparison | None = None) -> Iterator[Change]:
    """What differs from the table as the comparison with the id `after` left it, a row once.

    A price that rose and fell back between the two is no change. With no such comparison, every
    row is new.
    """
    if (at := at or intake.latest(root)) is None:
        return
    names = field_names(root.project)
    then = root.table_comparisons.filter(pk=after or 0).first()
    fields = [each for each in comparable(then.fields, at.fields) if each in names] if then else []
    for some in _in_order(entries_at(at).filter(since__gt=then.pk if then else 0), at):
        before = _records_at(then, some)
        for entry in some:
            old, new = before.get(entry.number), Record.loads(entry.data)
            was = Row.of(entry.key, old, names) if old else None
            if entry.kind == Kind.GONE:
                if old:
                    yield Change(Kind.GONE.value, entry.key, was, None)
            elif old is None:
                yield Change(Kind.NEW.value, entry.key, None, Row.of(entry.key, new, names))
            elif changed := set(differing(old.cells, new.cells, fields)):
                in_order = [name for key, name in names.items() if key in changed]
                now = Row.of(entry.key, new, names)
                yield Change(Kind.CHANGED.value, entry.key, was, now, in_order)


def _records_at(at: Comparison | None, entries: Sequence[Entry]) -> dict[int, Record]:
    if at is None:
        return {}
    found = entries_at(at).filter(number__in=[each.number for each in entries])
    return {each.number: Record.loads(each.data) for each in found.exclude(kind=Kind.GONE)}


def before(comparison: Comparison) -> int | None:
    """The id of the comparison that this one follows."""
    earlier = Comparison.objects.filter(page_set=comparison.page_set_id, pk__lt=comparison.pk)
    return earlier.values_list("pk", flat=True).first()
