"""A page's source as a pattern meets it: tags and texts as they are spelt, with nothing implied."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import takewhile
from typing import Literal, NamedTuple

from studio.engine.page import VOID, Span

_TOKEN = re.compile(
    r"<!--(?:(?=\s*<[a-z])|.*?(?:-->|\Z))|<(script|style)\b.*?(?:</\1[^<>]*>|\Z)|<[!?][^<>]*>"
    r"""|<(/?)([a-z][\w:-]*+)(?>=\s*"[^"]{0,2000}"|=\s*'[^']{0,2000}'|[^<>])*+>"""
    r"|[^<]+|<",
    re.DOTALL | re.IGNORECASE,
)
_ATTRIBUTE = re.compile(r"""([^\s"'=<>]++)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*)))?""")
_CLOSED_BY_THE_NEXT = frozenset({"a", "dd", "dt", "li", "option", "p", "td", "th", "tr"})
# An end tag looks this far up for its start, so that stray ones cost little on a deep page.
_REACH = 30
NEAR = 12
"""A search for something beside a value looks at this many tokens, or ancestors."""
FEW = 3
"""Of each kind of candidate, as many are drawn. More would take longer, and seldom win."""


class Attribute(NamedTuple):
    name: str
    value: str
    quote: str
    start: int
    """Where its value starts in the source."""


class Token(NamedTuple):
    kind: Literal["start", "end", "text", "unseen"]
    tag: str
    raw: str
    start: int
    parent: int
    """The number of the start tag around it, or -1. An end tag counts as inside its element."""

    @property
    def end(self) -> int:
        return self.start + len(self.raw)

    def attributes(self) -> Iterator[Attribute]:
        for found in _ATTRIBUTE.finditer(self.raw, len(self.tag) + 1) if self.tag else ():
            group = found.lastindex or 1
            quote, start = {2: '"', 3: "'"}.get(group, ""), self.start + found.start(group)
            yield Attribute(found[1].lower(), found[group] * (group > 1), quote, start)


class Holder(NamedTuple):
    """The tag that a value follows, or whose attribute it is in."""

    number: int
    start: int
    """Where the reading starts."""
    attribute: Attribute | None = None


class Markup:
    """Texts that are only white space are no tokens. Markup in a comment counts as markup."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.tokens: list[Token] = []
        stack = [(-1, "")]
        for found in _TOKEN.finditer(source):
            raw, tag = found[0], (found[3] or "").lower()
            if not tag:
                kind: Literal["text", "unseen"] = "unseen" if raw[0] == "<" else "text"
                if not raw.isspace():
                    self.tokens.append(Token(kind, "", raw, found.start(), stack[-1][0]))
            elif found[2]:
                self.tokens.append(Token("end", tag, raw, found.start(), stack[-1][0]))
                if tag in (opened := [name for _, name in reversed(stack[-_REACH:])]):
                    del stack[-1 - opened.index(tag) :]
            else:
                if tag == stack[-1][1] and tag in _CLOSED_BY_THE_NEXT:
                    stack.pop()
                self.tokens.append(Token("start", tag, raw, found.start(), stack[-1][0]))
                if tag not in VOID and not raw.endswith("/>"):
                    stack.append((len(self.tokens) - 1, tag))
        self._counts: dict[tuple[str, int, int], int] = {}
        self._starts = [token.start for token in self.tokens]

    def at(self, offset: int) -> int:
        """The number of the token at that place, or of the last one before it."""
        return bisect_right(self._starts, offset) - 1

    def count(self, pattern: str, start: int, end: int) -> int:
        if (key := (pattern, start, end)) not in self._counts:
            self._counts[key] = len(re.compile(f"(?i){pattern}").findall(self.source, start, end))
        return self._counts[key]

    def ancestors(self, number: int) -> Iterator[int]:
        while (number := self.tokens[number].parent) >= 0:
            yield number

    def holders(self, span: Span, element: str = "") -> list[Holder]:
        """For a value, which may be all the text of `element`. Empty if no pattern can read it."""
        tokens, number = self.tokens, self.at(span.start)
        if tokens[number].kind == "start":
            return [
                Holder(number, each.start, each)
                for each in tokens[number].attributes()
                if each.start <= span.start and span.end <= each.start + len(each.value)
            ]
        if tokens[number].kind != "text" or number < 1:
            return []
        tags = list(takewhile(lambda n: tokens[n].kind != "text", range(number)[::-1][:NEAR]))
        around = [each for each in self.ancestors(self.at(span.end - 1)) if each in tags]
        own = [each for each in around if tokens[each].tag == element]
        return [Holder(n, tokens[n].end) for n in dict.fromkeys([*own[:1], *tags[:1], *around[:1]])]

    def spacing(self, number: int) -> str:
        """The pattern for what lies between a token and the one before it."""
        return r"\s*" * (self.tokens[number - 1].end < self.tokens[number].start)
