"""The ways to read a value once the pattern stands at its tag: what leads up to it, and ends it.

In `<li>ISBN: 978-3 (paper)</li>`, `ISBN:\\s*` leads up to "978-3", and `\\s*\\(` ends it.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from studio.engine.page import has_word
from studio.engine.pattern.markup import Holder, Markup
from studio.engine.pattern.pieces import (
    NUMBER,
    VALUE,
    Piece,
    closing,
    openings,
    quote,
    spelt,
    words,
)
from studio.engine.pattern.samples import Sighting

_PADDING = r"(?:[\s:|,]|&nbsp;)"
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
        ends += [Piece(-3, rf"(?:\s*{VALUE}(?:(?!{mark}){inside})+)(?:{mark})?)++")]
    for lead, rest in product(_leads(before, inside), ends):
        yield Piece(lead.cost + rest.cost, f"{lead.text} {rest.text}".strip(), lead.sign)


def _shape(run: str) -> str:
    """For "FM-3448": letters, a hyphen and a number."""
    return NUMBER if run[0].isdigit() else r"\p{L}+" if run.isalpha() else quote(run)


def _is_word(word: re.Match[str]) -> bool:
    """Whether it stands apart, so that "on" is not to be found in "Jonas"."""
    beside = word.string[max(word.start() - 1, 0) : word.end() + 1]
    return word[0].isalpha() and re.findall(r"\w+", beside) == [word[0]]


def _leads(before: str, inside: str) -> Iterator[Piece]:
    some, space = words(before), r"\s*" * before[-1:].isspace()
    if not some:
        yield Piece(0, space and r"\s*+")
    if re.fullmatch(f"{_PADDING}*", before):
        yield Piece(0 if some else 0.5, f"{_PADDING}*+" if "&" in before else r"[\s:|,]*+")
        return
    if len(some) <= _WORDS:
        sign = before.strip() if has_word(before) else ""
        yield Piece(0, r"\s*" * before[0].isspace() + spelt(some) + space, sign)
    for size in (1, 2, 3):
        last = r"\b" * _is_word(some[-size:][0]) + spelt(some[-size:])
        last += r"\b" * bool(space and _is_word(some[-1]))
        yield Piece(1 + size / 2, f"{inside}*?{last}{space}")
        yield Piece(3 + size / 2, f"(?>{inside}*{last}){space}")
        if 1 < (count := len(re.findall(last, before))) < _WORDS:
            yield Piece(3 + size / 2, f"(?>{inside}*?{last}){{{count}}}{space}")
    yield Piece(4, f"(?:{inside}*?{spelt(some[-1:])})?+{space}")
    yield Piece(4, f"{inside}*?")


def _ends_in_text(raw: str, after: str, edge: str) -> Iterator[Piece]:
    some, inside = words(after), "." if "<" in raw else f"[^{edge}]"
    space = r"\s*" * after[:1].isspace()
    if not some:
        yield Piece(1, f"{VALUE}{inside}+)")
    if re.fullmatch(f"{_PADDING}*", after):
        padding = _PADDING if "&" in after else r"[\s:|,]"
        yield Piece(1 if some else 2, f"{VALUE}{inside}+?){padding}*(?=[{edge}])")
    for size in range(1, min(len(some), 3) + 1):
        first = space + r"\b" * bool(space and _is_word(some[0])) + spelt(some[:size])
        first += r"\b" * _is_word(some[size - 1])
        yield Piece(1 + size / 2, f"{VALUE}{inside}+?) {first}")
        yield Piece(2 + size / 2, f"{VALUE}{inside}+) {first}")
        yield Piece(3 + size / 2, f"{VALUE}{inside}+?) (?={first}|[{edge}])")
    if re.search(r"\d", raw) and len(words(raw)) <= _WORDS and not re.search("[<&]", raw):
        last = "" if some else rf" \s*(?=[{edge}])"
        if not re.search(r"[^\W\d]{5}", raw):
            yield Piece(2.25, f"{VALUE}{spelt(words(raw))}){last}")
        yield Piece(3, f"{VALUE}{''.join(map(_shape, re.findall(_RUNS, raw)))}){last}")
    if space and not re.search(r"\s", raw):
        yield Piece(4, rf"{VALUE}[^\s{edge}]+)")


def _ends_at_tags(markup: Markup, holder: Holder, seen: Sighting, after: str) -> Iterator[Piece]:
    """These let a value have markup in it, as on another page it may."""
    if not re.fullmatch(f"{_PADDING}*", after):
        return
    tokens, last = markup.tokens, markup.at(seen.span.end - 1)
    padding = f"{_PADDING}*" if "&" in after.replace("&nbsp;", "") else r"[\s:|,]*"
    padding = padding if after.replace("&nbsp;", "").strip() else ""
    opener = tokens[holder.number]
    parent = tokens[
        holder.number if opener.kind == "start" and opener.tag != "br" else opener.parent
    ]
    for token in tokens[last + 1 : last + _WORDS]:
        if token.kind == "text":
            following = rf"<[^<>]*>\s*{spelt(words(token.raw)[:3])}"
            yield Piece(4, f"{VALUE}.*?){padding} (?={following})")
            break
        if token.kind == "end":
            is_own = token.tag == opener.tag and opener.kind == "start"
            cost = 2.5 if not is_own else 0 if token.tag == seen.element else 1.5
            yield Piece(cost, f"{VALUE}.*?){padding} {closing(token)}")
            if is_own:
                inner = rf"(?><{token.tag}\b.*?{closing(token)}|.)*?"
                yield Piece(cost + 3, f"{VALUE}{inner}){padding} {closing(token)}")
        elif token.kind == "start":
            yield Piece(1.5, rf"{VALUE}.*?){padding} (?=<{token.tag}\b|{closing(parent)})")
            yield Piece(3, rf"{VALUE}.*?){padding} (?=<{token.tag}\b)")
            yield Piece(3.5, f"{VALUE}.*?){padding} (?={openings(token, '')[0].text})")
