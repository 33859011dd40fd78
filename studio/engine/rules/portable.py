"""Running a template's pattern with the `regex` module, to compare it with the matcher."""

from collections.abc import Iterable

import regex

from studio.engine.limits import MB, run_regex
from studio.engine.page import Page
from studio.engine.rules.expression import FieldsOf
from studio.engine.rules.template import Match, Template

# A pattern that fits takes a small part of this. One that does not fit can backtrack without end.
SECONDS_A_MB = 2


class PortablePattern:
    def __init__(self, template: Template, pattern: str, fields_of: FieldsOf) -> None:
        self._template, self._fields_of = template, fields_of
        self._compiled = regex.compile(pattern)

    def agrees(self, page: Page, match: Match) -> bool:
        text = self._template.normalise(page)
        try:
            found = run_regex(
                lambda timeout: self._compiled.fullmatch(text, timeout=timeout),
                SECONDS_A_MB * max(1, len(text) / MB),
            )
        except TimeoutError:
            return False
        captures = found.capturesdict() if found else {}
        by_pattern = (
            (group, self._template.read_capture(capture))
            for group in self._fields_of
            for capture in captures.get(group, ())
        )
        by_matcher = (
            (value.group, value.text) for value in match.captured if value.group in self._fields_of
        )
        return self._by_field(by_pattern) == self._by_field(by_matcher)

    def _by_field(self, values: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
        """Spaces do not count, since the normalised text drops those between tags."""
        return sorted(
            (name, text.replace(" ", ""))
            for group, text in values
            for name in self._fields_of[group]
            if text
        )
