"""A template's groups as a person meets them: with samples and coverage, likeliest data first."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from studio.engine.fields import detect_type
from studio.engine.page import Page
from studio.engine.records import Value
from studio.engine.template import Template

_SAMPLES = 5


@dataclass(frozen=True)
class GroupSummary:
    name: str
    samples: list[str]
    pages: int
    """On how many of the surveyed pages it has a value."""
    values: int
    varies: bool
    kind: str
    """The field type that its values look like."""
    suggestion: str | None
    folded: bool
    """Whether it is constant, navigation, tracking or a copy of a better group."""


def group_values(template: Template, page: Page) -> list[Value]:
    """Every group's values on one page, in page order."""
    captured = sorted(template.full_matcher(page).captured, key=lambda value: value.trail)
    return [Value(text, group, certainty, place) for _, group, text, certainty, place in captured]


def survey(template: Template, pages: Sequence[Page]) -> list[GroupSummary]:
    found: dict[str, list[tuple[int, str]]] = {name: [] for name in template.group_names}
    for number, page in enumerate(pages):
        for value in group_values(template, page):
            found[value.group].append((number, value.text))
    summaries = [
        GroupSummary(
            group.name,
            list(islice(dict.fromkeys(text for _, text in found[group.name]), _SAMPLES)),
            len({number for number, _ in found[group.name]}),
            len(found[group.name]),
            group.varies,
            detect_type(text for _, text in found[group.name]).value,
            None,
            not group.varies,
        )
        for group in template.groups
    ]
    return sorted(summaries, key=lambda summary: (summary.folded, -summary.pages))
