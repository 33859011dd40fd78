"""A reading: which part of what a lens reads is the value.

`Cut(before="by ", after=" |")` reads "ann" from "12 points by ann | hide".
"""

import re
from collections.abc import Callable
from functools import cached_property
from typing import Literal

from studio.engine.errors import ExtractorError
from studio.engine.page.lenses import VISIBLE, Lens
from studio.engine.page.nodes import Node
from studio.engine.page.text import SEPARATORS
from studio.engine.stored import Stored

Form = Literal["", "number", "price"]
Rewrite = Callable[[str], str]
Part = tuple[str, int]
"""A value, and where it starts in the text that it was read from."""

_NUMBER = r"(?<![\d])(?<!\d[.,])(?>\d+(?:[.,]\d+)*)"
FORMS: dict[Form, str] = {
    "number": _NUMBER,
    "price": rf"(?:[$£€¥₹] ?{_NUMBER}|{_NUMBER} ?[$£€¥₹元円])",
}
LAST = -1
_MOST_PASSED = 20
_LONGEST_DELIMITER = 200


def has_word(text: str) -> bool:
    return any(map(str.isalpha, text))


def _times(pattern: str, count: int) -> str:
    return pattern * count if count < 2 else f"{pattern}{{{count}}}"


class Cut(Stored, frozen=True, dict=True):
    before: str = ""
    """The text that the value follows. Empty for the start."""
    after: str = ""
    skip: int = 0
    """How many times `before` (with a form: a whole match) is passed first, or `LAST`."""
    reach: int = 0
    """How many times `after` occurs within the value, or `LAST`."""
    form: Form = ""
    nearest: bool = False
    """Find `after` first, and go back to the nearest `before`."""
    lenient: bool = False
    """Whether the text's edge stands in for a missing delimiter."""
    separators: tuple[str, ...] = ()
    """What parts the values, if the stretch is a list."""

    def __post_init__(self) -> None:
        texts = (self.before, self.after, *self.separators)
        if not (
            all(LAST <= count <= _MOST_PASSED for count in (self.skip, self.reach))
            and all(len(text) <= _LONGEST_DELIMITER for text in texts)
            and all(self.separators)
            and (self.before or not self.nearest)
        ):
            raise ExtractorError("A cut of the template is out of range.")

    @property
    def is_keyed(self) -> bool:
        """Whether a word of the template names the part."""
        return has_word(self.before + self.after)

    def pattern(self, capture: Rewrite, quote: Rewrite, any_: str = ".") -> str:
        """To match at the start of a text. `capture` wraps the value's own pattern."""
        before, after = quote(self.before), quote(self.after)
        lazy, greedy = f"{any_}*?", f"{any_}*"
        if self.form:
            form = FORMS[self.form]
            if self.skip == LAST:
                return f"{greedy}{before}{capture(form)}{after}"
            passed = _times(f"(?>{lazy}{before}{form}{after})", self.skip)
            return f"{passed}{lazy}{before}{capture(form)}{after}"
        if self.nearest:
            value = capture(f"(?:(?!{before}){any_})*?")
            return f"(?:{lazy}{before})??{value}{after or f'(?!{any_})'}"
        head = _times(f"(?>{lazy}{before})", self.skip + 1) or f"(?>{greedy}{before})"
        head = "" if not before else f"(?>{head}|)" if self.lenient else head
        if not after:
            return head + capture(greedy)
        body = greedy if self.reach == LAST else _times(f"(?>{lazy}{after})", self.reach) + lazy
        if self.lenient:
            return head + capture(f"{body}(?={after})|{greedy}")
        return head + capture(body) + after

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile(self.pattern(lambda body: f"({body})", re.escape))

    @cached_property
    def _items(self) -> re.Pattern[str]:
        longest_first = sorted(self.separators, key=len, reverse=True)
        return re.compile(f"(.*?)(?:{'|'.join(map(re.escape, longest_first))}|$)")

    def parts(self, text: str) -> list[Part]:
        if (found := self._compiled.match(text)) is None:
            return []
        items = self._items.finditer(text, *found.span(1)) if self.separators else [found]
        return [(item[1], item.start(1)) for item in items]


class Reading(Stored, frozen=True):
    lens: Lens = VISIBLE
    cut: Cut | None = None
    trim: bool = False
    """Whether to drop the colons, bars and commas around the value."""
    distinct: bool = False
    """Whether a value that the page shows again comes out once."""

    def parts(self, node: Node) -> list[Part]:
        return self.parts_of(self.lens.read(node))

    def parts_of(self, text: str) -> list[Part]:
        if self.cut is None and not self.trim:
            return [(text, 0)] if text else []
        padding = SEPARATORS if self.trim else " "
        # The value runs to the end of its class: `star-3` may be `star-3-5 big` on other pages.
        if self.cut and self.lens.attribute == "class":
            is_open = not self.cut.after[:1].strip()
            return [
                ((text[start:] if is_open else part).split()[0], start)
                for part, start in self.cut.parts(text)
                if part.strip()
            ]
        return [
            (value, start + len(part) - len(part.lstrip(padding)))
            for part, start in (self.cut.parts(text) if self.cut else [(text, 0)])
            if (value := part.strip(padding))
        ]
