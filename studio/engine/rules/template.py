"""What every learner returns, and what its matcher gives back."""

from abc import ABCMeta, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, product
from string import ascii_uppercase
from typing import NamedTuple

from msgspec import StructMeta

from studio.engine.features import Fingerprint, Likeness
from studio.engine.page import Page, Place
from studio.engine.records import Value
from studio.engine.rules.expression import FieldsOf, Part
from studio.engine.stored import Stored


class Group(Stored, frozen=True):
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


class _Abstract(StructMeta, ABCMeta):
    """Lets a struct have abstract methods."""


class Template(Stored, frozen=True, eq=False, dict=True, metaclass=_Abstract):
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


def group_values(template: Template, page: Page) -> list[Value]:
    """Every group's values on one page, in page order."""
    captured = sorted(template.full_matcher(page).captured, key=lambda value: value.trail)
    return [Value(text, group, certainty, place) for _, group, text, certainty, place in captured]


def generated_names() -> Iterator[str]:
    """A, B, … Z, AA, AB, …"""
    for size in count(1):
        yield from map("".join, product(ascii_uppercase, repeat=size))
