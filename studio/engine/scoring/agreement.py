"""Two people's annotations of one page: how far they agree, where they differ, and their merger.

Records are paired as scoring pairs them, so neither their order nor spacing is a difference.
A value that only one of them gave is a difference, even if the other never checked its field.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from studio.engine.records import Annotation, Record
from studio.engine.scoring.measures import Counts
from studio.engine.scoring.pairing import Items, pair, twins, unequal
from studio.engine.scoring.report import annotated_items, keys_by_field
from studio.engine.scoring.revising import Entry, entries_of, with_entries


@dataclass(frozen=True)
class Difference:
    """One field of a record that both have, or a whole record that only one has."""

    field: str | None
    first_record: int | None
    second_record: int | None
    first: Record
    second: Record


class Agreement:
    def __init__(self, first: Annotation, second: Annotation) -> None:
        self._first, self._second = first, second
        self._fields = tuple(dict.fromkeys([*first.fields, *second.fields]))
        self._items = [
            list(annotated_items(replace(each, fields=self._fields))) for each in (first, second)
        ]
        self._unequal = pair(*unequal(*self._items))

    def by_field(self) -> dict[str, Counts]:
        """The values that both, the second and the first give. F1 is the same either way round."""
        first, second = (keys_by_field(items, self._fields) for items in self._items)
        return {
            name: Counts(len(first[name] & second[name]), len(second[name]), len(first[name]))
            for name in self._fields
        }

    def differences(self) -> list[Difference]:
        found = []
        for one, other in self._unequal:
            first = {} if one is None else self._first.records[one]
            second = {} if other is None else self._second.records[other]
            if one is None or other is None:
                found.append(Difference(None, one, other, first, second))
                continue
            found += [
                Difference(name, one, other, _only(first, name), _only(second, name))
                for name in self._fields
                if _keys(self._items[0][one], name) != _keys(self._items[1][other], name)
            ]
        return found

    def merged(self, taken: Collection[int]) -> Annotation:
        """The first annotation, with the second's side of the differences at these indices."""
        entries: dict[int, Entry] = dict(enumerate(entries_of(self._first)))
        seconds = entries_of(self._second)
        partners = {other: one for one, other in (*twins(*self._items), *self._unequal)}
        added = []
        for index, difference in enumerate(self.differences()):
            one, other = difference.first_record, difference.second_record
            if index not in taken:
                continue
            if one is not None and other is not None and difference.field:
                entries[one][difference.field] = seconds[other].get(difference.field, [])
            elif other is not None:
                added.append(other)
            elif one is not None:
                del entries[one]
        placed = [((one, -1), entry) for one, entry in entries.items()]
        placed += [((_preceding(other, partners), other), seconds[other]) for other in added]
        placed.sort(key=lambda each: each[0])
        kept = [entry for _, entry in placed]
        # A field that only the second checked stays unchecked if all its values were turned down.
        given = {name for record in self._second.records for name in record if record[name]}
        refused = given.difference(self._first.fields, *kept)
        fields = tuple(name for name in self._fields if name not in refused)
        return with_entries(replace(self._first, fields=fields), kept)


def _preceding(other: int, partners: Mapping[int | None, int | None]) -> int:
    """The first's record after which the second's record `other` belongs."""
    earlier = (partners.get(index) for index in reversed(range(other)))
    return next((one for one in earlier if one is not None), -1)


def _only(record: Record, name: str) -> Record:
    return {name: record[name]} if name in record else {}


def _keys(record: Items, name: str) -> list[str]:
    return sorted(item.key for item in record if item.field == name)
