"""Which groups are likeliest to be data.

Data is on most pages, differs between them, is text that a reader sees, has a label or a type, and
stands near the page's subject. Each of these multiplies a group's score. Groups are then taken best
first. One that only repeats what a better one gives is folded, and one that holds a better one, or
is a part of it, goes down the list.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from operator import eq
from statistics import median

from studio.engine.features import Setting, vocabulary, words_of
from studio.engine.fields import FieldType, detect_type
from studio.engine.rules import Group, Repetition

_NAVIGATION = vocabulary(
    """nav navbar navigation footer pager pagination paging breadcrumb breadcrumbs cookie ad
    ads advert advertisement sponsored share social login newsletter"""
)
_ASIDE = vocabulary(
    """aside sidebar related similar recommended recommendations carousel promo comments comment
    form menu select option button"""
)
# Words in the names of properties that many kinds of thing have, as on schema.org.
_PROPERTIES = vocabulary(
    """address author availability brand category city color colour company country creator date
    description director duration edition email employer format genre genres height isbn language
    length location manufacturer model name phone price published publisher rating salary size sku
    tel telephone title type url website weight width year"""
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
# Within this many after the heading stand its byline and key facts.
_BYLINE = 8
_PROSE = 200
# The share of a group's values that a better group must have for it to be a copy.
_COPY = 0.9
# What is left of the score of a group that overlaps a better one, or has its label.
_OVERLAPPING, _NAMESAKE = 0.3, 0.5
# Navigation is less than this share of the texts that vary.
_MUCH = 0.5


@dataclass(eq=False)
class Sighting:
    """What the surveyed pages show of one group."""

    group: Group
    values: list[tuple[int, str]] = field(default_factory=list)
    """Each with its page's number."""
    trails: dict[int, tuple[int, ...]] = field(default_factory=dict)
    """Where its first value stands on each page."""
    settings: list[Setting] = field(default_factory=list)
    is_navigation: bool = False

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
    def is_whole_text(self) -> bool:
        """One text of the page, with no words of the template in it."""
        return self.setting.texts == 1 and not (self.setting.is_part or any(self.frame))

    @cached_property
    def is_fact(self) -> bool:
        """Whether it is data even if it never varies, as the brand in one maker's pages."""
        return self.is_labelled and self.is_property and self.is_whole_text

    @cached_property
    def is_tidy_list(self) -> bool:
        return len(self.values) > 1.5 * len(self.trails) and self.setting.texts == 1

    @cached_property
    def is_property(self) -> bool:
        setting = self.setting
        name = setting.label if self.is_labelled else setting.property or "".join(setting.marks[:1])
        words = words_of(name)
        return len(words) < 4 and not _PROPERTIES.isdisjoint(words)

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
    varying = [each for each in sightings if each.values and (each.group.varies or each.is_fact)]
    _mark_navigation(varying)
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
    for each in _overlapping(shown):
        scores[each] *= _OVERLAPPING
    shown.sort(key=lambda each: -scores[each])
    namesakes = Counter[str]()
    for each in filter(lambda each: each.is_labelled, shown):
        scores[each] *= _NAMESAKE ** min(namesakes[each.setting.label], 2)
        namesakes[each.setting.label] += 1
    shown.sort(key=lambda each: -scores[each])
    folded += [each for each in sightings if each not in scores]
    return [(each, False) for each in shown] + [(each, True) for each in folded]


def _mark_navigation(groups: Sequence[Sighting]) -> None:
    """A word such as "nav" says nothing if it is around the heading, or much of the pages' text."""
    texts = [each for each in groups if not each.setting.attribute]
    total = sum(len(each.texts) for each in texts)
    headings = [each for each in texts if "h1" in each.setting.tags]
    telling = {
        word
        for word in _NAVIGATION
        if sum(len(each.texts) for each in texts if word in each.setting.region) < _MUCH * total
        and not any(word in each.setting.region for each in headings)
    }
    for each in groups:
        is_data = each.is_labelled and each.is_property
        each.is_navigation = not (is_data or telling.isdisjoint(each.setting.region))


def _overlapping(best_first: Sequence[Sighting]) -> Iterator[Sighting]:
    """The texts that stand inside a better one, or around it. Whole texts go first."""
    taken: dict[int, list[tuple[tuple[int, ...], str]]] = {}
    for group in sorted(best_first, key=lambda group: not group.is_whole_text):
        if group.setting.attribute:
            continue
        firsts = dict(reversed(group.values))
        places = {page: (trail, firsts[page]) for page, trail in group.trails.items()}
        tried = list(places)[:3]
        hits = sum(any(_overlap(places[p], other) for other in taken.get(p, ())) for p in tried)
        if hits * 2 > len(tried) and not (group.is_labelled and group.is_tidy_list):
            yield group
        else:
            for page, place in places.items():
                taken.setdefault(page, []).append(place)


def _overlap(a: tuple[tuple[int, ...], str], b: tuple[tuple[int, ...], str]) -> bool:
    return all(map(eq, a[0], b[0])) and (a[1] in b[1] or b[1] in a[1])


def _is_copy(group: Sighting, better: Sighting, shared: int) -> bool:
    is_other_field = (
        group.is_labelled and better.is_labelled and group.setting.label != better.setting.label
    )
    is_covered = shared >= _COPY * len(group.cores)
    # One row of a table is no copy of the list of all its rows.
    is_one_of_many = len(better.cores) > (2 if group.is_labelled else 4) * len(group.cores)
    return is_covered and not is_other_field and not is_one_of_many


def _is_noise(group: Sighting) -> bool:
    def mostly(pattern: re.Pattern[str]) -> bool:
        return sum(bool(pattern.match(text)) for text in group.texts) * 2 > len(group.texts)

    is_address = group.kind is FieldType.URL
    is_machine = group.setting.attribute and (
        mostly(_TRACKING) or (mostly(_TOKEN) and not is_address)
    )
    is_empty = not any(map(str.isalnum, "".join(group.texts[:5])))
    return bool(is_machine or is_empty or group.is_navigation)


def _worth(group: Sighting, pages: int) -> float:
    """How much a group looks like a field, wherever it stands."""
    setting, present = group.setting, len(group.trails)
    variety = len(group.texts) / len(group.values)
    score: float = (present / pages) ** 1.5 * min(1, 2 * variety) ** (
        0.15 if group.is_labelled else 0.4
    )
    if len(group.texts) == 1:
        score *= 0.5 if group.is_fact else 0.2
    score *= _ATTRIBUTES.get(setting.attribute, _OTHER_ATTRIBUTE)
    if group.is_labelled or (setting.property and "head" not in setting.tags):
        score *= 1.6
    if group.is_property:
        score *= 1.6
    if group.kind in (FieldType.PRICE, FieldType.DATE):
        score *= 1.4
    if "h1" in setting.tags:
        score *= 2
    elif {"h2", "h3"}.intersection(setting.tags):
        score *= 1.2
    if "head" in setting.tags:
        score *= 0.6
    if setting.is_part:
        score *= 0.75 if group.is_labelled else 0.45
    elif not group.is_labelled:
        score *= 0.7 ** (setting.texts - 1)
    # Values that carry words of the template are less tidy than the same values without.
    score *= (0.9 if group.is_labelled else 0.75) ** min(len(" ".join(group.frame).split()), 4)
    if group.length > _PROSE:
        score *= 0.7
    if _ASIDE & setting.region:
        score *= 0.5
    return score * (0.3 if group.is_navigation else 1)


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
        if self._is_list:
            return score / 2
        if self._centre is not None and group in self._places:
            distance = self._places[group] - self._centre
            score *= 1.5 if 0 <= distance <= _BYLINE else 1
            reach = _REACH * (4 if group.is_labelled else 1)
            score /= 1 + (distance if distance >= 0 else -3 * distance) / reach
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

    counts = {each.group.name: len(each.values) for each in groups}

    def regular_size(names: set[str]) -> int:
        """Records have several fields equally often. Paragraphs with links do not."""
        by_count: dict[int, set[str]] = {}
        for name in names.intersection(texts):
            by_count.setdefault(counts[name], set()).add(name)
        # Groups that give the same texts are one field.
        return max(
            (
                size(some)
                for some in by_count.values()
                if size(some) > 1.5 * max(size({n}) for n in some)
            ),
            default=0,
        )

    lists = (set(each.heights) for each in repetitions)
    largest = max(lists, key=regular_size, default=set())
    return largest, regular_size(largest) / (size(set(texts)) or 1)
