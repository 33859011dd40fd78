"""A template's groups as a person meets them: with samples and coverage, likeliest data first."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from studio.engine.features import Settings
from studio.engine.page import Page
from studio.engine.rules import Template
from studio.engine.survey.ranking import Sighting, rank
from studio.engine.survey.suggestions import suggest

_SAMPLES = 5
_LONGEST_SAMPLE = 200
# A group's setting is read on this many pages, so that one page's oddity does not name it.
_SETTINGS = 3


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
    seen = {g.name: Sighting(g) for g in template.groups if only is None or g.name in only}
    matcher = template.full_matcher if only is None else template.matcher(dict.fromkeys(only, ()))
    for number, page in enumerate(pages):
        settings = Settings(page)
        for trail, name, text, _, place, _ in matcher(page).captured:
            sighting = seen[name]
            if number not in sighting.trails:
                sighting.trails[number] = trail
                if len(sighting.settings) < _SETTINGS:
                    sighting.settings.append(settings.of(place, text))
            sighting.values.append((number, text))
    ranked = rank(list(seen.values()), len(pages), template.repetitions(seen))
    return [_summary(sighting, len(pages), is_folded) for sighting, is_folded in ranked]


def _summary(sighting: Sighting, surveyed: int, is_folded: bool) -> GroupSummary:
    return GroupSummary(
        sighting.group.name,
        [text[:_LONGEST_SAMPLE] for text in sighting.texts[:_SAMPLES]],
        len(sighting.trails),
        surveyed,
        len(sighting.values),
        sighting.group.varies,
        sighting.kind.value,
        sighting.setting.attribute,
        suggest(sighting.settings, sighting.kind),
        is_folded,
    )
