"""Tests that tell records from strays: a table's header, an advert, related items, an error page.

(?! <li[^<>]*[" ]sponsored[" ] )                       a record is not this
(?<= <tbody\\b (?:(?!</tbody>).)*? )                    it stands in this
(?= ... <span[^<>]*class="price[" ] )                  it has this
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

from studio.engine.features import evenly
from studio.engine.pattern.greedy import grown
from studio.engine.pattern.markup import FEW, NEAR
from studio.engine.pattern.pieces import (
    BARE,
    GAP,
    GUESS,
    NAME,
    Guide,
    Piece,
    caption,
    closing,
    openings,
    rest_of,
)
from studio.engine.pattern.running import captured, compiled
from studio.engine.pattern.samples import Scope

_STRAYS = 60
# A test that keeps out fewer strays fits those by chance.
_MOST_LEFT = 0.7


def guards(records: Sequence[Scope], strays: Sequence[Scope], guide: Guide, gap: str) -> list[str]:
    """A few that all records pass, and as few strays as can be."""
    ready = cache(compiled)

    def passes(guard: str, scope: Scope) -> bool:
        return captured(ready(guard), scope.markup.source, scope.start) is not None

    def keeps_out(chosen: list[str], stray: Scope) -> bool:
        return not all(passes(guard, stray) for guard in chosen)

    def extensions(chosen: list[str], left: list[Scope]) -> Iterator[list[str]]:
        offered = {piece for seed in evenly(records, FEW) for piece in _of_record(seed, guide)}
        offered |= {piece for seed in evenly(left, FEW) for piece in _of_stray(seed, guide)}
        for guard in (each.text.replace(GAP, gap) for each in sorted(offered)):
            is_worth_it = sum(passes(guard, each) for each in left) <= len(left) * _MOST_LEFT
            if is_worth_it and all(passes(guard, each) for each in records):
                yield [*chosen, guard]

    return grown(list[str](), extensions, evenly(strays, _STRAYS), keeps_out, FEW).candidate


def _of_record(scope: Scope, guide: Guide) -> Iterator[Piece]:
    markup, first = scope.markup, scope.markup.at(scope.start)
    for number in islice(markup.ancestors(first), NEAR) if scope.start else ():
        token = markup.tokens[number]
        marks = [(cost, text + rest_of(token)) for cost, text, _ in openings(token, guide.hint)]
        for above in markup.tokens[max(number - FEW - 1, 0) : number]:  # A list's heading.
            if above.kind == "text" and (head := caption(above.raw, guide)):
                marks.append((head.cost, head.text))
        for cost, text in marks:
            yield Piece(NAME + cost, f"(?<= {text} (?:(?!{closing(token)}).)*? )")
    # A test for what a record has comes last, as it loses a later record that lacks the thing.
    for seen in scope.cell:
        at = markup.at(seen.span.start)
        for number in {at - 1, at, *islice(markup.ancestors(at), NEAR)}:
            if number > first and markup.tokens[number].kind == "start":
                for cost, text, _ in openings(markup.tokens[number], guide.hint):
                    yield Piece(GUESS + cost, f"(?= {GAP} {text} )")


def _of_stray(scope: Scope, guide: Guide) -> Iterator[Piece]:
    if not scope.start:
        return
    first, last = scope.markup.at(scope.start), scope.markup.at(scope.end - 1)
    own, *inner = scope.markup.tokens[first : last + 1][:NEAR]
    for cost, text, _ in openings(own, ""):
        yield Piece(cost, f"(?! {text} )")
    for token in inner:
        found = openings(token, "") if token.kind == "start" else []
        if token.kind == "text" and (words := caption(token.raw, guide)):
            found = [words]
        yield from (Piece(BARE + cost, f"(?! {GAP} {text} )") for cost, text, _ in found)
