"""The ways from the start of a page, or of a record, to one of its values.

Each goes to a landmark (a named tag or a caption), from there to the value's own tag, and reads:

    .*? >ISBN:</th><td\\b[^<>]*> (?P<value>.*?) </td          tag by tag
    (?>.*? <div[^<>]*id="facts") (?>.*? <td\\b){2} ...         by counting

A gap that has found its landmark is never tried again, so that a way that fails does so quickly.
"""

import math
from collections.abc import Iterator
from itertools import islice

from studio.engine.pattern.markup import NEAR, Holder
from studio.engine.pattern.pieces import (
    GAP,
    LOOKS,
    NAME,
    Guide,
    Piece,
    caption,
    closing,
    openings,
    plainly,
    quote,
    rest_of,
)
from studio.engine.pattern.samples import Scope

# In tokens: how far a way goes tag by tag, and how far back it looks for a landmark.
_TIGHT, _FAR = 7, 60
_CAPTIONS = 3
_TAGS_ONLY = r"(?:\s*<[^<>]*>)*?\s*"

# The costs of what lies between a landmark and a value, and of a landmark that is not alone.
_A_TOKEN, _A_GAP, _A_COUNT, _AMBIGUOUS, _A_LIST = 0.3, 2.5, 2.0, 3.0, 1.0


class Ways:
    """Those to the first value of a scope, which follows `holder`."""

    def __init__(self, scope: Scope, holder: Holder, guide: Guide) -> None:
        self._scope, self._holder, self._guide = scope, holder, guide
        self._markup, self._tokens = scope.markup, scope.markup.tokens
        self._token, self._first = self._tokens[holder.number], scope.markup.at(scope.start)
        self._first -= not scope.start  # A record's own tag is no landmark within it.
        self._is_link = self._token[:2] == ("start", "a") and not holder.attribute
        if self._token.kind == "unseen":
            self._own, self._rest = [Piece(LOOKS, "--", "-->")], ">"
        elif self._token.kind == "end" and guide.is_sketchy:
            self._own, self._rest = [Piece(LOOKS, r"</\w+")], ">"
        else:
            self._own = openings(self._token, guide.hint, holder.attribute)
            self._rest = rest_of(self._token)
        if attribute := holder.attribute:
            self._rest = rf"{self._rest[:-1].removesuffix('+')}\s{quote(attribute.name)}="
            self._rest += attribute.quote
        self._marks = [(n, mark) for n in self._landmarks() for mark in self._spellings(n)]

    def _landmarks(self) -> list[int]:
        number = self._holder.number
        back = range(number - 1, max(self._first, -1), -1)
        texts = (n for n in back[:_FAR] if self._tokens[n].kind == "text" and self._spellings(n))
        around = (n for n in self._markup.ancestors(number) if n > self._first)
        near = [*back[:NEAR], *islice(texts, _CAPTIONS), *islice(around, NEAR)]
        return list(dict.fromkeys(near))

    def _spellings(self, number: int) -> list[Piece]:
        token = self._tokens[number]
        if token.kind != "text":
            return openings(token, self._guide.hint) if token.tag else []
        found = caption(
            token.raw, self._guide, may_be_plural=self._is_link or len(self._scope.cell) > 1
        )
        return [found] if found else []

    def _doubt(self, piece: Piece) -> float:
        """Its cost, and more if the scope has it twice: the next page may lack the right one."""
        is_alone = self._markup.count(piece.text, self._scope.start, self._scope.end) == 1
        is_unknown = self._guide.is_sketchy and piece.cost > NAME
        return piece.cost + _AMBIGUOUS * (is_unknown or not is_alone)

    def single(self, reading: Piece) -> Iterator[Piece]:
        yield from self._to(reading)
        for follower in self._followers(reading):
            yield from self._to(follower)

    def _followers(self, reading: Piece) -> Iterator[Piece]:
        """The reading of a whole element, if what comes next is as it is here."""
        last = self._markup.at(self._scope.cell[0].span.end - 1)
        near = range(last + 1, len(self._tokens) - 1)[:_TIGHT]
        end = next((n for n in near if reading.text.endswith(closing(self._tokens[n]))), None)
        if end is None:
            return
        following = range(end + 1, len(self._tokens))[:3]
        for number in [n for n in following if self._tokens[n].kind == "text"][:1]:
            for cost, text, sign in self._spellings(number):
                text = f"(?>{reading.text}) {_TAGS_ONLY}{text.removeprefix('>')}"
                yield Piece(reading.cost + cost + 1, text, sign)
        for after in self._spellings(end + 1) if self._tokens[end + 1].tag else ():
            yield Piece(
                reading.cost + after.cost + _A_COUNT, rf"(?>{reading.text}) \s*{after.text}"
            )

    def _to(self, reading: Piece) -> Iterator[Piece]:
        by_words = math.inf
        if reading.sign and self._guide.is_template(reading.sign):
            by_words = self._doubt(Piece(0, quote(reading.sign)))
            if not reading.text.startswith("(?>"):
                yield Piece(reading.cost + by_words + LOOKS, f"{GAP} {reading.text}")
        for own in self._own:
            last = f"{own.text}{self._rest} {reading.text}"
            doubt = min(self._doubt(own), by_words + own.cost / 4)
            yield Piece(reading.cost + doubt, f"{GAP} {last}")
            yield from self._counted("", reading.cost + _AMBIGUOUS, self._scope.start, own, last)
            for number, mark in self._marks:
                cost = reading.cost + self._doubt(mark) + own.cost / 4
                for step in self._tight(number):
                    yield Piece(cost + step.cost, f"{GAP} {mark.text}{step.text}{last}")
                    if self._is_link and mark.sign and not step.text.endswith("]*"):
                        # There is one author here, and there may be two on the next page.
                        lead = mark.text + step.text.removesuffix(r"\s*")
                        yield Piece(cost + step.cost - 0.1, f"{GAP} {lead} (?: [^<]*{last} )++")
                lead, start = f"(?>{GAP} {mark.text})", self._tokens[number].end
                yield from self._counted(lead, cost, start, own, last)

    def _tight(self, number: int) -> Iterator[Piece]:
        token, end = self._tokens[number], self._holder.number
        between, rest = self._tokens[number + 1 : end], rest_of(token) if token.tag else ""
        if self._guide.is_sketchy:
            if not token.tag and all(each.kind != "text" for each in between):
                yield Piece(0, _TAGS_ONLY)
            return
        if len(between) < _TIGHT and all(each.kind != "unseen" for each in between):
            steps = (
                self._markup.spacing(n) + plainly(self._tokens[n]) for n in range(number + 1, end)
            )
            text = rest + "".join(steps) + self._markup.spacing(end)
            yield Piece(_A_TOKEN * (1 + len(between)), text)
        if between and all(each.kind != "text" for each in between):
            yield Piece(_A_TOKEN * 4.5, rest + _TAGS_ONLY)

    def _counted(
        self, lead: str, cost: float, start: int, own: Piece, last: str
    ) -> Iterator[Piece]:
        passed = self._markup.count(own.text, start, self._token.start)
        if passed <= NEAR and (lead or passed):
            skip = f"(?>{GAP} {own.text})" * bool(passed) + f"{{{passed}}}" * (passed > 1)
            cost += _A_GAP + bool(passed) * _A_COUNT + passed * _A_TOKEN
            yield Piece(cost, " ".join(filter(None, [lead, skip, GAP, last])))

    def several(self, reading: Piece) -> Iterator[Piece]:
        """Those that go on to further values: all in the scope, or all up to some tag."""
        cost, end = reading.cost + _A_LIST, self._scope.cell[-1].span.start
        items = [Piece(own.cost, f"{own.text}{self._rest} {reading.text}") for own in self._own]
        if not self._holder.attribute:
            items.append(Piece(LOOKS * 2, f"> {reading.text}"))
        for item in items:
            yield Piece(cost + item.cost * 2, f"(?: {GAP} {item.text} )++")
            for number, mark in self._marks:
                for step in self._tight(number):
                    text = f"(?: {GAP} {mark.text}{step.text}{item.text} )++"
                    yield Piece(cost + mark.cost * 2 + step.cost + 1, text)
                for stop in self._stops(number, end):
                    total = cost + self._doubt(mark) + stop.cost + item.cost / 4
                    total += _A_TOKEN * min(self._holder.number - number, NEAR) / 2
                    text = f"(?>{GAP} {mark.text}) (?: (?:(?!{stop.text}).)*? {item.text} )++"
                    yield Piece(total, text)

    def _stops(self, number: int, end: int) -> list[Piece]:
        """What ends a list that starts at a landmark, and has its last value at `end`."""
        markup, last = self._markup, self._markup.at(end)
        around = set(markup.ancestors(self._holder.number))
        shared = [n for n in markup.ancestors(last) if n in around][:3]
        stops = [Piece(rank / 2, closing(self._tokens[n])) for rank, n in enumerate(shared)]
        for later in range(last + 1, min(last + NEAR, len(self._tokens))):
            stops += [Piece(each.cost + 1, each.text) for each in self._spellings(later)]
        start = self._tokens[number].end
        return [each for each in sorted(set(stops)) if not markup.count(each.text, start, end)][:3]
