"""What every learner returns, and what its matcher gives back."""

import re
from abc import ABCMeta, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, product
from string import ascii_uppercase
from typing import Annotated, Literal, NamedTuple, Self

from msgspec import Meta, StructMeta

from studio.engine.errors import ExtractorError
from studio.engine.features import Fingerprint, Likeness, Traits
from studio.engine.page import Element, Page, Place
from studio.engine.records import Value
from studio.engine.rules.expression import FieldsOf, Part
from studio.engine.stored import Stored

Seam = Literal["shown", "start", "end"]
Source = Literal["page", "head", "json-ld", "script"]
"""The part of a page that a witness stands in."""


class Standing(Stored, frozen=True):
    """A witness's part in the vote."""

    weight: Annotated[float, Meta(gt=0, le=100)] = 1.0
    exact: bool = True
    """False if it has the value in another form, as `12.5` for `$12.50`."""
    off: bool = False


class Habit(Stored, frozen=True):
    """What held for a field on the pages that taught it. A page that breaks it raises a doubt."""

    row: str = ""
    """The row under which the next two were seen."""
    always: bool = False
    """No record lacked the field."""
    single: bool = False
    """No record had two values."""
    in_step: bool = False
    """Its values are a list of their own, as in a script's data, with one for each record."""
    unsound: bool = False
    """Its rule got even the pages that taught it wrong."""
    unsure: bool = False
    """Traits placed it on weak evidence, and nobody has checked it since."""
    heading: str = ""
    """The nearest heading above it, with the words that always began it: "h2 results for"."""
    opening: str = ""
    """In a list: the words that always began the text before it."""
    company: tuple[str, ...] = ()
    """The kinds of element that always stood beside it."""
    beside: tuple[str, ...] = ()
    """All that ever did."""
    inside: tuple[str, ...] | None = None
    """For a text: the kinds of block, badge and the like in it."""
    prices: tuple[int, ...] = ()
    """For a price: the most prices in its element, in that one's parent, and so on."""
    seams: tuple[Seam, ...] = ()
    """It was always `shown`, and no words ran on at its `start`, or at its `end`."""
    tolerated: tuple[str, ...] = ()
    """The kinds and the cases of worry that right values raised too."""


class Group(Stored, frozen=True):
    name: str
    varies: bool
    likeness: Likeness
    joins: bool = False
    """Whether it adds to the group before it in a field, as the rest of a list does to its first
    item. Otherwise the two are a choice."""
    once: bool = False
    """Whether no learning page had two values of it."""
    standing: Standing = Standing()
    habit: Habit = Habit()
    traits: Traits | None = None
    """On a field's first group: what the field looks like, for finding it on other sites."""


class Witness(NamedTuple):
    """One place where a site states a field."""

    name: str
    """Its first group's. Further places that state group C's values are C.1, C.2 and so on."""
    groups: tuple[str, ...]
    source: Source
    place: str
    standing: Standing


class Worry(NamedTuple):
    """A reason for doubt, which counts unless a second witness confirms the value."""

    kind: str
    reason: str
    """To follow the field's name: "is a guess: …"."""
    case: str = ""
    """If set, a person who accepts the worry accepts only this case of it, such as this text."""

    @property
    def key(self) -> str:
        return f"{self.kind} {self.case}".strip()


class Captured(NamedTuple):
    """A value as the matcher finds it."""

    trail: tuple[int, ...]
    """Its position: trails sort in page order, and values that stand together share a prefix."""
    group: str
    text: str
    certainty: float
    place: Place
    worry: Worry | None = None


@dataclass
class Match:
    captured: list[Captured] = field(default_factory=list)
    worries: list[tuple[str, Worry]] = field(default_factory=list)
    """About a group's values as a whole, such as that some may have been missed."""
    page: Page | None = None
    headings: list[tuple[str, Element]] = field(default_factory=list)
    """Those that stand between a group's values."""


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
    format: Literal[2]
    learner: str
    learnt_from: tuple[str, ...]
    fingerprint: Fingerprint
    groups: tuple[Group, ...]

    def check(self) -> None:
        """For one that was read from a file."""
        names = self.group_names
        if len(set(names)) < len(names) or not all(re.fullmatch("[A-Z]+", name) for name in names):
            raise ExtractorError("template.groups must have distinct names of capital letters.")

    @cached_property
    def group_names(self) -> tuple[str, ...]:
        return tuple(group.name for group in self.groups)

    @cached_property
    def full_matcher(self) -> Matcher:
        """The matcher for all groups."""
        return self.matcher(dict.fromkeys(self.group_names, ()))

    @cached_property
    def by_name(self) -> dict[str, Group]:
        return {group.name: group for group in self.groups}

    @cached_property
    def twins(self) -> Mapping[str, tuple[str, ...]]:
        """For a group that has only some records' values of a list: all groups of its column."""
        return {}

    def witnesses(self, groups: Sequence[str]) -> list[Witness]:
        """Those of a field that these groups feed, in the order that breaks ties."""
        found: list[Witness] = []
        for name in groups:
            if found and self.by_name[name].joins:
                found[-1] = found[-1]._replace(groups=(*found[-1].groups, name))
            else:
                found.append(
                    Witness(name, (name,), "page", f"group {name}", self.by_name[name].standing)
                )
        return found

    def switched(self, witness: str, *, off: bool) -> Self:
        group = self.by_name[witness]
        return self.with_groups(group.but(standing=group.standing.but(off=off)))

    def with_groups(self, *changed: Group) -> Self:
        """With these in place of the groups of their names."""
        return self.but(groups=tuple((self.by_name | {g.name: g for g in changed}).values()))

    def may_take_the_place(self, group: str, of: str) -> bool:
        """Whether nothing but their order tells the two groups' values apart."""
        return False

    def only(self, groups: Collection[str]) -> Self:
        """Without whatever is not needed to match these groups."""
        return self

    @abstractmethod
    def matcher(self, fields_of: FieldsOf) -> Matcher:
        """A matcher that visits only the branches that lead to these groups."""

    @abstractmethod
    def repetitions(self, groups: FieldsOf) -> list[Repetition]:
        """The repetitions around these groups, outermost first."""

    @abstractmethod
    def expression(self, simplified_for: FieldsOf | None = None) -> Sequence[Part]: ...

    @abstractmethod
    def excerpt(self, shown: Mapping[str, str], leads: Mapping[str, str]) -> Sequence[Part]:
        """The expression with all but these groups folded.

        `shown` has their captions, and `leads` the group that stands for each twin.
        """

    @abstractmethod
    def specimens(self, fields_of: FieldsOf) -> list[str]:
        """Made-up pages that have these groups, with what the template knows to be around them."""

    def normalise(self, page: Page) -> str:
        """The text that the extractor's pattern runs on."""
        return page.source

    @abstractmethod
    def outline(self) -> list[OutlineNode]: ...


def group_values(template: Template, page: Page) -> list[Value]:
    """Every group's values on one page, in page order."""
    captured = sorted(template.full_matcher(page).captured, key=lambda value: value.trail)
    return [Value(each.text, each.group, each.certainty, each.place) for each in captured]


def generated_names() -> Iterator[str]:
    """A, B, … Z, AA, AB, …"""
    for size in count(1):
        yield from map("".join, product(ascii_uppercase, repeat=size))
