"""Which groups are likeliest to be data.

Data is on most pages, differs between them, is text that a reader sees, has a label or a type, and
stands near the page's subject. Each of these multiplies a group's score. Groups are then taken best
first, and one that only repeats what a better one gives is folded.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from statistics import median

from studio.engine.fields import FieldType, detect_type
from studio.engine.setting import Setting, vocabulary
from studio.engine.template import Group, Repetition

_NAVIGATION = vocabulary(
    """nav navbar navigation menu footer pager pagination paging breadcrumb breadcrumbs cookie ad
    ads advert advertisement sponsored share social login newsletter"""
)
_ASIDE = vocabulary(
    """aside sidebar related similar recommended recommendations carousel promo comments comment
    form select option button"""
)
_TRACKING = re.compile(
    r"javascript:|#|[\[{]|.*(?:utm_|[?&;](?:sid|session\w*|ord|rnd|token)=)", re.I
)
_TOKEN = re.compile(r"(?=\S*\d)(?=\S*[A-Za-z])[\w+/=.:-]{20,}")
# What an attribute is worth beside visible text. Others, such as `data-*`, are worth least.
_ATTRIBUTES = {"": 1, "href": 0.4, "src": 0.4, "content": 0.45, "datetime": 0.6, "title": 0.45}
_OTHER_ATTRIBUTE = 0.25
# This many varying groups away from the page's subject, a score is halved.
_REACH = 60
_PROSE = 200
# The share of a group's values that a better group must have for it to be a copy.
_COPY = 0.9


@dataclass(eq=False)
class Sighting:
    """What the surveyed pages show of one group."""

    group: Group
    values: list[tuple[int, str]] = field(default_factory=list)
    """Each with its page's number."""
    trails: dict[int, tuple[int, ...]] = field(default_factory=dict)
    """Where its first value stands on each page."""
    settings: list[Setting] = field(default_factory=list)

    @cached_property
    def texts(self) -> list[str]:
        return list(dict.fromkeys(text for _, text in self.values))

    @cached_property
    def kind(self) -> FieldType:
        return detect_type(self.texts)

    @cached_property
    def setting(self) -> Setting:
        return self.settings[0] if self.settings else Setting()

    @cached_property
    def length(self) -> float:
        return median(map(len, self.texts))

    @cached_property
    def is_labelled(self) -> bool:
        labels = [each.label for each in self.settings]
        return any(label and labels.count(label) * 2 > len(labels) for label in labels)

    @cached_property
    def frame(self) -> tuple[str, str]:
        """The whole words that all its values start and end with."""
        if len(self.texts) < 3:
            return "", ""
        words = [text.split(" ") for text in self.texts]
        start = _shared_start([each[:-1] for each in words])
        end = _shared_start([each[: len(start) : -1] for each in words])
        return " ".join(start), " ".join(reversed(end))

    @cached_property
    def cores(self) -> frozenset[tuple[int, str]]:
        """Its values without what they all share."""
        start, end = self.frame
        return frozenset(
            (page, text.removeprefix(start).removesuffix(end).strip(" :|,$£€").casefold())
            for page, text in self.values
        )


def _shared_start(texts: Sequence[Sequence[str]]) -> list[str]:
    columns = zip(*texts, strict=False)
    return [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]


def rank(
    sightings: Sequence[Sighting], pages: int, repetitions: Sequence[Repetition]
) -> list[tuple[Sighting, bool]]:
    """Each group with whether it is folded: those that are not come first."""
    varying = [each for each in sightings if each.group.varies and each.values]
    subject = _Subject(varying, pages, repetitions)
    scores = {each: _worth(each, pages) * subject.bearing(each) for each in varying}
    shown, folded = [], []
    holders: dict[tuple[int, str], list[Sighting]] = {}
    for each in sorted(varying, key=lambda each: -scores[each]):
        shared = Counter(other for core in each.cores for other in holders.get(core, ()))
        if _is_noise(each) or any(_is_copy(each, other, n) for other, n in shared.items()):
            folded.append(each)
            continue
        shown.append(each)
        for core in each.cores:
            holders.setdefault(core, []).append(each)
    folded += [each for each in sightings if each not in scores]
    return [(each, False) for each in shown] + [(each, True) for each in folded]


def _is_copy(group: Sighting, better: Sighting, shared: int) -> bool:
    is_other_field = (
        group.is_labelled and better.is_labelled and group.setting.label != better.setting.label
    )
    is_covered = shared >= _COPY * len(group.cores)
    # One row of a table is no copy of the list of all its rows.
    is_one_of_many = group.is_labelled and len(better.cores) > 2 * len(group.cores)
    return is_covered and not is_other_field and not is_one_of_many


def _is_noise(group: Sighting) -> bool:
    def mostly(pattern: re.Pattern[str]) -> bool:
        return sum(bool(pattern.match(text)) for text in group.texts) * 2 > len(group.texts)

    is_address = group.kind is FieldType.URL
    is_machine = group.setting.attribute and (
        mostly(_TRACKING) or (mostly(_TOKEN) and not is_address)
    )
    is_empty = not any(map(str.isalnum, "".join(group.texts[:5])))
    return bool(is_machine or is_empty or _NAVIGATION & group.setting.region)


def _worth(group: Sighting, pages: int) -> float:
    """How much a group looks like a field, wherever it stands."""
    setting, present = group.setting, len(group.trails)
    variety = len(group.texts) / len(group.values)
    score: float = (present / pages) ** 1.5 * min(1, 2 * variety) ** (
        0.15 if group.is_labelled else 0.4
    )
    if len(group.texts) == 1:
        score *= 0.2
    score *= _ATTRIBUTES.get(setting.attribute, _OTHER_ATTRIBUTE)
    if group.is_labelled or (setting.property and "head" not in setting.tags):
        score *= 1.6
    if group.kind in (FieldType.PRICE, FieldType.DATE):
        score *= 1.4
    if "h1" in setting.tags:
        score *= 2
    elif {"h2", "h3"}.intersection(setting.tags):
        score *= 1.2
    if "head" in setting.tags:
        score *= 0.6
    if setting.is_part and not group.is_labelled:
        score *= 0.6
    # Values that carry words of the template are less tidy than the same values without.
    score *= 0.75 ** min(len(" ".join(group.frame).split()), 4)
    if group.length > _PROSE:
        score *= 0.7
    if _ASIDE & setting.region:
        score *= 0.5
    return score * (0.3 if _NAVIGATION & setting.region else 1)


class _Subject:
    """What the pages are about: the thing that their title names, or the records of a list."""

    def __init__(
        self, groups: Sequence[Sighting], pages: int, repetitions: Sequence[Repetition]
    ) -> None:
        self._titles: dict[int, str] = {}
        for group in groups:
            if group.setting.tags[:1] == ("title",):
                for page, text in group.values:
                    self._titles[page] = f"{self._titles.get(page, '')} {text.casefold()}"
        body = [each for each in groups if "head" not in each.setting.tags]
        self._places = _places([each for each in body if not each.setting.attribute], body)
        named = [
            each
            for each in body
            if not each.setting.attribute
            and len(each.values) < 2 * len(each.trails)
            and len(each.texts) * 2 > pages
            and ("h1" in each.setting.tags or self._echo(each) > 0.5)
            and not _is_noise(each)
        ]
        heading = max(named, key=lambda g: _worth(g, pages) * min(g.length, 20), default=None)
        self._centre = self._places[heading] if heading else None
        self._records, share = _main_list(body, repetitions)
        self._is_list = share > (0.5 if heading else 0.25)

    def _echo(self, group: Sighting) -> float:
        """The share of its values that are in their page's title."""
        found = (len(text) > 2 and text in self._titles.get(page, "") for page, text in group.cores)
        return sum(found) / len(group.cores)

    def bearing(self, group: Sighting) -> float:
        """How much a group has to do with the subject."""
        repeats = len(group.values) / len(group.trails)
        if self._is_list and group.group.name in self._records and repeats > 1.5:
            return 2.5
        score: float = (1 + 0.6 * self._echo(group)) / repeats**0.25
        if self._centre is not None and group in self._places:
            distance = self._places[group] - self._centre
            score /= 1 + (distance if distance >= 0 else -3 * distance) / _REACH
        return score


def _places(texts: Sequence[Sighting], groups: Sequence[Sighting]) -> dict[Sighting, float]:
    """How many of `texts` usually come before each group."""
    trails: dict[int, list[tuple[int, ...]]] = {}
    for each in texts:
        for page, trail in each.trails.items():
            trails.setdefault(page, []).append(trail)
    ordered = {page: sorted(set(some)) for page, some in trails.items()}
    return {
        each: median(
            bisect_left(ordered.get(page, []), trail) for page, trail in each.trails.items()
        )
        for each in groups
    }


def _main_list(
    groups: Sequence[Sighting], repetitions: Sequence[Repetition]
) -> tuple[set[str], float]:
    """The groups of the repetition with the most distinct texts, and its share of all texts."""
    texts = {
        each.group.name: set(each.texts)
        for each in groups
        if not each.setting.attribute and not _is_noise(each)
    }

    def size(names: set[str]) -> int:
        return len({text for name in names for text in texts.get(name, ())})

    lists = (set(each.heights) for each in repetitions)
    largest = max(lists, key=size, default=set())
    return largest, size(largest) / (size(set(texts)) or 1)
