"""What every learner returns, and what its matcher gives back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, product
from string import ascii_uppercase
from typing import Any, NamedTuple

from studio.engine.expression import FieldsOf, Part
from studio.engine.fingerprint import Fingerprint
from studio.engine.likeness import Likeness
from studio.engine.page import Page
from studio.engine.records import Place
from studio.engine.schema import dump


@dataclass(frozen=True)
class Group:
    name: str
    varies: bool
    likeness: Likeness


class Captured(NamedTuple):
    """A value as the matcher finds it."""

    trail: tuple[int, ...]
    """Its position: trails sort in page order, and values that stand together share a prefix."""
    group: str
    text: str
    certainty: float
    place: Place


@dataclass
class Match:
    captured: list[Captured] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """Reasons to call the page partial."""
    guessed: set[str] = field(default_factory=set)
    """The groups whose values the matcher had to guess."""
    guesses: set[str] = field(default_factory=set)
    """Those of the warnings that say no more than that."""


Matcher = Callable[[Page], Match]


@dataclass(frozen=True)
class Repetition:
    """Something that repeats in a page, and so can make a row."""

    name: str
    description: str
    heights: Mapping[str, int]
    """For each group inside, how many steps of its trail lie below the unit that repeats."""
    is_run: bool
    """Whether a row is a run of units, with no element around it."""
    openers: frozenset[str] = frozenset()
    """The groups that a run may start with, where that is known."""
    is_likely: bool = True
    """Whether it may make the row when nobody has chosen one."""


class OutlineNode(NamedTuple):
    depth: int
    text: str
    groups: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Template(ABC):
    learner: str
    learnt_from: tuple[str, ...]
    fingerprint: Fingerprint
    groups: tuple[Group, ...]

    @cached_property
    def group_names(self) -> tuple[str, ...]:
        return tuple(group.name for group in self.groups)

    @cached_property
    def full_matcher(self) -> Matcher:
        """The matcher for all groups."""
        return self.matcher(dict.fromkeys(self.group_names, ()))

    def to_dict(self) -> dict[str, Any]:
        return dump(self)

    @abstractmethod
    def matcher(self, fields_of: FieldsOf) -> Matcher:
        """A matcher that visits only the branches that lead to these groups."""

    @abstractmethod
    def repetitions(self, groups: Collection[str]) -> list[Repetition]:
        """The repetitions around these groups, outermost first."""

    @abstractmethod
    def expression(self, simplified_for: FieldsOf | None = None) -> Sequence[Part]: ...

    @abstractmethod
    def pattern(self, simplified_for: FieldsOf | None = None) -> str:
        """The expression for the `regex` module, to `fullmatch` against `normalise(page)`."""

    @abstractmethod
    def normalise(self, page: Page) -> str: ...

    @abstractmethod
    def read_capture(self, captured: str) -> str:
        """The value in a stretch of normalised text that the pattern captured."""

    @abstractmethod
    def outline(self) -> list[OutlineNode]: ...


def generated_names() -> Iterator[str]:
    """A, B, … Z, AA, AB, …"""
    for size in count(1):
        yield from map("".join, product(ascii_uppercase, repeat=size))
