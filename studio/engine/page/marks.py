"""An element's marks: the names that a site gives it, without what changes between builds.

`<b class="Price_now__3xK9a css-1q2w3e" itemprop="price">` has the marks `itemprop=price` and
`.Price_now`.
"""

import re
from functools import lru_cache

from studio.engine.page.document import Element

_NAMING = frozenset(
    {"itemprop", "property", "name", "data-testid", "data-test", "data-qa", "data-label"}
)
_HASH = re.compile(
    r"(?=.{5})(?![A-Za-z]+\d{1,2}$)(?=.*\d)(?=.*[A-Za-z]).*"  # 3xK9a, but not column2
    r"|(?=.{5,8}$)(?!.*[a-z]{4})(?![A-Z]+$)(?![A-Z]?[a-z]+[A-Z][a-z]+$).+[A-Z].*"  # bdVaJa
)
_GENERATED = re.compile(r"(?:css|sc|jsx|svelte|astro|emotion)-\w{5,}$")
_PIECES = re.compile(r"([-_]+)")
_SERIAL = re.compile(r"\d{3,}")
_DIGITS = re.compile(r"\d+")
_LONGEST = 120
_ASIDE = re.compile(
    r"(?<![a-z])(?:ads?|advert(?:isement)?|sponsored|promoted|heading|header|(?:sub)?totals?)(?![a-z])",
    re.IGNORECASE,
)


@lru_cache(8192)
def stem(name: str) -> str:
    """A name without its hashes and serial numbers. Empty if nothing else is left."""
    if len(name) > _LONGEST or _GENERATED.match(name):
        return ""
    pieces = ["" if _HASH.fullmatch(piece) else piece for piece in _PIECES.split(name)]
    kept = _SERIAL.sub("", "".join(pieces)).strip("-_")
    return kept if kept == name or len(kept) > 2 else ""


def marks_of(element: Element) -> tuple[str, ...]:
    """The most telling first."""
    named: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    for name in element.attrs:
        if name == "class":
            classes = _class_marks(element.attr(name) or "")
        elif name == "id":
            named += _id_marks(element.attr(name) or "")
        elif name in _NAMING and (kept := stem(element.attr(name) or "")):
            named = (f"{name}={kept}", *named)
    return named + classes


def has_mark(element: Element, mark: str) -> bool:
    if mark[0] == ".":
        return (classes := element.attr("class")) is not None and mark in _class_marks(classes)
    if mark[0] == "#":
        return (name := element.attr("id")) is not None and mark in _id_marks(name)
    return mark in marks_of(element)


@lru_cache(8192)
def _id_marks(name: str) -> tuple[str, ...]:
    return (f"#{kept}",) if (kept := stem(_DIGITS.sub("", name))) else ()


@lru_cache(8192)
def _class_marks(classes: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(f".{kept}" for name in classes.split() if (kept := stem(name))))


@lru_cache(1024)
def aside_word(classes: str | None) -> str:
    """The word by which these classes call an element an advert, a heading or a total, if any."""
    return found[0] if classes and (found := _ASIDE.search(classes)) else ""


def kind_of(element: Element) -> str:
    """Its tag with its first class, as in `aside.advert`."""
    marks = _class_marks(element.attr("class") or "")
    return element.tag + marks[0] if marks else element.tag
