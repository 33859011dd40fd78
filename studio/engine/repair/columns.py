"""A column is the values that play one role in some pages, with what they have in common."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from math import log
from statistics import fmean
from typing import NamedTuple

from studio.engine.drift.resemblance import character_kind, features
from studio.engine.extract import Seen
from studio.engine.features import evenly, is_echoed
from studio.engine.page import Node, NodePlace
from studio.engine.repair.surroundings import Feature, Scene, Surroundings

_VALUES_SEEN = 15
_CHARACTERS_SEEN = 60
# A feature that fewer of a column's values have is their content's, not their role's.
_USUAL = 0.3

Shares = dict[Feature, float]


class Find(NamedTuple):
    text: str
    place: NodePlace

    @property
    def page(self) -> int:
        return self.place.node.page


class Build(NamedTuple):
    """The rough make of some values, which even two of them show."""

    length: float
    variance: float
    """Both of the logarithm."""
    kinds: Shares
    """The shares of digits, capitals, other letters, spaces and each other character."""


class Column:
    def __init__(self, finds: Sequence[Find], scenes: Mapping[int, Scene]) -> None:
        self.finds = finds
        self.scenes = scenes
        self.pairs = frozenset((find.page, find.text) for find in finds)
        self.texts = frozenset(find.text for find in finds)
        counts = Counter(find.page for find in finds)
        self.coverage = len(counts) / len(scenes)
        self.counts = sorted(counts.values())
        self.is_constant = len(self.texts) < len(self.pairs) == len(self.texts) * len(counts)
        self._seen = evenly(finds, _VALUES_SEEN)

    @property
    def nodes(self) -> list[Node]:
        return [find.place.node for find in self.finds]

    def around(self, find: Find) -> Surroundings:
        return self.scenes[find.page].around(find.place)

    @cached_property
    def wording(self) -> Shares:
        return _shares([self.around(find).wording for find in self._seen])

    @cached_property
    def structure(self) -> Shares:
        return _shares([self.around(find).structure for find in self._seen])

    @cached_property
    def values(self) -> Shares:
        def of(find: Find) -> Iterable[Feature]:
            in_title = is_echoed(find.text, self.scenes[find.page].title)
            return features(Seen(find.text[:_CHARACTERS_SEEN], len(find.text), in_title=in_title))

        return _shares([of(find) for find in self._seen])

    @cached_property
    def build(self) -> Build:
        texts = [find.text for find in self._seen]
        lengths = [log(len(text)) for text in texts]
        mean = fmean(lengths)
        kinds: Shares = {}
        for text in texts:
            for kind, share in _kinds(text[:_CHARACTERS_SEEN]):
                kinds[kind] = kinds.get(kind, 0) + share / len(texts)
        return Build(mean, fmean([(length - mean) ** 2 for length in lengths]), kinds)

    def usual(self, shares: Shares) -> Shares:
        """Less what only a few values have."""
        least = max(_USUAL, 1.5 / len(self._seen)) if len(self._seen) > 1 else 0
        return {feature: share for feature, share in shares.items() if share >= least}

    def overlaps(self, other: "Column") -> bool:
        """Whether most values of the smaller are the other's too."""
        return len(self.pairs & other.pairs) * 2 > min(len(self.pairs), len(other.pairs))


@lru_cache(8192)
def _kinds(text: str) -> list[tuple[Feature, float]]:
    counts = Counter(map(character_kind, text))
    return [((kind,), count / len(text)) for kind, count in counts.items()]


def _shares(seen: Sequence[Iterable[Feature]]) -> Shares:
    counts = Counter(chain.from_iterable(seen))
    return {feature: count / len(seen) for feature, count in counts.items()}
