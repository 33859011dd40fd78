"""Running a template's pattern with the `regex` module, to compare it with the matcher."""

from collections.abc import Iterable

import regex

from studio.engine.limits import MATCHING_TIME
from studio.engine.page import Page
from studio.engine.rules.expression import FieldsOf
from studio.engine.rules.template import Match, Template


class PortablePattern:
    def __init__(self, template: Template, pattern: str, fields_of: FieldsOf) -> None:
        self._template, self._fields_of = template, fields_of
        self._compiled = regex.compile(pattern)

    def agrees(self, page: Page, match: Match) -> bool:
        text = self._template.normalise(page)
        try:
            found = self._compiled.fullmatch(text, timeout=MATCHING_TIME.value)
        except TimeoutError:
            raise MATCHING_TIME.exceeded("Running the pattern") from None
        captures = found.capturesdict() if found else {}
        by_pattern = (
            (group, self._template.read_capture(capture))
            for group in self._fields_of
            for capture in captures.get(group, ())
        )
        by_matcher = ((value.group, value.text) for value in match.captured)
        return self._by_field(by_pattern) == self._by_field(by_matcher)

    def _by_field(self, values: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
        """Spaces do not count, since the normalised text drops those between tags."""
        return sorted(
            (name, text.replace(" ", ""))
            for group, text in values
            for name in self._fields_of[group]
            if text
        )
