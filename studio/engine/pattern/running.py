"""Running a pattern as its user would, and the one rule by which a capture becomes a value."""

import html
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import regex

from studio.engine.errors import StudioError
from studio.engine.limits import MB, run_regex
from studio.engine.page import Page
from studio.engine.records import Record

FLAGS = "(?six)"
# A page takes about a hundredth of this.
SECONDS_A_MB = 2

_BREAK = r"</?(?:br|p|div|[uod]l|li|d[td]|t[rdh]|h\d)\b[^<>]*>"
_TAG = r"<!--.*?(?:-->|$)|<(script|style|rt|rp)\b.*?(?:</\1>|$)|</?[a-z][^<>]*>"
_REFERENCE = r"&#?\w++(?!=);?"
_INVISIBLE = r"(?![\u200c\u200d])\p{Cf}"

USAGE = f"""\
import html, regex

def value(capture):
    text = regex.sub(r"(?i){_BREAK}", " ", capture)
    text = regex.sub(r"(?is){_TAG}", "", text)
    text = regex.sub(r"{_REFERENCE}", lambda m: html.unescape(m[0]), text)
    return " ".join(regex.sub(r"{_INVISIBLE}", "", text).split())

def records(pattern, source):
    for match in regex.finditer(pattern, source):
        found = {{name: list(filter(None, map(value, captures)))
                 for name, captures in match.capturesdict().items()}}
        if record := {{name: %s for name, values in found.items() if values}}:
            yield record%s
"""
"""What `value` and `RawPattern.records` do, for the file's comments."""

_STEPS = [regex.compile(each, regex.I | regex.S) for each in (_BREAK, _TAG, _REFERENCE, _INVISIBLE)]


def value(capture: str) -> str:
    if "<" in capture:
        capture = _STEPS[1].sub("", _STEPS[0].sub(" ", capture))
    if "&" in capture:
        capture = _STEPS[2].sub(lambda found: html.unescape(found[0]), capture)
    return " ".join((capture if capture.isascii() else _STEPS[3].sub("", capture)).split())


def compiled(way: str) -> regex.Pattern[str]:
    """A search tries thousands, which would push all else out of the module's own cache."""
    return regex.compile(FLAGS + way, cache_pattern=False)


def captured(way: regex.Pattern[str], source: str, start: int) -> list[str] | None:
    """The values that a part of a pattern reads from there. None if it does not match."""
    try:
        found = run_regex(lambda limit: way.match(source, start, timeout=limit), SECONDS_A_MB / 10)
    except TimeoutError:
        return [""]
    return list(filter(None, map(value, found.capturesdict().get("value", ())))) if found else None


def _comments(lines: list[str]) -> str:
    return "".join(f"# {line}".rstrip() + "\n" for line in lines)


@dataclass(frozen=True)
class RawPattern:
    body: str
    """In verbose mode, without the flags. It matches once for each record."""
    fields: Mapping[str, str]
    """By the name of each group."""
    gaps: Mapping[str, str]
    """The fields that it does not give, each with a reason to follow its name."""
    distinct: bool = False
    """Whether a text that one field captures twice counts once."""
    constants: Mapping[str, str] = field(default_factory=dict)

    @property
    def text(self) -> str:
        """The pattern, with how to use it in its comments."""
        values = "list(dict.fromkeys(values))" if self.distinct else "values"
        usage = USAGE % (values, f" | {self._fixed!r}" if self.constants else "")
        lines = [
            *self._left_out,
            "For Python's `regex` module, on the text of a page. A match is a record:",
            "",
        ]
        lines += [f"  {line}" for line in usage.splitlines()]
        return f"{FLAGS}\n{self.body}\n{_comments(lines)}"

    def as_draft(self) -> "RawPattern":
        note = (
            "# Drafted without pages, and unchecked. `trinity-studio export` fits one to pages.\n"
        )
        gaps = dict.fromkeys(self.gaps, "cannot be placed without pages")
        return replace(self, body=note + self.body, gaps=gaps)

    @property
    def whole_page(self) -> str:
        """For `fullmatch`: one match, in which each group has the captures of all records."""
        return f"{FLAGS}\n(?: .*?\n{self.body}.? )*+ .*\n{_comments(self._left_out)}"

    @property
    def _left_out(self) -> list[str]:
        return [f"Left out: {name} {why}." for name, why in self.gaps.items()]

    @cached_property
    def _compiled(self) -> regex.Pattern[str]:
        return regex.compile(self.text)

    def records(self, page: Page) -> list[Record]:
        source = page.source
        try:
            matches = run_regex(
                lambda timeout: list(self._compiled.finditer(source, timeout=timeout)),
                SECONDS_A_MB * max(1, len(source) / MB),
            )
        except TimeoutError:
            raise StudioError("The regular expression took too long.") from None
        return [record | self._fixed for match in matches if (record := self._record(match))]

    @property
    def _fixed(self) -> Record:
        return {name: [text] for name, text in self.constants.items()}

    def _record(self, match: regex.Match[str]) -> Record:
        found = {
            field: list(filter(None, map(value, match.captures(name))))
            for name, field in self.fields.items()
        }
        return {
            field: list(dict.fromkeys(values)) if self.distinct else values
            for field, values in found.items()
            if values
        }
