"""A template's groups as a person meets them: with samples and coverage, likeliest data first."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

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
    folded = dict.fromkeys(rank(list(seen.values()), len(pages), template.repetitions(seen)), False)
    folded |= {each: True for each in seen.values() if each not in folded}
    return [_summary(each, len(pages), is_folded) for each, is_folded in folded.items()]


def _summary(each: Surveyed, surveyed: int, is_folded: bool) -> GroupSummary:
    return GroupSummary(
        each.group.name,
        [text[:_LONGEST_SAMPLE] for text in each.texts[:_SAMPLES]],
        len(each.trails),
        surveyed,
        len(each.values),
        each.group.varies,
        each.kind.value,
        each.attribute,
        suggest(each),
        is_folded,
    )
