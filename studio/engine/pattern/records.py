"""Where the records start and end in the source."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from studio.engine.features import evenly
from studio.engine.page import Span
from studio.engine.pattern.markup import FEW, NEAR, Markup
from studio.engine.pattern.pieces import (
    BARE,
    BESIDE,
    LOOKS,
    ON_THE_PAGE,
    STEP,
    Piece,
    openings,
    plainly,
    rest_of,
)
from studio.engine.pattern.samples import Cells, Sample, Scope


class Record(NamedTuple):
    """One of the extractor's."""

    markup: Markup
    cells: Cells
    span: Span
    """From its first value to the end of its last."""
    floor: int
    """Where the record before it ends."""


class Frame(NamedTuple):
    """A way to part pages into records, and what it gives on the samples."""

    start: str
    gap: str
    """The pattern that skips ahead within a record."""
    records: list[tuple[Scope, Cells]]
    strays: list[Scope]
    """The other places at which it starts."""
    missed: Sequence[Record] = ()


def frame_of_pages(samples: Sequence[Sample]) -> Frame:
    records = [(each.scope, each.rows[0]) for each in samples if each.rows]
    return Frame(r"\A", ON_THE_PAGE, records, [each.scope for each in samples if not each.rows])


def frame_of_lists(samples: Sequence[Sample], fields: Sequence[str], hint: str) -> Frame:
    """The start that parts the most records, and is met in the fewest other places."""
    pages = {each.markup: list(_records(each, fields)) for each in samples}
    every = [record for records in pages.values() for record in records]
    best, tags = Frame("", "", [], [], every), set()
    for _ in range(FEW):
        offered = {piece for seed in evenly(best.missed, FEW) for piece in _starts(seed, hint)}
        ranked: dict[tuple[int, float, int], tuple[Frame, str]] = {}
        for cost, text, tag in sorted(offered):
            if ranked and min(ranked)[:2] <= (0, cost):
                break
            frame = _parted(pages, start := f"{best.start}|{text}".removeprefix("|"), start)
            cost += bool(frame.strays) * BARE + min(len(frame.strays) / len(every), BARE)
            ranked.setdefault((len(frame.missed), cost, len(text)), (frame, tag))
        if not ranked or min(ranked)[0] >= len(best.missed):
            break
        best, tag = ranked[min(ranked)]
        tags.add(tag)
    if not (tags and all(tags)):
        return best
    # With its own end tag, the last record does not run on into the foot of the page.
    closed = _parted(pages, best.start, "|".join(rf"</?{tag}\b" for tag in sorted(tags)))
    return min(closed, best, key=lambda frame: len(frame.missed))


def _records(sample: Sample, fields: Sequence[str]) -> Iterator[Record]:
    floor = 0
    for row in sample.rows:
        if spans := [seen.span for field in fields for seen in row.get(field, ())]:
            span = Span(min(each.start for each in spans), max(each.end for each in spans))
            yield Record(sample.markup, row, span, floor)
            floor = span.end


def _parted(pages: dict[Markup, list[Record]], start: str, stop: str) -> Frame:
    """A record counts if it stands whole, and alone, between a start and the next stop."""
    # Much quicker than a look-ahead at every place.
    opening = re.compile(f"(?si)<(?<=(?={start})<)")
    closing = re.compile(rf"(?si){stop}")
    found, strays, missed = [], [], []
    for markup, records in pages.items():
        starts = [each.start() for each in opening.finditer(markup.source)]
        shares: list[list[Record]] = [[] for _ in range(len(starts) + 1)]
        for record in records:
            shares[bisect_right(starts, record.span.start)].append(record)
        missed += shares[0]
        for at, share in zip(starts, shares[1:], strict=True):
            end = closing.search(markup.source, at + 1)
            scope = Scope(markup, at, end.start() if end else len(markup.source))
            if not share:
                strays.append(scope)
            elif len(share) == 1 and share[0].span.end <= scope.end:
                found.append((scope, share[0].cells))
            else:
                missed += share
    return Frame(start, f"(?:.(?!{stop}))*?", found, strays, missed)


def _starts(record: Record, hint: str) -> Iterator[Piece]:
    """The `sign` of each is the name of its element, if the record is all in that."""
    markup, (start, end) = record.markup, record.span
    tokens, first, floor = markup.tokens, markup.at(start), markup.at(record.floor - 1)
    around = [first, *islice(markup.ancestors(first), NEAR)]
    whole = {markup.at(end - 1), *markup.ancestors(markup.at(end - 1))}
    for index in {*around, *range(first - NEAR, first)}:
        if index <= floor or not (token := tokens[index]).tag:
            continue
        is_whole = index in whole and token.kind == "start"
        extra, tag = (sum(n > index for n in whole) * STEP, token.tag) if is_whole else (LOOKS, "")
        for cost, text, _ in openings(token, hint):
            yield Piece(cost + extra, text, tag)
            text += rest_of(token)
            for ahead in range(index + 1, min(index + FEW, first) + 1):
                if (later := tokens[ahead]).kind == "unseen":
                    break
                text, cost = text + markup.spacing(ahead), cost + STEP
                for each in openings(later, hint) if later.tag else ():
                    yield Piece(cost + extra + each.cost * BESIDE, text + each.text, tag)
                text += plainly(later)
