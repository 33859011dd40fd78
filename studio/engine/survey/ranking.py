"""Which groups are likeliest to be data.

Data is on most pages, differs between them, is text that a reader sees, has a caption, and stands
near the page's subject or is stated in its JSON-LD. Each of these multiplies a group's score.
Groups are then taken best first. One that only repeats what a better one gives is folded, and one
that holds a better one, or is a part of it, goes down the list.

The expression opens on the likely groups. For a list, they are a record's. Otherwise they are those
that the page names, and the few best of the others.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import islice, permutations
from operator import eq
from statistics import median
from typing import NamedTuple

from studio.engine.features import as_caption
from studio.engine.fields import FieldType
from studio.engine.survey.suggestions import suggest
from studio.engine.survey.surveyed import Surveyed, vocabulary

_NAVIGATION = vocabulary(
    """nav navbar navigation footer pager pagination paging breadcrumb breadcrumbs cookie ad
    ads advert advertisement sponsored share social login newsletter"""
)
_ASIDE = vocabulary(
    """aside sidebar related similar recommended recommendations carousel promo comments comment
    form menu select option button"""
)
_TRACKING = re.compile(r"javascript:|#|[\[{]|.*(?:utm_|[?&;](?:sid|session\w*|ord|rnd|token)=)")
_LETTER = re.compile(r"[^\W\d_]")
_ELLIPSIS = re.compile(r"(?<=\S) ?(?:\.\.\.|…)$")
# What each sign for a group multiplies its score by, and each sign against it.
_FOR, _AGAINST = 1.6, 0.55
# The share of a group's values that a better group must have for it to be a copy.
_COPY = 0.9
# One with this many times its values is no original, but a list that it is in.
_MANY = 1.5
# The share of a text's values, and of a key's, that are the same if the key names the text.
_STATED = 0.6
# Pages are lists if their records have this share of all distinct texts with words.
_LIST = 0.25
# Within this many groups after the heading stand its byline and key facts. This many away from it,
# a score is halved. A caption vouches for a value four times as far.
_BYLINE, _REACH = 8, 60
# About a screen and a half of likely groups. Beside a list, only a few that say what it is of.
_LIKELY, _BESIDE_A_LIST = 20, 8
# Of a page about one thing, a group is likely only if it ranks this high: one that the page names,
# and any other.
_NAMED, _UNNAMED = 26, 16


class Ranking(NamedTuple):
    offered: list[Surveyed]
    """The groups that are worth listing, the best first. The others are folded."""
    likely: list[Surveyed]
    """Those of them that are probably the pages' data."""


def rank(groups: Sequence[Surveyed], pages: int, lists: Sequence[Collection[str]]) -> Ranking:
    """`lists` has the names of the groups in each repetition."""
    _note_stated(groups)
    offered = _without_noise(groups)
    records = _main_list(offered, lists)
    # "In stock" is data, though all records that were seen say it.
    offered += [
        group
        for group in groups
        if group.group.name in records and not group.group.varies and group not in offered
        if group.is_shown and group.fills_marked_element and group.is_property
    ]
    scores = {group: _worth(group, pages) for group in offered}
    for group in offered:
        repeats = len(group.values) / len(group.trails)
        is_listed = group.group.name in records and repeats > 1
        scores[group] *= _FOR**3 if is_listed or _is_vouched_for(group) else repeats**-0.25
        # An array of addresses is mostly one image in several sizes.
        scores[group] /= repeats if group.kind is FieldType.URL and not is_listed else 1
    for group, nearness in () if records else _nearness(scores):
        scores[group] *= max(nearness, _is_vouched_for(group))
    for some, every in () if records else _parts_of_lists(offered):
        scores[every] = max(scores[every], scores[some] * _FOR)
    for short, full in _shortened(offered):
        short.is_shortened, full.shown_as = True, short
        scores[full] = max(scores[full], scores[short])
        scores[short] *= _AGAINST**3

    def best_first(some: Collection[Surveyed]) -> list[Surveyed]:
        return sorted(some, key=lambda group: -scores[group])

    shown = _without_copies(best_first(offered), records)
    overlapping = set(_overlapping(shown))
    for group in overlapping:
        scores[group] *= _AGAINST**2
    captions = Counter[str]()
    for group in best_first([group for group in shown if group.caption]):
        scores[group] *= _AGAINST ** min(captions[group.caption], 2)
        captions[group.caption] += 1
    ranked = best_first(shown)
    return Ranking(ranked, _likely([each for each in ranked if each not in overlapping], records))


def _likely(best_first: list[Surveyed], records: Collection[str]) -> list[Surveyed]:
    if listed := [group for group in best_first if group.group.name in records]:
        beside = (g for g in best_first if g.group.name not in records and _is_key_fact(g))
        best_first = listed
        # A wide table must not crowd out what the page is about.
        room = _LIKELY - _BESIDE_A_LIST
        best_first[room:room] = islice(beside, _BESIDE_A_LIST)
    else:
        best_first = _facts(best_first)
    likely: list[Surveyed] = []
    for group in best_first:
        if len(likely) < _LIKELY and not any(map(group.is_cut_from, likely)):
            likely.append(group)
    return likely


def _facts(best_first: list[Surveyed]) -> list[Surveyed]:
    """Of a page about one thing: each fact once, and at best where the page shows and names it."""
    best_first = [g for g in best_first if g.stated_as or not g.is_section][:_NAMED]
    named = [group for group in best_first if _is_named(group)]
    others = [g for g in best_first[:_UNNAMED] if g.is_shown and "button" not in g.tags]
    facts: list[Surveyed] = []
    for group in dict.fromkeys((*named, *others)):
        names = () if group.is_shown else (suggest(fact)[:1] for fact in facts)
        is_said = any(
            len(group.cores & fact.cores) >= _STATED * len(group.cores)
            and (not group.caption or fact.caption in ("", group.caption))
            for fact in facts
        )
        facts += [] if is_said or suggest(group)[:1] in names else [group]
    return [group for group in best_first if group in facts]


def _is_named(group: Surveyed) -> bool:
    is_told = group.is_shown and (bool(group.caption) or "h1" in group.tags or group.is_in_title)
    return is_told or group.is_property or _is_vouched_for(group)


def _is_key_fact(group: Surveyed) -> bool:
    return "h1" in group.tags or _is_vouched_for(group) or bool(group.caption and group.is_property)


def _note_stated(groups: Sequence[Surveyed]) -> None:
    """Find the texts that the page's data states too, and so names."""
    stating: dict[tuple[int, str], list[Surveyed]] = defaultdict(list)
    for data in (each for each in groups if each.values and each.is_of_subject):
        for core in data.cores:
            stating[core].append(data)
    for group in (each for each in groups if stating and each.values and each.is_shown):
        shared = Counter(data for core in group.cores for data in stating.get(core, ()))
        for data, count in shared.most_common(1):
            if count >= _STATED * max(len(group.cores), len(data.cores)):
                # The data has 7.5, but a reader wants "$7.50" with its currency.
                prices = (g for g in groups if group.is_cut_from(g) and g.kind is FieldType.PRICE)
                next(prices, group).stated_as = data.key


def _parts_of_lists(groups: Sequence[Surveyed]) -> Iterator[tuple[Surveyed, Surveyed]]:
    """Each group that has only some items of a list, and the group that has them all.

    A short text that stands alone, such as a table's cell, is a field of its own.
    """
    by_tags = defaultdict(list)
    for group in (each for each in groups if each.is_shown and not each.caption):
        by_tags[tuple(group.tags)].append(group)
    for some, every in (pair for alike in by_tags.values() for pair in permutations(alike, 2)):
        if some.cores < every.cores and (some.stated_as or some.is_prose):
            yield some, every


def _shortened(groups: Sequence[Surveyed]) -> Iterator[tuple[Surveyed, Surveyed]]:
    """Each text that the page cuts short with an ellipsis, and the group that has it in full."""
    for short in (g for g in groups if g.is_shown and any(map(_ELLIPSIS.search, g.texts))):
        fuller = [each for each in groups if _completes(each, short)]
        # A link's own `title` is surer than the `alt` of a picture beside it.
        if full := min(fuller, key=lambda each: each.tags != short.tags, default=None):
            yield short, full


def _completes(full: Surveyed, short: Surveyed) -> bool:
    if len(full.values) != len(short.values):
        return False
    pairs = [(a, b) for (_, a), (_, b) in zip(short.values, full.values, strict=True) if a != b]
    stems = ((_ELLIPSIS.sub("", cut), cut, text) for cut, text in pairs)
    return bool(pairs) and all(stem != cut and text.startswith(stem) for stem, cut, text in stems)


def _is_vouched_for(group: Surveyed) -> bool:
    return bool(group.stated_as) or group.is_of_subject


def _without_noise(groups: Sequence[Surveyed]) -> list[Surveyed]:
    """Less constants, captions, navigation and tracking, and data that the page also shows."""
    varying = [
        g for g in groups if g.values and (g.group.varies or g.is_fact or _is_vouched_for(g))
    ]
    shown = [each for each in varying if each.is_shown]
    visible = {core for each in shown for core in each.cores}
    # A word such as "nav" says nothing if it is around the heading, or most of the pages' text.
    navigation = {
        word
        for word in _NAVIGATION
        if sum(len(each.texts) * (1 if word in each.region else -1) for each in shown) < 0
        and not any(word in each.region and "h1" in each.tags for each in shown)
    }

    captions = {as_caption(each.caption) for each in groups if each.values} - {""}

    def is_caption(text: str) -> bool:
        return text.endswith(":") or as_caption(text) in captions

    def is_noise(group: Surveyed) -> bool:
        tracking = () if group.is_shown else filter(_TRACKING.match, map(str.lower, group.texts))
        return (
            not any(map(str.isalnum, "".join(group.texts)))
            or sum(map(is_caption, group.texts)) * 2 > len(group.texts)
            or len(list(tracking)) * 2 > len(group.texts)
            or bool(navigation & group.region and not (group.caption and group.is_property))
            or (group.is_fragment and not group.stated_as)
            or (group.is_data and len(group.cores & visible) >= _COPY * len(group.cores))
        )

    return [group for group in varying if not is_noise(group)]


def _worth(group: Surveyed, pages: int) -> float:
    """How much a group looks like a field, wherever it stands."""
    signs_for = (
        bool(group.caption),
        group.is_property,
        "h1" in group.tags,
        group.is_in_title,
    )
    signs_against = (
        1.5 * (not group.is_shown),
        group.is_part,
        bool(_ASIDE & group.region),
        # Values that carry words of the template are less tidy than the same values without.
        min(len(" ".join(group.frame).split()) / 2, 2),
    )
    variety = min(1, 2 * len(group.texts) / len(group.values)) ** (0.15 if group.caption else 0.4)
    signs = _FOR ** sum(signs_for) * _AGAINST ** sum(signs_against)
    return float(len(group.trails) / pages * variety * signs)


def _main_list(groups: Sequence[Surveyed], lists: Sequence[Collection[str]]) -> Collection[str]:
    """If the pages are lists: the groups of the repetition with the most distinct texts."""
    texts = {g.group.name: g for g in groups if not g.attribute and "head" not in g.tags}
    # A page that says what it is about is no list of its comments.
    has_subject = any(group.is_data and group.is_of_subject for group in groups)
    aside = {name for name, group in texts.items() if has_subject and _ASIDE & group.region}

    def size(some: Collection[Surveyed]) -> int:
        return len({text for group in some for text in group.texts})

    def words(some: Collection[Surveyed]) -> int:
        """A table of nothing but figures is a fact of its page, however long it is."""
        return len({text for group in some for text in group.texts if _LETTER.search(text)})

    def regular(names: Collection[str]) -> list[Surveyed]:
        """Records have several fields equally often. Paragraphs with links do not."""
        by_count = defaultdict(list)
        for name in (texts.keys() & names) - aside:
            if len(texts[name].values) > len(texts[name].trails):
                by_count[len(texts[name].values)].append(texts[name])
        # Groups that give much the same texts are one field.
        several = (s for s in by_count.values() if size(s) > 1.5 * max(len(g.texts) for g in s))
        return max(several, key=size, default=[])

    largest = max(lists, key=lambda names: size(regular(names)), default=())
    return largest if words(regular(largest)) > _LIST * words(texts.values()) else ()


def _nearness(scores: dict[Surveyed, float]) -> Iterator[tuple[Surveyed, float]]:
    """To the pages' heading, by how many of the shown groups usually stand between."""
    body = [group for group in scores if "head" not in group.tags and not group.is_data]
    trails = defaultdict(set)
    for page, trail in (each for group in body if group.is_shown for each in group.trails.items()):
        trails[page].add(trail)
    ordered = {page: sorted(some) for page, some in trails.items()}

    def place(group: Surveyed) -> float:
        return median(bisect_left(ordered.get(n, []), trail) for n, trail in group.trails.items())

    headings = (group for group in body if group.is_shown and "h1" in group.tags)
    if heading := max(headings, key=scores.__getitem__, default=None):
        centre = place(heading)
        for group in body:
            distance, reach = place(group) - centre, _REACH * (4 if group.caption else 1)
            yield group, (_FOR if 0 <= distance <= _BYLINE else 1) / (1 + abs(distance) / reach)


def _without_copies(best_first: Sequence[Surveyed], records: Collection[str]) -> list[Surveyed]:
    def is_copy(group: Surveyed, better: Surveyed, shared: int) -> bool:
        is_other_field = group.caption and better.caption not in ("", group.caption)
        # One row of a table is no copy of the list of all its rows. A list's first record is.
        is_first = better.group.name in records and group.tags == better.tags
        is_one_of_many = len(better.cores) > _MANY * len(group.cores) and not is_first
        return shared >= _COPY * len(group.cores) and not is_other_field and not is_one_of_many

    kept = []
    holders: dict[tuple[int, str], list[Surveyed]] = defaultdict(list)
    for group in best_first:
        shared = Counter(other for core in group.cores for other in holders[core])
        if not any(is_copy(group, *each) for each in shared.items()):
            kept.append(group)
            for core in group.cores:
                holders[core].append(group)
    return kept


def _overlapping(best_first: Sequence[Surveyed]) -> Iterator[Surveyed]:
    """The texts that stand inside a better one, or around it.

    Those that the page's data states go first, and then whole texts.
    """
    taken: dict[int, list[tuple[tuple[int, ...], str]]] = defaultdict(list)
    texts = (group for group in best_first if group.is_shown)
    for group in sorted(texts, key=lambda g: (not g.stated_as, not g.is_whole_text)):
        page, text = group.values[0]
        # The name in `<h1><b class="name">Billy</b> bookcase</h1>` is a field beside the title.
        is_own = "h1" in group.tags[1:] and group.own_marks and group.is_whole_text
        if not is_own and any(
            all(map(eq, trail, group.trails[page])) and (text in other or other in text)
            for trail, other in taken[page]
        ):
            yield group
        else:
            for page, text in dict(reversed(group.values)).items():
                taken[page].append((group.trails[page], text))
