"""A page as the papers see it: a stream of tags and texts, with nothing repaired.

`<p class="x" id="7">Hi <b>you` gives `<p class="x">`, `Hi`, `<b>`, `you`. Comments, scripts and
styles give no token. The tokens, one a line, are the text that a template's pattern runs over.
"""

from functools import cached_property
from itertools import accumulate
from typing import Literal, NamedTuple

from studio.engine.page import (
    FORMATTING,
    UNSEEN,
    VOID,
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
    origins: tuple[int, ...]
    """The tokeniser's tokens that it was made from: a tag, or a whole run of text."""
    attribute: str = ""
    is_break: bool = False
    """Whether it is a tag that parts the texts on its two sides, as `<br>` and `<p>` do."""
    word: int | None = None
    """Which of the run's words it is, unless it is all of them."""


def value_of(lexemes: list[Lexeme]) -> str:
    """What a reader sees in these tokens, or the attribute's value if they are just that."""
    if len(lexemes) == 1:
        return lexemes[0].reading.strip()
    return collapse("".join([each.reading for each in lexemes if each.kind != "attribute"]))


class TokenStream:
    def __init__(self, page: Page, tokenisation: Tokenisation) -> None:
        self.page, self.tokenisation = page, tokenisation
        self.raw = list(tokenize(page.source))
        self.tokens: list[str] = []
        self.lexemes: list[Lexeme] = []
        run: list[int] = []
        hidden_by = None
        for index, token in enumerate(self.raw):
            kind, tag = token.type, token.tag
            if hidden_by:
                hidden_by = None if kind == TokenType.END_TAG and tag == hidden_by else hidden_by
            elif kind == TokenType.TEXT:
                run.append(index)
            elif kind == TokenType.START_TAG and (tag in UNSEEN or tag == "noscript"):
                hidden_by = tag
            elif tag and not (tokenisation.formatting_as_text and tag in FORMATTING):
                self._add_tag(index, token, tag, gap=self._add_text(tuple(run)) if run else "")
                run = []
        self._add_text(tuple(run))

    def _add(self, token: str, lexeme: Lexeme) -> None:
        self.tokens.append(token)
        self.lexemes.append(lexeme)

    def _add_text(self, run: tuple[int, ...]) -> str:
        """Returns the white space that ends it."""
        raw = "".join([self.raw[n].data or "" for n in run]).replace("\0", "")  # As in a browser.
        gap, words = " " * raw[:1].isspace(), raw.split()
        if self.tokenisation.text == "word":
            for number, word in enumerate(words):
                reading = (" " if number else gap) + word
                self._add(escape(word) + " ", Lexeme("text", reading, run, word=number))
        elif text := " ".join(words):
            self._add(escape(text), Lexeme("text", gap + text, run))
        return " " * raw[-1:].isspace()

    def _add_tag(self, index: int, token: Token, tag: str, gap: str) -> None:
        is_break = not is_inline(tag)
        lexeme = Lexeme("tag", " " if is_break else gap, (index,), is_break=is_break)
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
                    spelt = escape(text).replace('"', "&quot;")
                    self._add(spelt, Lexeme("attribute", text, (index,), name))
                    opening = '"'
        self._add(opening + ("/>" if tag in VOID else ">"), lexeme)

    def value(self, start: int, end: int) -> str:
        return value_of(self.lexemes[start:end])

    def source_span(self, raw_index: int) -> Span:
        """Where one of the tokeniser's tokens stands in the source."""
        return Span(self._start(raw_index), self._start(raw_index + 1))

    def _start(self, raw_index: int) -> int:
        if raw_index == len(self.raw):
            return len(self.page.source)
        token = self.raw[raw_index]
        return self._line_starts[token.line - 1] + token.col

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.page.source.split("\n"))]
