"""Stretches of a page's source."""

from typing import Literal, NamedTuple, Protocol

from studio.engine.page.document import Page

Height = Literal["level", "raised", "footnote"]


class Span(NamedTuple):
    """A stretch of `Page.source`, in code points."""

    start: int
    end: int


class Place(Protocol):
    """Where a value stands. Its span is worked out on request, as most callers never ask."""

    @property
    def page(self) -> Page: ...

    def span(self) -> Span: ...

    def parts(self) -> list[tuple[str, Height]]:
        """Its text, cut where an element starts or ends."""


class Nowhere(NamedTuple):
    """The place of a value that the page does not hold."""

    page: Page

    def span(self) -> Span:
        return Span(0, 0)

    def parts(self) -> list[tuple[str, Height]]:
        return []
