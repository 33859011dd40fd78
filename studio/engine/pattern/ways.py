"""The ways from the start of a page, or of a record, to one of its values.

Each goes to a landmark (a named tag or a caption), from there to the value's own tag, and reads:

    .*? >ISBN:</th><td\\b[^<>]*> (?P<value>.*?) </td          tag by tag
    (?>.*? <div[^<>]*id="facts") (?>.*? <td\\b){2} ...         by counting

A gap that has found its landmark is never tried again, so that a way that fails does so quickly.
"""

import math
from collections.abc import Iterator
from itertools import islice

from studio.engine.pattern.markup import FEW, NEAR, Holder
from studio.engine.pattern.pieces import (
    BARE,
    BESIDE,
    GAP,
    LOOKS,
    NAME,
    OWN,
    STEP,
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

# In tokens: how far back a way looks for a caption.
_FAR = 60
_TAGS_ONLY = r"(?:\s*<[^<>]*>)*?\s*"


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
        near = [*back[:NEAR], *islice(texts, FEW), *islice(around, NEAR)]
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
        return piece.cost + LOOKS * (is_unknown or not is_alone)

    def single(self, reading: Piece) -> Iterator[Piece]:
        yield from self._to(reading)
        for follower in self._followers(reading):
            yield from self._to(follower)

    def _followers(self, reading: Piece) -> Iterator[Piece]:
        """The reading of a whole element, if what comes next is as it is here."""
        last = self._markup.at(self._scope.cell[0].span.end - 1)
        near = range(last + 1, len(self._tokens))[:NEAR]
        end = next((n for n in near if reading.text.endswith(closing(self._tokens[n]))), None)
        for number in range(end + 1, len(self._tokens))[:FEW] if end else ():
            is_text = self._tokens[number].kind == "text"
            for cost, text, sign in self._spellings(number) if is_text or number - 1 == end else ():
                gap, extra = (_TAGS_ONLY, NAME) if is_text else (r"\s*", BARE)
                text = f"(?>{reading.text}) {gap}{text.removeprefix('>')}"
                yield Piece(reading.cost + cost + extra, text, sign)
            if is_text:
                break

    def _to(self, reading: Piece) -> Iterator[Piece]:
        by_words = math.inf
        if reading.sign and self._guide.is_template(reading.sign):
            by_words = self._doubt(Piece(OWN, quote(reading.sign)))
            if not reading.text.startswith("(?>"):
                yield Piece(reading.cost + by_words + LOOKS, f"{GAP} {reading.text}")
        for own in self._own:
            last = f"{own.text}{self._rest} {reading.text}"
            doubt = min(self._doubt(own), by_words + own.cost * BESIDE)
            yield Piece(reading.cost + doubt, f"{GAP} {last}")
            yield from self._counted("", reading.cost + LOOKS, self._scope.start, own, last)
            for number, mark in self._marks:
                cost = reading.cost + self._doubt(mark) + own.cost * BESIDE
                for step in self._tight(number):
                    yield Piece(cost + step.cost, f"{GAP} {mark.text}{step.text}{last}")
                    if self._is_link and mark.sign and not step.text.endswith("]*"):
                        # There is one author here, and there may be two on the next page.
                        lead = mark.text + step.text.removesuffix(r"\s*")
                        yield Piece(cost + step.cost - STEP, f"{GAP} {lead} (?: [^<]*{last} )++")
                lead, start = f"(?>{GAP} {mark.text})", self._tokens[number].end
                yield from self._counted(lead, cost, start, own, last)

    def _tight(self, number: int) -> Iterator[Piece]:
        token, end = self._tokens[number], self._holder.number
        between, rest = self._tokens[number + 1 : end], rest_of(token) if token.tag else ""
        if self._guide.is_sketchy:
            if not token.tag and all(each.kind != "text" for each in between):
                yield Piece(OWN, _TAGS_ONLY)
            return
        if len(between) < NEAR and all(each.kind != "unseen" for each in between):
            steps = (
                self._markup.spacing(n) + plainly(self._tokens[n]) for n in range(number + 1, end)
            )
            text = rest + "".join(steps) + self._markup.spacing(end)
            yield Piece(STEP * (1 + len(between)), text)
        if between and all(each.kind != "text" for each in between):
            yield Piece(NAME - STEP / 2, rest + _TAGS_ONLY)

    def _counted(
        self, lead: str, cost: float, start: int, own: Piece, last: str
    ) -> Iterator[Piece]:
        passed = self._markup.count(own.text, start, self._token.start)
        if passed <= NEAR and (lead or passed):
            skip = f"(?>{GAP} {own.text})" * bool(passed) + f"{{{passed}}}" * (passed > 1)
            cost += LOOKS - STEP + bool(passed) * BARE + passed * STEP
            yield Piece(cost, " ".join(filter(None, [lead, skip, GAP, last])))

    def several(self, reading: Piece) -> Iterator[Piece]:
        """Those that go on to further values: all in the scope, or all up to some tag."""
        cost, end = reading.cost + NAME, self._scope.cell[-1].span.start
        items = [Piece(own.cost, f"{own.text}{self._rest} {reading.text}") for own in self._own]
        if not self._holder.attribute:
            items.append(Piece(LOOKS * 2, f"> {reading.text}"))
        for item in items:
            yield Piece(cost + item.cost * 2, f"(?: {GAP} {item.text} )++")
            for number, mark in self._marks:
                for step in self._tight(number):
                    text = f"(?: {GAP} {mark.text}{step.text}{item.text} )++"
                    yield Piece(cost + mark.cost * 2 + step.cost + NAME, text)
                for stop in self._stops(number, end):
                    total = cost + self._doubt(mark) + stop.cost + item.cost * BESIDE
                    total += STEP * min(self._holder.number - number, NEAR) / 2
                    text = f"(?>{GAP} {mark.text}) (?: (?:(?!{stop.text}).)*? {item.text} )++"
                    yield Piece(total, text)

    def _stops(self, number: int, end: int) -> list[Piece]:
        """What ends a list that starts at a landmark, and has its last value at `end`."""
        markup, last = self._markup, self._markup.at(end)
        around = set(markup.ancestors(self._holder.number))
        shared = [n for n in markup.ancestors(last) if n in around][:FEW]
        stops = [Piece(rank * STEP, closing(self._tokens[n])) for rank, n in enumerate(shared)]
        for later in range(last + 1, min(last + NEAR, len(self._tokens))):
            stops += [Piece(each.cost + NAME, each.text) for each in self._spellings(later)]
        start = self._tokens[number].end
        return [each for each in sorted(set(stops)) if not markup.count(each.text, start, end)][
            :FEW
        ]
