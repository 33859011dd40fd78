"""Where the records of a list start and end in the source."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from studio.engine.features import evenly
from studio.engine.page import Span
from studio.engine.pattern.markup import Markup
from studio.engine.pattern.pieces import Piece, openings, plainly, rest_of

_SEEDS, _ALTERNATIVES = 4, 3
# In tokens before a record's first value, and after the tag that is taken as its start.
_BACK, _AHEAD = 12, 3


class Listing(NamedTuple):
    markup: Markup
    records: list[Span]
    """From each record's first value to the end of its last."""


class Frame(NamedTuple):
    start: str
    stop: str

    def spans(self, source: str) -> list[Span]:
        at_tags = f"(?si)<(?<=(?={self.start})<)"  # Much quicker than a look-ahead at every place.
        starts = [found.start() for found in re.finditer(at_tags, source)]
        stop = re.compile(f"(?si){self.stop}")
        ends = (stop.search(source, start + 1) for start in starts)
        return [Span(s, e.start() if e else len(source)) for s, e in zip(starts, ends, strict=True)]


def holding(spans: Sequence[Span], records: Sequence[Span]) -> dict[int, int]:
    """By the number of each span that holds one whole record and no other: that record's."""
    starts = [span.start for span in spans]
    held: dict[int, list[int]] = {}
    for number, record in enumerate(records):
        held.setdefault(bisect_right(starts, record.start) - 1, []).append(number)
    return {
        index: own[0]
        for index, own in held.items()
        if index >= 0 and len(own) == 1 and records[own[0]].end <= spans[index].end
    }


def frame_of(listings: Sequence[Listing], hint: str) -> Frame | None:
    """The start that parts the most records, and is met in the fewest other places."""

    def judged(start: str, stop: str = "") -> tuple[list[tuple[Listing, int]], int]:
        missed, others = [], 0
        for listing in listings:
            spans = Frame(start, stop or start).spans(listing.markup.source)
            held = set(holding(spans, listing.records).values())
            missed += [(listing, n) for n in range(len(listing.records)) if n not in held]
            others += len(spans) - len(held)
        return missed, others

    start, missed = "", [(each, n) for each in listings for n in range(len(each.records))]
    total, tags = len(missed), set()
    for _ in range(_ALTERNATIVES):
        offered = {piece for seed in evenly(missed, _SEEDS) for piece in _starts(*seed, hint)}
        ranked: list[tuple[int, float, int, str, str, list[tuple[Listing, int]]]] = []
        for cost, text, end in sorted(offered):
            if any(count == 0 and best <= cost for count, best, *_ in ranked):
                break
            left, others = judged(joined := f"{start}|{text}" if start else text)
            cost += bool(others) * 2 + min(others / total, 2)
            ranked.append((len(left), cost, len(text), joined, end, left))
        best = min(ranked, key=lambda each: each[:5], default=None)
        if best is None or best[0] >= len(missed):
            break
        start, missed = best[3], best[5]
        tags.add(best[4])
    if not start:
        return None
    # With its own end tag, the last record does not run on into the foot of the page.
    stop = "|".join(rf"</?{tag}\b" for tag in sorted(tags))
    return Frame(start, stop if all(tags) and len(judged(start, stop)[0]) <= len(missed) else start)


def _starts(listing: Listing, number: int, hint: str) -> Iterator[Piece]:
    """The `sign` of each is the name of its element, if the record is all in that."""
    markup, record = listing.markup, listing.records[number]
    tokens, first = markup.tokens, markup.at(record.start)
    floor = markup.at(listing.records[number - 1].end - 1) if number else -1
    around = [first, *islice(markup.ancestors(first), _BACK)]
    whole = {markup.at(record.end - 1), *markup.ancestors(markup.at(record.end - 1))}
    for index in {*around, *range(first - _BACK, first)}:
        if index <= floor or not (token := tokens[index]).tag:
            continue
        is_whole = index in whole and token.kind == "start"
        extra, end = (sum(n > index for n in whole) / 4, token.tag) if is_whole else (3, "")
        for cost, text, _ in openings(token, hint):
            yield Piece(cost + extra, text, end)
            text += rest_of(token)
            for ahead in range(index + 1, min(index + _AHEAD, first) + 1):
                if (later := tokens[ahead]).kind == "unseen":
                    break
                text, cost = text + markup.spacing(ahead), cost + 0.4
                for each in openings(later, hint) if later.tag else ():
                    yield Piece(cost + extra + each.cost / 4, text + each.text, end)
                text += plainly(later)
