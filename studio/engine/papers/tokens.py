"""A page as the papers see it: a stream of tags and texts, with nothing repaired.

`<p class="x" id="7">Hi <b>you` gives `<p class="x">`, `Hi`, `<b>`, `you`. Comments, scripts and
styles give no token. The tokens, one a line, are the text that a template's pattern runs over.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, takewhile
from typing import Literal, NamedTuple

from studio.engine.page import (
    FORMATTING,
    UNSEEN,
    VOID,
    Height,
    Page,
    Span,
    Token,
    TokenType,
    collapse,
    escape,
    holds_value,
    is_inline,
    tokenize,
)
from studio.engine.stored import Stored


class Tokenisation(Stored, frozen=True):
    tags: Literal["name", "class", "full"] = "class"
    """What tells tags apart. With "full", links and other attribute values are tokens too."""
    text: Literal["run", "word"] = "run"
    formatting_as_text: bool = False
    """Whether `<b>`, `<em>` and the like belong to the text around them."""


class Lexeme(NamedTuple):
    kind: Literal["tag", "text", "attribute"]
    reading: str
    """What the token adds to a value, with the white space before it."""
    first: int
    """The first of the tokeniser's tokens that it was made from."""
    attribute: str = ""
    is_break: bool = False
    """Whether it is a tag that parts the texts on its two sides, as `<br>` and `<p>` do."""


@dataclass
class TokenStream:
    page: Page
    tokenisation: Tokenisation
    tokens: list[str] = field(default_factory=list, init=False)
    lexemes: list[Lexeme] = field(default_factory=list, init=False)

    def __post_init__(self) -> None:
        self._raw = list(tokenize(self.page.source))
        self._run: list[tuple[int, str]] = []
        self._runs: dict[int, list[tuple[int, str]]] = {}
        hidden_by = None
        for index, token in enumerate(self._raw):
            kind, tag = token.type, token.tag
            if hidden_by:
                hidden_by = None if kind == TokenType.END_TAG and tag == hidden_by else hidden_by
            elif kind == TokenType.TEXT:
                self._run.append((index, token.data or ""))
            elif kind == TokenType.START_TAG and (tag in UNSEEN or tag == "noscript"):
                hidden_by = tag
            elif tag and not (self.tokenisation.formatting_as_text and tag in FORMATTING):
                self._add_tag(index, token, tag, gap=self._end_run())
        self._end_run()

    def _add(self, token: str, lexeme: Lexeme) -> None:
        self.tokens.append(token)
        self.lexemes.append(lexeme)

    def _end_run(self) -> str:
        """Add the pending text, and return the white space that ends it."""
        run, self._run = self._run, []
        raw = "".join([data for _, data in run]).replace("\0", "")  # As a browser drops it.
        if words := raw.split():
            self._runs[run[0][0]] = run
            gap = " " if raw[0].isspace() else ""
            by_word = self.tokenisation.text == "word"
            for text in words if by_word else [" ".join(words)]:
                lexeme = Lexeme("text", gap + text, run[0][0])
                self._add(escape(text) + " " * by_word, lexeme)
                gap = " "
        return " " if raw[-1:].isspace() else ""

    def _add_tag(self, index: int, token: Token, tag: str, gap: str) -> None:
        is_break = not is_inline(tag)
        lexeme = Lexeme("tag", " " if is_break else gap, index, is_break=is_break)
        if token.type == TokenType.END_TAG:
            self._add("<br/>" if tag == "br" else f"</{escape(tag)}>", lexeme)
            return
        opening = f"<{escape(tag)}"
        if self.tokenisation.tags != "name" and (classes := collapse(token.attr("class") or "")):
            opening += f' class="{escape(classes)}"'
        if self.tokenisation.tags == "full":
            for name, value in token.attrs or ():
                if holds_value(name) and (text := collapse(value or "")):
                    self._add(f'{opening} {escape(name)}="', lexeme)
                    self._add(
                        escape(text).replace('"', "&quot;"),
                        Lexeme("attribute", text, index, name),
                    )
                    opening = '"'
        self._add(opening + ("/>" if tag in VOID else ">"), lexeme)

    def value(self, start: int, end: int) -> str:
        """What a reader sees in these tokens, or the attribute's value if they are just that."""
        lexemes = self.lexemes[start:end]
        if len(lexemes) == 1:
            return lexemes[0].reading.strip()
        return collapse("".join([each.reading for each in lexemes if each.kind != "attribute"]))

    def source_span(self, raw_index: int) -> Span:
        """Where one of the tokeniser's tokens stands in the source."""
        start, end = (self._start(index) for index in (raw_index, raw_index + 1))
        return Span(start, end)

    def text_pieces(self, lexeme: Lexeme) -> list[tuple[Span, str]]:
        """The stretches of source that a run of text was joined from, with their decoded text."""
        return [(self.source_span(index), data) for index, data in self._runs[lexeme.first]]

    def parts(self, runs: Iterable[int]) -> list[tuple[str, Height]]:
        """The texts of these runs, each raised or not by the tags that open just before it."""
        parts: list[tuple[str, Height]] = []
        for index, data in (piece for first in runs for piece in self._runs[first]):
            near = reversed(self._raw[max(index - 3, 0) : index])
            tags = {t.tag for t in takewhile(lambda t: t.type == TokenType.START_TAG, near)}
            if parts and self._raw[index - 1].type == TokenType.COMMENT:
                parts[-1] = (parts[-1][0] + data, parts[-1][1])
            else:
                height: Height = "footnote" if "a" in tags else "raised"
                parts.append((data, height if "sup" in tags else "level"))
        return parts

    def _start(self, raw_index: int) -> int:
        if raw_index == len(self._raw):
            return len(self.page.source)
        token = self._raw[raw_index]
        return self._line_starts[token.line - 1] + token.col

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.page.source.split("\n"))]
