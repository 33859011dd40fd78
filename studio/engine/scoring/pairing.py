"""Pairing true records with extracted rows, and missing values with those in their place."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from studio.engine.page import Span
from studio.engine.records import Value

# A value in more rows than this says nothing about which of them belongs to a record.
MAX_ROWS_SHARING_A_CLUE = 20


@dataclass(frozen=True)
class Item:
    """One value of either side."""

    field: str
    key: str
    text: str
    value: Value | None = None
    anchor: Span | None = None


Items = list[Item]


def _signature(record: Items) -> tuple[tuple[str, str], ...]:
    return tuple(sorted((item.field, item.key) for item in record))


def subtract(items: Items, others: Items) -> Items:
    spare = Counter((other.field, other.key) for other in others)
    left = []
    for item in items:
        spare[item.field, item.key] -= 1
        if spare[item.field, item.key] < 0:
            left.append(item)
    return left


def twins(expected: Sequence[Items], extracted: Sequence[Items]) -> list[tuple[int, int]]:
    """The records and the rows, by index, that are exactly alike."""
    rows = defaultdict(list)
    for index in reversed(range(len(extracted))):
        rows[_signature(extracted[index])].append(index)
    return [
        (index, alike.pop())
        for index, record in enumerate(expected)
        if record and (alike := rows.get(_signature(record)))
    ]


def unequal(
    expected: Sequence[Items], extracted: Sequence[Items]
) -> tuple[dict[int, Items], dict[int, Items]]:
    """The records and the rows, by index, that have no exact counterpart."""
    records = {index: record for index, record in enumerate(expected) if record}
    rows = {index: row for index, row in enumerate(extracted) if row}
    for record, row in twins(expected, extracted):
        del records[record], rows[row]
    return records, rows


def pair(
    records: Mapping[int, Items], rows: Mapping[int, Items]
) -> list[tuple[int | None, int | None]]:
    """Pair those that share most values first. As many left on each side pair up in order."""
    holders = defaultdict(set)
    for row, items in rows.items():
        for item in items:
            holders[item.key].add(row)
    shared = Counter(
        (record, row)
        for record, items in records.items()
        for key in {item.key for item in items}
        if len(holders[key]) <= MAX_ROWS_SHARING_A_CLUE
        for row in holders[key]
    )
    partners: dict[int, int] = {}
    free = dict.fromkeys(rows)
    for record, row in sorted(shared, key=lambda p: (-shared[p], abs(p[0] - p[1]), p)):
        if record not in partners and row in free:
            partners[record] = row
            del free[row]
    lone = [record for record in records if record not in partners]
    if len(lone) == len(free):
        partners.update(zip(lone, free, strict=True))
        free.clear()
    return [*((record, partners.get(record)) for record in records), *((None, row) for row in free)]


def stand_ins(missing: Items, surplus: Items) -> Iterator[tuple[Item | None, Item | None]]:
    """Set each missing value beside the surplus one that took its place, overlaps first."""
    spare = dict(enumerate(surplus))
    alone = []
    for item in missing:
        for index, other in spare.items():
            if item.field == other.field and overlap(item, other):
                yield item, spare.pop(index)
                break
        else:
            alone.append(item)
    for item in alone:
        same_field = (index for index, other in spare.items() if other.field == item.field)
        yield item, spare.pop(next(same_field, -1), None)
    yield from ((None, other) for other in spare.values())


def overlap(one: Item, other: Item) -> bool:
    return one.key in other.key or other.key in one.key
