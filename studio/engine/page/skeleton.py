"""Which stretches of the source make up each text node.

The parser records where tags stand, but not texts, and it moves, joins and drops texts as it
repairs a page. So we ask it: each piece of text is replaced by its number, and that skeleton is
parsed. `a<table>b<td>c` becomes `[0]<table>[1]<td>[2]`, whose tree has the page's shape and the
texts `[0][1]` and `[2]`. White space is repaired by other rules, so its numbers are written in
white space.
"""

import re
from functools import cached_property
from typing import NamedTuple

from studio.engine.page.document import Comment, Namespace, Page, Text, parse_text

_NO_MARKUP_TAGS = ("script", "style", "xmp", "iframe", "noembed", "noframes", "plaintext")
_ESCAPABLE_TAGS = ("title", "textarea")
_FIRST_NEWLINE_TAGS = ("pre", "listing", "textarea")
_CDATA = "<![CDATA["

ATTRIBUTE = (
    r"([^\t\n\f />][^\t\n\f />=]*+)"
    r"""(?>[\t\n\f ]*+=[\t\n\f ]*+(?:"([^"]*+)"?|'([^']*+)'?|([^\t\n\f >]*+)))?+"""
)
"""An attribute's name, then its value in one of three groups."""
TAG_NAME = r"[A-Za-z][^\t\n\f />]*+"
_TAG = rf"</?{TAG_NAME}(?>[\t\n\f /]++|{re.sub(r'[(](?![?])', '(?:', ATTRIBUTE)})*+>?"
_COMMENT = r"<!--(?:-?>|.*?(?:--!?>|\Z))|<(?:[?]|!(?!\[CDATA\[)|/(?!\Z))[^>]*+>?"
_NEWLINE = r"\n|&NewLine;|&#0*10(?![0-9]);?|&#[xX]0*[aA](?![0-9a-fA-F]);?"
_SPACE = (
    r"[\t\n\f ]++|&Tab;|&NewLine;|&#0*(?:9|1[023]|32)(?![0-9]);?"
    r"|&#[xX]0*(?:[9aAcCdD]|20)(?![0-9a-fA-F]);?"
)
_STEP = re.compile(
    rf"(?>{_TAG}|{_COMMENT}|\0)*+"
    rf"(?P<space>(?>{_SPACE})*+)(?P<words>(?>[^<\0]++|<(?![A-Za-z!?]|/.))*+)",
    re.DOTALL,
)
_FIRST_NEWLINE = re.compile(f"(?></>)*+(?:{_NEWLINE})")
_NUMBER = re.compile(r"\[(\d+)\]|\f([ \t]+)\f|\ufffd")
_TO_SPACE = str.maketrans("01", " \t")
_FROM_SPACE = str.maketrans(" \t", "01")


class Piece(NamedTuple):
    start: int
    end: int
    has_references: bool


class Skeleton:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._source = page.source
        self._parts: list[str] = []
        self._pieces: list[Piece] = []
        self._write()
        self._numbers = self._pair_texts()

    def pieces(self, node: Text) -> list[Piece]:
        """The source of a text of the page's document, in the order that it reads."""
        pieces: list[Piece] = []
        for decimal, binary in _NUMBER.findall(self._numbers[node]):
            if decimal or binary:
                number = int(decimal) if decimal else int(binary.translate(_FROM_SPACE), 2)
                pieces.append(self._pieces[number])
            else:  # SVG shows a NUL as U+FFFD, where HTML drops it.
                at = self._source.find("\0", pieces[-1].end if pieces else 0)
                pieces.append(Piece(at, at + 1, False))
        return pieces

    def _write(self) -> None:
        position = 0
        for start, end, tag in self._special_contents():
            self._write_markup(position, start)
            position = start
            if tag in _FIRST_NEWLINE_TAGS and (
                newline := _FIRST_NEWLINE.match(self._source, start)
            ):
                self._parts.append("\n")
                position = newline.end()
            if tag in _NO_MARKUP_TAGS or tag in _ESCAPABLE_TAGS:
                self._write_words(position, end, has_references=tag in _ESCAPABLE_TAGS)
                position = end
        self._write_markup(position, len(self._source))

    def _special_contents(self) -> list[tuple[int, int, str]]:
        """The elements whose content is read by rules of its own, which only the tree knows."""
        tags = {*_NO_MARKUP_TAGS, *_ESCAPABLE_TAGS, *_FIRST_NEWLINE_TAGS}
        contents = set()
        for element in self._page.located_document.iter_elements(tags):
            if element.namespace is Namespace.HTML and (place := element.source_location):
                end = place.end_tag.start_offset if place.end_tag else len(self._source)
                contents.add((place.start_tag.end_offset, end, element.tag))
        return sorted(contents)

    def _write_markup(self, position: int, limit: int) -> None:
        while position < limit and (step := _STEP.match(self._source, position, limit)):
            if step.end() == position:
                position = self._write_cdata(position)
                continue
            start, middle = step.span("space")
            self._parts.append(self._source[position:start])
            position = step.end()
            self._write_space(start, middle)
            self._write_words(middle, position, has_references=True)

    def _write_space(self, start: int, end: int) -> None:
        if start < end:
            self._parts.append(f"\f{len(self._pieces):b}\f".translate(_TO_SPACE))
            self._pieces.append(Piece(start, end, True))

    def _write_words(self, start: int, end: int, *, has_references: bool) -> None:
        if start < end:
            self._parts.append(f"[{len(self._pieces)}]")
            self._pieces.append(Piece(start, end, has_references))

    def _write_cdata(self, position: int) -> int:
        """Write what opens with `<![CDATA[`, and return where it ends."""
        is_comment = position in self._cdata_comments
        closing = ">" if is_comment else "]]>"
        end = self._source.find(closing, position)
        end = len(self._source) if end < 0 else end
        if is_comment:
            self._parts.append("<!---->")
        else:
            self._write_words(position + len(_CDATA), end, has_references=False)
        return end + len(closing)

    @cached_property
    def _cdata_comments(self) -> set[int]:
        """Where `<![CDATA[` opens a comment, as it does outside SVG and MathML."""
        probe = re.sub(re.escape(_CDATA), lambda m: f"{_CDATA}{m.start()}:", self._source)
        comments = (node for node in parse_text(probe).descendants if isinstance(node, Comment))
        marks = (re.match(r"\[CDATA\[(\d+):", comment.data) for comment in comments)
        return {int(mark[1]) for mark in marks if mark}

    def _pair_texts(self) -> dict[Text, str]:
        """Each text of the page, with its twin's numbers.

        A frameset drops words but keeps the spaces between them, so a text may have no twin.
        """
        twins = parse_text("".join(self._parts)).descendants
        twin = next(twins, None)
        numbers = {}
        for node in self._page.document.descendants:
            if not isinstance(node, Text):
                while isinstance(twin, Text):
                    twin = next(twins, None)
                twin = next(twins, None)
            elif isinstance(twin, Text):
                numbers[node] = twin.data
                twin = next(twins, None)
            else:
                numbers[node] = ""
        return numbers
