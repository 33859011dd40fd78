"""How like a column of the old pages a column of the new pages is.

It is the share of what the old values had in common that the new ones have too. A feature counts
for more the fewer columns have it, so "stands after ISBN" outweighs "is in a `div`".
"""

from collections import Counter
from collections.abc import Sequence, Set
from functools import cache
from math import exp, fsum, log, sqrt
from statistics import fmean, median
from typing import NamedTuple

from studio.engine.repair.columns import Build, Column, Shares
from studio.engine.repair.surroundings import Feature

_MARKS = ("mark", "near", "own")
# What fitting values are worth in a place that is like the old one in nothing.
_ANYWHERE = 0.2
# What a place is worth that has kept only its wording, or only its structure.
_EITHER = 0.65
# Above 1, values that fit well outweigh a familiar place, as they must when fields trade places.
_STRICTNESS = 1.3
# Values are judged by the features that the old ones shared, as far as those weigh anything, and
# for the rest by their build.
_MOST_TRUST, _HALF_TRUST = 0.7, 10
# The logarithms of one field's lengths vary by about this much, whatever a few values show.
_LENGTH_VARIANCE = 0.15
# A site may put any number of records on a page, so a list counts as at most so much longer.
_LONGER_LISTS = 2
# Half as many values leave three quarters of the score.
_LENIENCE = 0.4


class Likeness(NamedTuple):
    """Each from 0 to 1."""

    wording: float | None
    """None if no fixed text stood near the old values."""
    structure: float
    values: float
    numbers: float
    """Whether it has as many values, on as many pages."""

    @property
    def place(self) -> float:
        if self.wording is None:
            return self.structure
        return max((self.wording + self.structure) / 2, _EITHER * max(self.wording, self.structure))

    @property
    def score(self) -> float:
        return self.score_at(self.place)

    def score_at(self, place: float) -> float:
        """Place and values must both fit, though neither must fit in full."""
        return (
            (_ANYWHERE + (1 - _ANYWHERE) * place) * float(self.values**_STRICTNESS) * self.numbers
        )


class Judge:
    def __init__(self, old: Sequence[Column], new: Sequence[Column], stock: Set[str]) -> None:
        self._stock = stock
        self._size = len(new)
        self._holders: Counter[Feature] = Counter()
        for column in new:
            wording, structure = column.around(column.finds[0])
            self._holders.update([*wording, *structure, *column.usual(column.values)])
        structures = (column.around(column.finds[0]).structure for column in old)
        marks = {feature for each in structures for feature in each if feature[0] in _MARKS}
        self._marks_kept = fsum(mark in self._holders for mark in marks) / (len(marks) or 1)
        self._old_values = cache(lambda old: self._weighed(old.usual(old.values)))
        self._old_place = cache(
            lambda old: [self._weighed(old.usual(part)) for part in (old.wording, old.structure)]
        )
        self.values = cache(self._values)

    def weight(self, feature: Feature) -> float:
        """Where most class names have changed, a lost one says little."""
        holders = self._holders[feature]
        rarity = log((self._size + 1) / (holders + 1)) + 0.5
        return rarity * self._marks_kept**2 if not holders and feature[0] in _MARKS else rarity

    def _weighed(self, shares: Shares) -> list[tuple[Feature, float, float]]:
        return [(feature, share, self.weight(feature)) for feature, share in shares.items()]

    def _values(self, old: Column, new: Column) -> float:
        usual = self._old_values(old)
        whole = fsum(weight * share for _, share, weight in usual)
        trust = _MOST_TRUST * whole / (whole + _HALF_TRUST)
        fit = trust * (_kept(usual, new.values) or 0) + (1 - trust) * _alike(old.build, new.build)
        fit = max(fit, len(old.texts & new.texts) / max(len(new.texts), 2))
        fit *= 1 - max(self._stock_share(new) - self._stock_share(old), 0)
        return fit / 2 if new.is_constant and len(new.pairs) > 2 and not old.is_constant else fit

    def _stock_share(self, column: Column) -> float:
        """A label counts with whatever follows it."""
        stock = self._stock
        return fmean(text in stock or text.split(":")[0].rstrip() in stock for text in column.texts)

    def likeness(self, old: Column, new: Column) -> Likeness:
        wording, structure = map(_kept, self._old_place(old), (new.wording, new.structure))
        return Likeness(wording, structure or 0, self.values(old, new), numbers(old, new))

    def bound(self, old: Column, new: Column) -> float:
        """The most that the score can be. This is much quicker to find."""
        return self.values(old, new) * numbers(old, new)


def _kept(old: list[tuple[Feature, float, float]], new: Shares) -> float | None:
    whole = fsum(weight * share for _, share, weight in old)
    kept = fsum(weight * min(share, new[f]) for f, share, weight in old if f in new)
    return kept / whole if whole else None


def _alike(a: Build, b: Build) -> float:
    spread = a.variance + b.variance + _LENGTH_VARIANCE
    kinds = sum(sqrt(share * b.kinds.get(kind, 0)) for kind, share in a.kinds.items())
    return exp(-((a.length - b.length) ** 2) / (2 * spread)) * kinds**4


def numbers(old: Column, new: Column) -> float:
    """Lists vary in length, so any length that the old pages had is as good as another."""
    count = median(new.counts)
    nearest = min(max(count, old.counts[0]), old.counts[-1])
    if nearest > 1:
        count = min(count, _LONGER_LISTS * nearest)
    return float((_ratio(nearest, count) * _ratio(old.coverage, new.coverage)) ** _LENIENCE)


def _ratio(a: float, b: float) -> float:
    return min(a, b) / max(a, b)
