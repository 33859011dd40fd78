"""What a pattern is fitted to: where an extractor's values stand in the source of some pages."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple, Self

from studio.engine.page import NodePlace, Page, Span
from studio.engine.pattern.markup import Holder, Markup
from studio.engine.records import Extraction, Value


class Sighting(NamedTuple):
    """One of the extractor's values in the source."""

    text: str
    span: Span
    group: str
    element: str
    """The tag of the element whose whole text the extractor reads. Else empty."""


Cells = dict[str, list[Sighting]]


class Scope(NamedTuple):
    """A page or a record, with the values that one field has in it."""

    markup: Markup
    start: int
    end: int
    cell: Sequence[Sighting] = ()
    others: frozenset[str] = frozenset()
    """The field's values that another way is to give."""

    @property
    def holders(self) -> list[Holder]:
        """Those of its first value."""
        return self.markup.holders(self.cell[0].span, self.cell[0].element)

    def only(self, groups: Collection[str]) -> Self:
        own = [seen for seen in self.cell if seen.group in groups]
        others = {seen.text for seen in self.cell} - {seen.text for seen in own}
        return self._replace(cell=own, others=frozenset(others))

    def is_given_by(self, texts: Sequence[str]) -> bool:
        own = dict.fromkeys(text for text in texts if text not in self.others)
        return list(own) == list(dict.fromkeys(seen.text for seen in self.cell))


class Sample(NamedTuple):
    markup: Markup
    rows: list[Cells]
    """Without the cells that a pattern cannot read."""

    @property
    def scope(self) -> Scope:
        return Scope(self.markup, 0, len(self.markup.source))


def sample(page: Page, extraction: Extraction) -> Sample:
    markup = page.view(Markup, lambda: Markup(page.source))
    rows = [
        {name: [_sighting(markup, each) for each in cell] for name, cell in row.items()}
        for row in extraction.rows
    ]
    return Sample(
        markup,
        [
            {name: cell for name, cell in row.items() if markup.holders(cell[0].span)}
            for row in rows
        ],
    )


def is_in_data(value: Value) -> bool:
    return isinstance(value.place, NodePlace) and value.place.node.datum is not None


def _sighting(markup: Markup, value: Value) -> Sighting:
    """Where the value stands, or else the same text in a place that a pattern can read."""
    place, span = value.place, value.span
    if is_in_data(value):
        shown = re.finditer(rf"""[>"]\s*({_as_in_source(value.text)})\s*[<"]""", markup.source)
        span = next(filter(markup.holders, (Span(*each.span(1)) for each in shown)), span)
    elif value.raw and (kept := re.compile(_as_in_source(value.text)).search(markup.source, *span)):
        span = Span(*kept.span())
    element = place.node.element if isinstance(place, NodePlace) else None
    return Sighting(value.text, span, value.group, "" if element is None else element.tag)


def _as_in_source(text: str) -> str:
    spelt = {" ": r"\s++"}
    return "".join(
        c if c.isascii() and c.isalnum() else rf"(?:&#?\w+;|{spelt.get(c) or re.escape(c)})"
        for c in text
    )
