"""For the papers' learners, whose groups cannot be split: the groups that best fit the evidence."""

from collections.abc import Sequence

from studio.engine.errors import LearningError
from studio.engine.induce.evidence import Evidence
from studio.engine.page import comparable
from studio.engine.rules import Matcher, Template, group_values

Values = set[tuple[str, str]]
"""Values with the hashes of their pages."""


def choose_groups(template: Template, evidence: Sequence[Evidence], matches: Matcher) -> list[str]:
    """`matches` gives all groups' values on a page."""
    chosen = next((list(each.groups) for each in reversed(evidence) if each.groups), None)
    if chosen is None:
        chosen = _cover(template, [each for each in evidence if each.cells is not None], matches)
    for each in (each for each in evidence if each.cells is None and (each.right or each.wrong)):
        values = [(value.group, value.span) for value in group_values(template, each.page)]
        for wrong in (place.span() for place in each.wrong):
            hit = {g for g, span in values if span.start < wrong.end and wrong.start < span.end}
            chosen = [group for group in chosen if group not in hit]
        for right in (place.span() for place in each.right):
            if not (exact := [group for group, span in values if span == right]):
                raise LearningError(
                    f"No group gives just that value, and a {template.learner} template's groups "
                    "cannot be split. Pick a group's whole value, or learn again with nested."
                )
            chosen += exact[:1] * (exact[0] not in chosen)
    return chosen


def _cover(template: Template, evidence: Sequence[Evidence], matches: Matcher) -> list[str]:
    """Add groups one by one while that raises F1."""
    wanted = {(each.page.sha256, comparable(text)) for each in evidence for text in each.texts}
    given: dict[str, Values] = {name: set() for name in template.group_names}
    for each in evidence:
        for value in matches(each.page).captured:
            given[value.group].add((each.page.sha256, comparable(value.text)))
    given = {group: values for group, values in given.items() if not wanted.isdisjoint(values)}

    def f1(found: Values) -> float:
        return 2 * len(found & wanted) / (len(found) + len(wanted))

    chosen: list[str] = []
    found: Values = set()
    while given and f1(found | given[best := max(given, key=lambda g: f1(found | given[g]))]) > f1(
        found
    ):
        chosen.append(best)
        found |= given[best]
    return [group for group in given if group in chosen]
