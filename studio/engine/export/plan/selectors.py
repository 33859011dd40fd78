"""A selector as data, so that one and the same can be written in CSS and in XPath.

`div.card > h3` is two parts: `h3` at level 0, and `div` with a test at level 1. Parts on
neighbouring levels are parent and child, and others ancestor and descendant.
"""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple, Self

_PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]*")

NAME, CLASS, CAPTION, BUILD, POSITION = 1.0, 1.2, 1.5, 3.5, 5.0
"""What a test costs, by what it goes by: the likelier to fail on other pages, the more."""
WEAK = 1.5
"""Added for a weaker form: a negation, a class that is about looks, an ancestor with no name."""
STEP = 0.25
"""Added for each part of a selector, and for each level between an element and a test."""

Language = Literal["css", "soup", "xpath"]
"""`soup` is Beautiful Soup's CSS, which in a script can also ask what text an element has."""


class Test(NamedTuple):
    css: str
    """Empty, with no `sibling`, if only XPath can say it."""
    xpath: str
    cost: float
    sibling: str = ""
    """CSS that goes before the tag, such as `dt + `."""

    def dearer(self, cost: float) -> Self:
        return self._replace(cost=self.cost + cost)

    @property
    def reads_text(self) -> bool:
        return "contains(., " in self.xpath or "normalize-space(.)" in self.xpath

    def is_in(self, language: Language) -> bool:
        if language == "xpath":
            return True
        return bool(self.css or self.sibling) and (language == "soup" or not self.reads_text)

    @property
    def is_position(self) -> bool:
        return self.css.startswith((":nth-", ":first-", ":last-"))


class Part(NamedTuple):
    level: int
    tag: str
    tests: tuple[Test, ...] = ()

    @property
    def css(self) -> str:
        own = "".join(
            sorted((test.css for test in self.tests), key=lambda css: css[:1] not in "#.")
        )
        tag = self.tag if is_plain(self.tag) else "" if own else "*"
        tag = "" if own[:1] == "#" else tag
        return "".join(test.sibling for test in self.tests) + tag + own

    @property
    def xpath(self) -> str:
        """A position counts among all siblings of the tag, so it comes first."""
        tests = sorted(self.tests, key=lambda test: not test.is_position)
        return (self.tag if is_plain(self.tag) else "*") + "".join(f"[{t.xpath}]" for t in tests)


@dataclass(frozen=True)
class Selector:
    parts: tuple[Part, ...]
    """Outermost first. With none, it is the row itself."""
    in_row: bool = False
    is_rooted: bool = False
    """Whether the first part is a child of the row."""
    dropped: float = 0
    """The cost of the parts that were left off it for another parser's sake. They are no saving."""

    def adding(self, part: Part) -> Self | None:
        """None if the two cannot be written as one."""
        own = next((each for each in self.parts if each.level == part.level), part)
        tests = tuple(dict.fromkeys(own.tests + part.tests))
        twice = max(sum(bool(t.sibling) for t in tests), sum(t.is_position for t in tests)) > 1
        if own.tag != part.tag or twice:
            return None
        parts = {each.level: each for each in (*self.parts, own._replace(tests=tests))}
        return replace(self, parts=tuple(sorted(parts.values(), reverse=True)))

    @property
    def tests(self) -> list[Test]:
        return [test for part in self.parts for test in part.tests]

    @property
    def cost(self) -> float:
        own = sum(STEP if part.tests or not part.level else WEAK for part in self.parts)
        return own + NAME * self.is_rooted + self.dropped + sum(test.cost for test in self.tests)

    @property
    def reads_text(self) -> bool:
        return any(test.reads_text for test in self.tests)

    def _joined(self, language: str, to_child: str, to_descendant: str) -> str:
        are_children = [self.is_rooted, *(a.level == b.level + 1 for a, b in pairwise(self.parts))]
        steps = zip(are_children, self.parts, strict=False)
        return "".join((to_child if c else to_descendant) + getattr(p, language) for c, p in steps)

    @cached_property
    def css(self) -> str:
        return (":scope" * self.is_rooted + self._joined("css", " > ", " ")).strip()

    @cached_property
    def xpath(self) -> str:
        return "." * self.in_row + self._joined("xpath", "/", "//")


def is_plain(name: str) -> bool:
    """Whether a tag or an attribute can be written as it is, unlike `fb:like`."""
    return _PLAIN_NAME.fullmatch(name) is not None


def css_string(text: str) -> str:
    escaped = re.sub(r"['\\]", r"\\\g<0>", text)
    return "'" + "".join(c if c.isprintable() else f"\\{ord(c):x} " for c in escaped) + "'"


def xpath_string(text: str) -> str:
    """XPath has no escapes."""
    if "'" not in text or '"' not in text:
        return f'"{text}"' if "'" in text else f"'{text}'"
    return "concat('" + "', \"'\", '".join(text.split("'")) + "')"


def attribute_test(name: str, operator: str = "", value: str = "", cost: float = NAME) -> Test:
    """`operator` is "=", "^=" or "*=", or empty for any value."""
    if not operator:
        return Test(f"[{name}]", f"@{name}", cost)
    function = {"^=": "starts-with", "*=": "contains"}.get(operator)
    quoted = xpath_string(value)
    xpath = f"{function}(@{name}, {quoted})" if function else f"@{name}={quoted}"
    return Test(f"[{name}{operator}{value if is_plain(value) else css_string(value)}]", xpath, cost)


def negated(test: Test) -> Test:
    css = test.sibling + (test.css or "*" * bool(test.sibling))
    return Test(css and f":not({css})", f"not({test.xpath})", test.cost + WEAK)
