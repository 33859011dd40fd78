"""The ways to read a value once the pattern stands at its tag: what leads up to it, and ends it.

In `<li>ISBN: 978-3 (paper)</li>`, `ISBN:\\s*` leads up to "978-3", and `\\s*\\(` ends it.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import product, takewhile

from studio.engine.page import has_word
from studio.engine.pattern.markup import FEW, NEAR, Holder, Markup
from studio.engine.pattern.pieces import (
    BARE,
    GUESS,
    LOOKS,
    NAME,
    NUMBER,
    OWN,
    STEP,
    VALUE,
    Piece,
    closing,
    openings,
    quote,
    spelt,
    words,
)
from studio.engine.pattern.samples import Sighting

_PADDING = r"(?:[\s:|,]|&nbsp;)*"
_RUNS = r"\d+(?:[.,]\d+)*|[^\W\d_]+|\s+|."
# A text around a value is spelt out up to this many words and signs.
_WORDS = 8


def readings(markup: Markup, holder: Holder, cell: Sequence[Sighting]) -> Iterator[Piece]:
    """For the first value of the cell, and for those that follow it in the same text."""
    source, (start, end) = markup.source, cell[0].span
    if attribute := holder.attribute:
        edge, stop = attribute.quote or r"\s>", attribute.start + len(attribute.value)
        before = source[holder.start : start]
    else:
        edge, stop = "<", markup.tokens[markup.at(end - 1)].end
        before = source[markup.tokens[markup.at(start)].start : start]
        before = " " * source[holder.start].isspace() + before.lstrip()
    raw, after, inside = source[start:end], source[end:stop], f"[^{edge}]"
    ends = list(_ends_in_text(raw, after, edge))
    if not attribute:
        ends = [] if "<" in raw and not after.strip() else ends
        ends += _ends_at_tags(markup, holder, cell[0], after)
    if len(cell) > 1 and end < cell[1].span.start < stop:
        mark = quote(source[end : cell[1].span.start].strip() or " ")
        ends += [Piece(-LOOKS, rf"(?:\s*{VALUE}(?:(?!{mark}){inside})+)(?:{mark})?)++")]
    for lead, rest in product(_leads(before, inside), ends):
        yield Piece(lead.cost + rest.cost, f"{lead.text} {rest.text}".strip(), lead.sign)


def _shape(run: str) -> str:
    """For "FM-3448": letters, a hyphen and a number."""
    return NUMBER if run[0].isdigit() else r"\p{L}+" if run.isalpha() else quote(run)


def _is_word(word: re.Match[str]) -> bool:
    """Whether it stands apart, so that "on" is not to be found in "Jonas"."""
    beside = word.string[max(word.start() - 1, 0) : word.end() + 1]
    return word[0].isalpha() and re.findall(r"\w+", beside) == [word[0]]


def _padding(text: str) -> str:
    """A pattern for a text that only parts a value from its neighbours. Else empty."""
    if not re.fullmatch(_PADDING, text):
        return ""
    return _PADDING if "&" in text else r"[\s:|,]*"


def _leads(before: str, inside: str) -> Iterator[Piece]:
    some, space = words(before), r"\s*" * before[-1:].isspace()
    if not some:
        yield Piece(OWN, space and r"\s*+")
    if padding := _padding(before):
        yield Piece(OWN if some else STEP, f"{padding}+")
        return
    if len(some) <= _WORDS:
        sign = before.strip() if has_word(before) else ""
        yield Piece(OWN, r"\s*" * before[0].isspace() + spelt(some) + space, sign)
    for size in range(1, FEW + 1):
        last = r"\b" * _is_word(some[-size:][0]) + spelt(some[-size:])
        last += r"\b" * bool(space and _is_word(some[-1]))
        count = len(re.findall(last, before))
        yield Piece(NAME + size * STEP, f"{inside}*?{last}{space}")
        yield Piece(LOOKS + size * STEP, f"(?>{inside}*{last}){space}")
        if 1 < count < _WORDS:
            yield Piece(LOOKS + size * STEP, f"(?>{inside}*?{last}){{{count}}}{space}")
    yield Piece(GUESS, f"{inside}*?")


def _ends_in_text(raw: str, after: str, edge: str) -> Iterator[Piece]:
    some, inside = words(after), "." if "<" in raw else f"[^{edge}]"
    space = r"\s*" * after[:1].isspace()
    if not some:
        yield Piece(NAME - STEP, f"{VALUE}{inside}+)")
    if padding := _padding(after):
        yield Piece(NAME if some else BARE, f"{VALUE}{inside}+?){padding}(?=[{edge}])")
    for size in range(1, min(len(some), FEW) + 1):
        first = space + r"\b" * bool(space and _is_word(some[0])) + spelt(some[:size])
        first += r"\b" * _is_word(some[size - 1])
        yield Piece(NAME + size * STEP, f"{VALUE}{inside}+?) {first}")
        yield Piece(BARE + size * STEP, f"{VALUE}{inside}+) {first}")
        yield Piece(LOOKS + size * STEP, f"{VALUE}{inside}+?) (?={first}|[{edge}])")
    if re.search(r"\d", raw) and len(words(raw)) <= _WORDS and not re.search("[<&]", raw):
        last = "" if some else rf" \s*(?=[{edge}])"
        yield Piece(BARE + STEP, f"{VALUE}{''.join(map(_shape, re.findall(_RUNS, raw)))}){last}")


def _ends_at_tags(markup: Markup, holder: Holder, seen: Sighting, after: str) -> Iterator[Piece]:
    """These let a value have markup in it, as on another page it may."""
    if not (padding := _padding(after)):
        return
    tokens, last = markup.tokens, markup.at(seen.span.end - 1)
    start = f"{VALUE}.*?){padding if after.replace('&nbsp;', '').strip() else ''}"
    opener = tokens[holder.number]
    parent = opener if opener.kind == "start" and opener.tag != "br" else tokens[opener.parent]
    for token in takewhile(lambda each: each.kind != "text", tokens[last + 1 : last + NEAR]):
        if token.kind == "end":
            is_own = token.tag == opener.tag and opener.kind == "start"
            cost = LOOKS if not is_own else OWN if token.tag == seen.element else NAME
            yield Piece(cost, f"{start} {closing(token)}")
        elif token.kind == "start":
            yield Piece(NAME, rf"{start} (?=<{token.tag}\b|{closing(parent)})")
            yield Piece(LOOKS, f"{start} (?={openings(token, '')[0].text})")
