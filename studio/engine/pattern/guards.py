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
from studio.engine.pattern.markup import NEAR
from studio.engine.pattern.pieces import GAP, Guide, Piece, caption, closing, openings, rest_of
from studio.engine.pattern.running import captured, compiled
from studio.engine.pattern.samples import SEEDS, Scope

_GUARDS, _ANCESTORS, _STRAYS = 3, 5, 60
# In tokens: how far above a list its heading may be.
_BEFORE_A_LIST = 4
# A test that keeps out fewer strays fits those by chance.
_MOST_LEFT = 0.7
# A test for what a record has comes last, as it loses a later record that lacks the thing.
_IS_NOT, _STANDS_IN, _LACKS, _HAS = 0, 1, 2, 4


def guards(records: Sequence[Scope], strays: Sequence[Scope], guide: Guide, gap: str) -> list[str]:
    """A few that all records pass, and as few strays as can be."""
    ready = cache(compiled)

    def passes(guard: str, scope: Scope) -> bool:
        return captured(ready(guard), scope.markup.source, scope.start) is not None

    def keeps_out(chosen: list[str], stray: Scope) -> bool:
        return not all(passes(guard, stray) for guard in chosen)

    def extensions(chosen: list[str], left: list[Scope]) -> Iterator[list[str]]:
        offered = {piece for seed in evenly(records, SEEDS) for piece in _of_record(seed, guide)}
        offered |= {piece for seed in evenly(left, SEEDS) for piece in _of_stray(seed, guide)}
        for guard in (each.text.replace(GAP, gap) for each in sorted(offered)):
            is_worth_it = sum(passes(guard, each) for each in left) <= len(left) * _MOST_LEFT
            if is_worth_it and all(passes(guard, each) for each in records):
                yield [*chosen, guard]

    return grown(list[str](), extensions, evenly(strays, _STRAYS), keeps_out, _GUARDS).candidate


def _of_record(scope: Scope, guide: Guide) -> Iterator[Piece]:
    markup, first = scope.markup, scope.markup.at(scope.start)
    for number in islice(markup.ancestors(first), _ANCESTORS) if scope.start else ():
        token = markup.tokens[number]
        for cost, text, _ in openings(token, guide.hint):
            inside = f"{text}{rest_of(token)} (?:(?!{closing(token)}).)*?"
            yield Piece(_STANDS_IN + cost, f"(?<= {inside} )")
        for above in markup.tokens[max(number - _BEFORE_A_LIST, 0) : number]:
            if above.kind == "text" and (head := caption(above.raw, guide, may_be_plural=False)):
                under = f"{head.text} (?:(?!{closing(token)}).)*?"
                yield Piece(_STANDS_IN + head.cost, f"(?<= {under} )")
    for seen in scope.cell:
        at = markup.at(seen.span.start)
        for number in {at - 1, at, *islice(markup.ancestors(at), _ANCESTORS)}:
            if number > first and markup.tokens[number].kind == "start":
                for cost, text, _ in openings(markup.tokens[number], guide.hint):
                    yield Piece(_HAS + cost, f"(?= {GAP} {text} )")


def _of_stray(scope: Scope, guide: Guide) -> Iterator[Piece]:
    if not scope.start:
        return
    first, last = scope.markup.at(scope.start), scope.markup.at(scope.end - 1)
    own, *inner = scope.markup.tokens[first : last + 1][:NEAR]
    for cost, text, _ in openings(own, ""):
        yield Piece(_IS_NOT + cost, f"(?! {text} )")
    for token in inner:
        found = openings(token, "") if token.kind == "start" else []
        if token.kind == "text" and (words := caption(token.raw, guide, may_be_plural=False)):
            found = [words]
        yield from (Piece(_LACKS + cost, f"(?! {GAP} {text} )") for cost, text, _ in found)
