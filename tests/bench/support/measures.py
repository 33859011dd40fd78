"""How found records compare with true ones. Both are given as a list of records for each page."""

import unicodedata
from collections import Counter
from typing import NamedTuple


class Tally(NamedTuple):
    right: int
    found: int
    true: int

    @property
    def precision(self):
        return self.right / self.found if self.found else 0.0

    @property
    def recall(self):
        return self.right / self.true if self.true else 0.0

    @property
    def f1(self):
        return 2 * self.right / (self.found + self.true) if self.right else 0.0


def plain(text):
    """A value without the differences that scoring ignores."""
    composed = unicodedata.normalize("NFC", text)
    return " ".join(composed.split()).strip(",:| ")


def distinct_values(pages, field):
    """Each (page number, value) of a field."""
    return {
        (number, text)
        for number, records in enumerate(pages)
        for record in records
        for text in map(plain, record.get(field, ()))
        if text
    }


def compare_values(found, true):
    return Tally(len(found & true), len(found), len(true))


def _record_key(record, fields):
    """Each value with how often it occurs. Two spellings of a value are not two occurrences."""
    occurrences = {}
    for field in fields:
        spellings = record.get(field, [])
        for spelling in sorted(set(spellings), key=spellings.count):
            if text := plain(spelling):
                occurrences[field, text] = spellings.count(spelling)
    return frozenset(occurrences.items())


def compare_records(found, true, fields):
    ours, theirs = (
        Counter(
            (number, key)
            for number, records in enumerate(pages)
            for record in records
            if (key := _record_key(record, fields))
        )
        for pages in (found, true)
    )
    return Tally(sum(min(n, theirs[key]) for key, n in ours.items()), ours.total(), theirs.total())
