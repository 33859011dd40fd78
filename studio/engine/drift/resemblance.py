"""Which field a value resembles, by the values that each field has had.

A value is a handful of features: its outline ("Aa Aa" for "Jane Austen"), its size, its words. Each
field counts the pages on which it showed each feature, and naive Bayes does the rest.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from math import fsum, log

from studio.engine.extract import Column, Seen
from studio.engine.features import shape

Feature = tuple[str, object]
Values = Sequence[Seen]
"""One field's values on one page."""

_WORD = re.compile(r"[^\W\d_]{2,}|\d+")
_NUMBER = re.compile(r"\d[\d,]*")
_RUN = re.compile(r"(.)\1+")
_WORDS, _OUTLINE = 6, 8
# What a feature that a field has never shown counts for, in pages.
_UNSEEN = 0.3
# In log likelihood: about one feature that the one field always has and the other never.
_PLAIN_LOSS = 2.0


@lru_cache(4096)
def character_kind(c: str) -> str:
    return "9" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c


def _outline(text: str) -> str:
    return _RUN.sub(r"\1", "".join(map(character_kind, text)))


@lru_cache(4096)
def features(value: Seen) -> frozenset[Feature]:
    text = value.text
    found: set[Feature] = {
        ("text", text),
        ("shape", shape(text)),
        ("outline", _outline(text)[:_OUTLINE]),
        ("length", round(2 * log(max(value.length, 1)))),
        ("words", min(text.count(" "), _WORDS)),
        ("title", value.in_title),
        *(("word", word) for word in _WORD.findall(text.casefold())[:_WORDS]),
    }
    if number := _NUMBER.search(text):
        size = log(int(number[0].replace(",", "")) + 1)
        found |= {("size", round(size)), ("fine size", round(3 * size))}
    return frozenset(found)


def shares(values: Values) -> dict[Feature, float]:
    """For each feature, the share of one page's values that have it."""
    counts = Counter(feature for value in values for feature in features(value))
    return {feature: count / len(values) for feature, count in counts.items()}


class Resemblance:
    def __init__(self, fields: Mapping[str, Iterable[Values]]) -> None:
        self._pages: dict[str, int] = {}
        self._counts: dict[str, dict[Feature, float]] = {}
        for name, pages in fields.items():
            for values in pages:
                self._pages[name] = self._pages.get(name, 0) + 1
                counts = self._counts.setdefault(name, {})
                for feature, share in shares(values).items():
                    counts[feature] = counts.get(feature, 0) + share

        self._floor = _UNSEEN / max(self._pages.values(), default=1)
        self._known: dict[tuple[Column, bool], dict[str, float]] = {}

    def _fits(self, column: Column, is_counted: bool) -> dict[str, float]:
        """How well one page's values fit each field. If they were counted, they are left out."""
        if (column, is_counted) not in self._known:
            given = shares(column.values)
            fits = self._known[column, is_counted] = {}
            for name, counts in self._counts.items():
                left_out = is_counted and name == column.field
                if pages := self._pages[name] - left_out:
                    fits[name] = fsum(
                        share
                        * log(max(counts.get(f, 0) - left_out * share, 0) / pages + self._floor)
                        for f, share in given.items()
                    )
        return self._known[column, is_counted]

    def nearest(self, column: Column, *, is_counted: bool = False) -> str:
        """The field that one page's values are most like. A tie goes to their own."""
        fits, own = self._fits(column, is_counted), column.field
        return max(fits, key=lambda name: (round(fits[name], 6), name == own), default=own)

    def exchange_gain(self, a: Column, b: Column, *, is_counted: bool = False) -> float:
        """How much better, in log likelihood, two fields' values fit under each other's name."""
        of_a, of_b = self._fits(a, is_counted), self._fits(b, is_counted)
        if not all(name in fits for name in (a.field, b.field) for fits in (of_a, of_b)):
            return 0
        gains = of_a[b.field] - of_a[a.field], of_b[a.field] - of_b[b.field]
        # Where one of them is plainly at home, the other's gain is no sign of an exchange.
        return sum(gains) if min(gains) > -_PLAIN_LOSS else min(sum(gains), 0)
