"""Where a stretch of tokens stands in the page's source."""

import re
from itertools import takewhile
from typing import NamedTuple

from studio.engine.page import Height, Page, Run, Span, TokenType, decoded_runs, to_source
from studio.engine.papers.tokens import Lexeme, TokenStream

_ATTRIBUTE = re.compile(r"""([^\s/>=]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*)))?""", re.ASCII)
_WORD = re.compile(r"[^\s\0]\S*")


class TokenPlace(NamedTuple):
    stream: TokenStream
    start: int
    end: int

    @property
    def page(self) -> Page:
        return self.stream.page

    @property
    def _texts(self) -> list[Lexeme]:
        return [each for each in self.stream.lexemes[self.start : self.end] if each.kind == "text"]

    def span(self) -> Span:
        if texts := self._texts:
            return Span(self._text(texts[0]).start, self._text(texts[-1]).end)
        lexeme = self.stream.lexemes[self.start]
        tag = self.stream.source_span(lexeme.origins[0])
        found = _ATTRIBUTE.finditer(self.page.source, *tag)
        own = (each for each in found if each[1].lower() == lexeme.attribute)
        return next((Span(*each.span(each.lastindex or 0)) for each in own), tag)

    def _text(self, lexeme: Lexeme) -> Span:
        runs: list[Run] = []
        text = ""
        for index in lexeme.origins:
            start, end = self.stream.source_span(index)
            runs += decoded_runs(self.page.source, start, end, offset=len(text))
            text += self.stream.raw[index].data or ""
        words = list(_WORD.finditer(text))
        words = words if lexeme.word is None else [words[lexeme.word]]
        return to_source(runs, words[0].start(), words[-1].end())

    def parts(self) -> list[tuple[str, Height]]:
        """Its texts, each raised or not by the tags that open just before it."""
        raw = self.stream.raw
        parts: list[tuple[str, Height]] = []
        for index in dict.fromkeys(n for each in self._texts for n in each.origins):
            near, data = reversed(raw[max(index - 3, 0) : index]), raw[index].data or ""
            tags = {t.tag for t in takewhile(lambda t: t.type == TokenType.START_TAG, near)}
            if parts and raw[index - 1].type == TokenType.COMMENT:
                parts[-1] = (parts[-1][0] + data, parts[-1][1])
            else:
                height: Height = "footnote" if "a" in tags else "raised"
                parts.append((data, height if "sup" in tags else "level"))
        return parts
