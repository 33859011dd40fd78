"""Pieces of a pattern, each with a cost: the higher, the likelier it is to fail on another page.

`<p class="price big">` can be spelt `<p[^<>]*class="price[" ]`, `<p[^<>]*[" ]big[" ]` or `<p\\b`.
What the extractor's own rule goes by costs least.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from studio.engine.features import as_caption
from studio.engine.page import collapse, holds_value, stem, unescape
from studio.engine.pattern.markup import FEW, NEAR, Attribute, Token

GAP = "(?#gap)"
"""Stands for any text within the page, or within the record."""
ON_THE_PAGE = ".*?"
VALUE = "(?P<value>"
IN_TAG = "[^<>]*"
NUMBER = r"\d(?:[.,]?\d)*"

_NAMING = re.compile(r"id|itemprop|property|name|rel|for|data-(?:test(?:id)?|qa|label)")
_ALONE_ON_A_PAGE = ("h1", "title")
_WORD = re.compile(r"&#?\w+;|\d+(?:[.,]\d+)*|[^\W\d]+|\S")
_LONGEST_NAME = 40
_CAPTION_WORDS = 6

# The costs of going by what the extractor's rule goes by, by a name, by a bare tag, by how
# something looks, and by next to nothing.
OWN, NAME, BARE, LOOKS, GUESS = 0.0, 1.5, 2.0, 3.0, 4.0
STEP = 0.3
"""The cost of each further token or word that a piece passes."""
BESIDE = 0.25
"""The share of a tag's cost that counts once a landmark has led to it."""


class Piece(NamedTuple):
    cost: float
    text: str
    sign: str = ""
    """The page's text that it spells out, if any."""


class Guide(NamedTuple):
    """What is known of a field beside its pages."""

    hint: str
    """Markup with the names and captions that the extractor's rules go by."""
    is_template: Callable[[str], bool]
    """Whether a text is the template's, and so can be a landmark."""
    is_sketchy: bool = False
    """Whether the page is made up from those rules, and so lacks all that they do not name."""


def quote(text: str) -> str:
    """Escaped for verbose mode, and no further."""
    text = re.sub(r"[][\\.^$*+?{}()|#]", r"\\\g<0>", text)
    text = re.sub(r"\s+", r"\\s+", text)
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def words(text: str) -> list[re.Match[str]]:
    return list(_WORD.finditer(text))


def spelt(some: Sequence[re.Match[str]]) -> str:
    """Neighbouring words and signs of a text, with any number in place of each number."""
    text = some[0].string[some[0].start() : some[-1].end()]
    parts = re.split(r"((?<![\w#])(?<![^\W\d]-)\d+(?:[.,]\d+)*)", text)
    return "".join(NUMBER if index % 2 else quote(part) for index, part in enumerate(parts))


def rest_of(token: Token) -> str:
    """Up to the end of the tag."""
    if token.kind == "end":
        return ">"
    has_bracket = "<" in token.raw[1:] or ">" in token.raw[:-1]
    return r"""(?:"[^"]*"|'[^']*'|[^<>])*+>""" if has_bracket else f"{IN_TAG}>"


def plainly(token: Token) -> str:
    """A token between two that matter."""
    if token.kind == "text":
        return "[^<]*"
    if token.raw.lower() == (exact := f"<{'/' * (token.kind == 'end')}{token.tag}>"):
        return exact
    return rf"{exact[:-1]}\b{rest_of(token)}"


def closing(token: Token) -> str:
    """The tag that closes this one, or this one if it closes."""
    return f"</{token.tag}>"


def openings(token: Token, hint: str, before: Attribute | None = None) -> list[Piece]:
    """The ways to spell the start of a tag. `before` is an attribute that is still to be read."""
    if token.kind == "end":
        return [Piece(LOOKS, closing(token)[:-1])]
    opening = f"<{token.tag}"
    alone = OWN if opening in hint else NAME
    found = [Piece(alone if token.tag in _ALONE_ON_A_PAGE else BARE, rf"{opening}\b")]
    for attribute in token.attributes():
        is_later = before is not None and attribute.start >= before.start
        for cost, test, _ in _tests(attribute, hint):
            test = f"(?={IN_TAG}{test})" if is_later else IN_TAG + test
            found.append(Piece(cost, opening + test))
    return sorted([found[0], *sorted(found[1:])[:FEW]])


def _tests(attribute: Attribute, hint: str) -> Iterator[Piece]:
    name, value, mark, _ = attribute
    opening, edge = f"{quote(name)}={mark}", f"[{mark}\\s]" if mark else r"\b"

    def cost(word: str, otherwise: float) -> float:
        return OWN if re.search(f'[" ]{re.escape(word)}[" ]', hint) else otherwise

    if name == "class":
        for index, word in enumerate(value.split()[:NEAR]):
            if (kept := stem(word)) and word.startswith(kept):
                test = (edge if index else opening) + quote(kept) + edge * (kept == word)
                yield Piece(cost(kept, NAME + STEP * index / FEW), test)
    elif name in ("href", "src"):
        for steady in re.finditer(r"[/?=]", value[:_LONGEST_NAME]):
            start = value[: steady.end()]
            if re.search(r"\w", start) and not re.search(r"\d|:/+$", start):
                yield Piece(cost(start, GUESS), opening + quote(start))
    elif _NAMING.fullmatch(name):
        if (kept := re.split(r"\d{2}", value)[0]) and len(kept) <= _LONGEST_NAME:
            test = opening + quote(kept) + (mark or r"\b") * (kept == value)
            yield Piece(cost(kept.strip("-_"), NAME), test)
    elif name in ("selected", "checked", "rowspan"):
        yield Piece(OWN, rf"\s{name}")
    elif 0 < len(value) <= _LONGEST_NAME and (not holds_value(name) or cost(value, LOOKS) == OWN):
        test = opening + quote(value) + (mark or r"\b")
        yield Piece(cost(value, LOOKS + STEP), test)


def caption(text: str, guide: Guide, *, may_be_plural: bool = False) -> Piece | None:
    """A text of the template as a landmark: all of it, or the end of a long one."""
    some = words(text)[-_CAPTION_WORDS:]
    shown = collapse(unescape(text[some[0].start() :])) if some else ""
    if not (name := as_caption(shown).rstrip(":")):
        return None
    if not guide.is_template(sign := text[some[0].start() : some[-1].end()]):
        return None
    if guide.is_sketchy:  # A rule's caption has lost its signs and plurals: "isbn13:".
        loose = r"s?\W{0,3}".join(map(quote, re.findall(r"\d+|[^\W\d]+", name)))
        return Piece(OWN - STEP, rf">\s*{loose}s?\b[^<]{{0,3}}", sign)
    is_own = re.search(rf"[>\n]{re.escape(name)}[:<\n]", guide.hint)
    # "Director:" is "Directors:" on the next page.
    plural = "s?" if may_be_plural else "s"
    spelling = re.sub(rf"(?<=[a-z]{{2}}[^\Wsy]){plural}(?=(?:\\s\+)?:$)", "s?", spelt(some))
    is_whole = not text[: some[0].start()].strip()
    spacing = r"\s*" * text[0].isspace()
    return Piece(
        OWN - STEP if is_own else NAME if shown.endswith(":") else LOOKS,
        (f">{spacing}" if is_whole else "") + spelling + r"\s*" * text[-1].isspace(),
        sign,
    )
