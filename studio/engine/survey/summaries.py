"""A template's groups as a person meets them: with samples and coverage, likeliest data first."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from studio.engine.page import NodePlace, Page, place_at
from studio.engine.rules import Template
from studio.engine.survey.ranking import rank
from studio.engine.survey.suggestions import suggest
from studio.engine.survey.surveyed import Surveyed

_SAMPLES = 5
_LONGEST_SAMPLE = 200
# What stands around a group is read on this many pages.
_PLACES = 3


@dataclass(frozen=True)
class GroupSummary:
    name: str
    samples: list[str]
    pages: int
    """On how many of the surveyed pages it has a value."""
    surveyed: int
    values: int
    varies: bool
    kind: str
    """The field type that its values look like."""
    attribute: str
    names: list[str]
    """Names for its field, the best first."""
    folded: bool
    """Whether it is constant, navigation, tracking or a copy of a better group."""
    likely: bool
    """Whether it is probably the pages' data."""
    caption: str
    place: str
    """The elements around it: `h3 > a @href`."""
    twins: list[str]
    """All groups of its column, if it has only some records' values of a list."""

    @property
    def suggestion(self) -> str | None:
        return next(iter(self.names), None)


def survey(
    template: Template, pages: Sequence[Page], only: Collection[str] | None = None
) -> list[GroupSummary]:
    """Of all groups, or `only` of some."""
    seen = {g.name: Surveyed(g) for g in template.groups if only is None or g.name in only}
    matcher = template.full_matcher if only is None else template.matcher(dict.fromkeys(only, ()))
    for number, page in enumerate(pages):
        for trail, name, text, _, place, _ in matcher(page).captured:
            each = seen[name]
            if number not in each.trails:
                each.trails[number] = trail
                if len(each.places) < _PLACES:
                    # The papers' learners know only where in the source a value stands.
                    own = place if isinstance(place, NodePlace) else place_at(page, place.span())
                    each.places += [own] if own else []
            each.values.append((number, text))
    twins = {name: template.twins.get(name, (name,)) for name in seen}
    columns = {some: _column(some, seen) for some in dict.fromkeys(twins.values())}
    lists: list[Collection[str]] = [
        each.heights for each in template.repetitions(dict.fromkeys(seen, ()))
    ]
    offered, likely = rank(list(columns.values()), len(pages), [template.twins, *lists])
    ranks = {each.group.name: each for each in offered}
    summaries = [
        _summary(
            seen[name],
            columns[twins[name]],
            len(pages),
            twins=list(template.twins.get(name, ())),
            folded=name not in ranks,
            likely=ranks.get(name) in likely,
        )
        for name in ranks | seen
    ]
    taken = Counter[str]()
    for names in (each.names for each in summaries if each.likely and each.names):
        names.sort(key=taken.__contains__)  # A better group has the first choice.
        taken[first := names[0]] += 1
        names[0] = f"{first}_{taken[first]}" if taken[first] > 1 else first
    return summaries


def _column(twins: Sequence[str], seen: Mapping[str, Surveyed]) -> Surveyed:
    """Twins are judged together, under the first one's name."""
    if len(members := [seen[name] for name in twins if name in seen]) == 1:
        return members[0]
    return Surveyed(
        members[0].group.but(varies=any(each.group.varies for each in members)),
        [value for each in members for value in each.values],
        {page: trail for each in reversed(members) for page, trail in each.trails.items()},
        [place for each in members for place in each.places][:_PLACES],
    )


def _summary(own: Surveyed, column: Surveyed, surveyed: int, **standing: Any) -> GroupSummary:
    return GroupSummary(
        own.group.name,
        [text[:_LONGEST_SAMPLE] for text in own.texts[:_SAMPLES]],
        len(own.trails),
        surveyed,
        len(own.values),
        own.group.varies,
        column.kind.value,
        own.attribute,
        suggest(column),
        caption=column.caption,
        place=column.place,
        **standing,
    )
