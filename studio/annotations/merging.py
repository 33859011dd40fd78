"""What a file says about a page, joined to the annotation that the page has.

The file speaks only of its own fields. The others keep their values, record by record:

    here          title Emma           | title Dracula
    in the file   isbn 014             | isbn 048
    merged        title Emma, isbn 014 | title Dracula, isbn 048
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from operator import itemgetter

from studio.engine import Annotation, Record
from studio.engine.scoring import Entry, entries_of, with_entries

Cell = tuple[str, ...]
Column = list[tuple[Cell, ...]]
"""What each record has in one or more fields."""


def merged(old: Annotation, new: Annotation, fields: Collection[str]) -> Annotation | None:
    """`old` with what `new` says of `fields`. None if their records cannot be matched."""
    here, given = entries_of(old), entries_of(new)
    shared = [name for name in old.fields if name in new.fields]
    rows = _rows(here, given, shared)
    pairs: Sequence[tuple[int | None, int]]
    if all(name in fields for entry in here for name in entry):  # No value needs its record found.
        pairs = (
            _twins(here, given, shared)
            if rows is None
            else sorted(enumerate(rows), key=itemgetter(1))
        )
    elif not any(given):
        pairs, given = [(record, 0) for record in range(len(here))], [{}]
    elif rows is not None:
        pairs = list(enumerate(rows))
    else:
        return None
    entries = []
    for record, row in pairs:
        was: Entry = {} if record is None else here[record]
        entry = {name: cell for name, cell in was.items() if name not in fields}
        for name in given[row].keys() & fields:
            # A value that stays keeps its anchor, and the line breaks that a table drops.
            is_same = _texts(was, name) == _texts(given[row], name)
            entry[name] = was[name] if is_same else given[row][name]
        entries.append(entry)
    checked = dict.fromkeys([*old.fields, *(name for name in new.fields if name in fields)])
    return with_entries(replace(old, fields=tuple(checked)), entries)


def _rows(here: Sequence[Entry], given: Sequence[Entry], shared: Sequence[str]) -> list[int] | None:
    """Each record's row, or None if that would be a guess.

    Rows follow the records' order, unless a column such as a title tells them apart. A value that
    leaves one record and turns up in another means that the rows were sorted in some unknown way.
    """
    if len(here) != len(given):
        return None
    in_order = list(range(len(here)))
    choices = [[name] for name in shared] + [shared]
    columns = [(_column(here, names), _column(given, names)) for names in choices]
    orders = []
    for old, new in columns:
        row_of = {cells: row for row, cells in enumerate(new)}
        if len(row_of) == len(new) and row_of.keys() == set(old):
            orders.append([row_of[cells] for cells in old])
    if orders:
        return in_order if in_order in orders else orders[0]
    for old, new in columns:
        changed = [pair for pair in zip(old, new, strict=True) if pair[0] != pair[1]]
        if {was for was, _ in changed if any(was)} & {now for _, now in changed}:
            return None
    return in_order


def _twins(
    here: Sequence[Entry], given: Sequence[Entry], shared: Sequence[str]
) -> list[tuple[int | None, int]]:
    """Each row, after the record that it repeats, if there is one."""
    records = defaultdict(list)
    for record, cells in enumerate(_column(here, shared)):
        records[cells].append(record)
    return [
        (records[cells].pop(0) if records[cells] else None, row)
        for row, cells in enumerate(_column(given, shared))
    ]


def _column(entries: Sequence[Entry], names: Sequence[str]) -> Column:
    return [tuple(_texts(entry, name) for name in names) for entry in entries]


def _texts(entry: Entry, name: str) -> Cell:
    return tuple(" ".join(text.split()) for text, _ in entry.get(name, []))


def alters(old: Annotation, new: Annotation) -> bool:
    """Whether `new` says otherwise of a field that `old` has checked."""
    return with_entries(old, entries_of(new)).records != with_entries(old, entries_of(old)).records


def surplus(records: Sequence[Record], others: Sequence[Record]) -> Record:
    """By field, the values that `others` lack."""
    own, theirs = (
        Counter((name, text) for record in each for name in record for text in record[name])
        for each in (records, others)
    )
    left: Record = {}
    for name, text in (own - theirs).elements():
        left.setdefault(name, []).append(text)
    return left
