"""What a file says about a page, joined to the annotation that the page has.

The file speaks only of its own fields. The others keep their values, record by record:

    here          title Emma           | title Dracula
    in the file   isbn 014             | isbn 048
    merged        title Emma, isbn 014 | title Dracula, isbn 048
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from studio.engine import Annotation, Record
from studio.engine.scoring import Agreement, Entry, entries_of, with_entries


def merged(old: Annotation, new: Annotation, fields: Collection[str]) -> Annotation | None:
    """`old` with what `new` says of `fields`. None if their records cannot be matched."""
    here, given = entries_of(old), entries_of(new)
    partners = _partners(old, new)
    others = [{name: e[name] for name in e if name not in fields} for e in here]
    pairs: Sequence[tuple[int | None, int]]
    if not any(others):
        pairs = [(partners.get(row), row) for row in range(len(given))]
    elif not any(given):
        pairs, given = [(record, 0) for record in range(len(here))], [{}]
    elif len(partners) == len(here) == len(given):
        pairs = sorted((record, row) for row, record in partners.items())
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


def _partners(old: Annotation, new: Annotation) -> dict[int, int]:
    """Each row's record: by the values that they share, and the rest in order if as many remain."""
    shared = tuple(name for name in old.fields if name in new.fields)
    found = Agreement(replace(old, fields=shared), replace(new, fields=shared)).partners()
    rows = [row for row in range(len(new.records)) if row not in found]
    records = sorted(set(range(len(old.records))).difference(found.values()))
    return found | dict(zip(rows, records, strict=True)) if len(rows) == len(records) else found


def _texts(entry: Entry, name: str) -> list[list[str]]:
    return [text.split() for text, _ in entry.get(name, [])]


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
