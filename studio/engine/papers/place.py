"""Where a stretch of tokens stands in the page's source."""

import re
from typing import NamedTuple

from studio.engine.page import Height, Page, Span, source_offset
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

    def span(self) -> Span:
        lexemes = self.stream.lexemes
        texts = [index for index in range(self.start, self.end) if lexemes[index].kind == "text"]
        if not texts:
            return self._attribute(lexemes[self.start])
        return Span(self._text(texts[0]).start, self._text(texts[-1]).end)

    def parts(self) -> list[tuple[str, Height]]:
        lexemes = self.stream.lexemes[self.start : self.end]
        return self.stream.parts(
            dict.fromkeys(each.first for each in lexemes if each.kind == "text")
        )

    def _attribute(self, lexeme: Lexeme) -> Span:
        tag = self.stream.source_span(lexeme.first)
        for found in _ATTRIBUTE.finditer(self.stream.page.source, *tag):
            if found[1].lower() == lexeme.attribute:
                return Span(*found.span(found.lastindex or 0))
        return tag

    def _text(self, index: int) -> Span:
        stream, lexemes = self.stream, self.stream.lexemes
        pieces = stream.text_pieces(lexemes[index])
        words = [word.span() for word in _WORD.finditer("".join(data for _, data in pieces))]
        if stream.tokenisation.text == "word":
            run_start = index
            while run_start and lexemes[run_start - 1].first == lexemes[index].first:
                run_start -= 1
            words = [words[index - run_start]]
        return Span(self._offset(pieces, words[0][0], 1), self._offset(pieces, words[-1][1], 0))

    def _offset(self, pieces: list[tuple[Span, str]], offset: int, reach: int) -> int:
        """From an offset in the joined pieces. A start, with `reach` 1, prefers the later piece."""
        for span, data in pieces:
            if offset + reach <= len(data):
                raw = self.stream.page.source[span.start : span.end]
                return span.start + source_offset(raw, offset)
            offset -= len(data)
        return pieces[-1][0].end
