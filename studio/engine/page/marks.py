"""An element's marks: the names that a site gives it, without what changes between builds.

`<b class="Price_now__3xK9a css-1q2w3e" itemprop="price">` has the marks `itemprop=price` and
`.Price_now`.
"""

import re

from studio.engine.page.document import Element

_NAMING = frozenset(
    {"itemprop", "property", "name", "data-testid", "data-test", "data-qa", "data-label"}
)
_HASH = re.compile(
    r"(?=.{5})(?![A-Za-z]+\d{1,2}$)(?=.*\d)(?=.*[A-Za-z]).*"  # 3xK9a, but not column2
    r"|(?=.{5,8}$)(?!.*[a-z]{4})(?![A-Z]+$)(?![A-Z]?[a-z]+[A-Z][a-z]+$).+[A-Z].*"  # bdVaJa
)
_TOOLS = "(?:css|sc|jsx|svelte|astro|emotion)-"
_GENERATED = re.compile(_TOOLS + r"\w{5,}$")
# Most names, such as `col-md-6`, plainly have nothing to lose. This tells so in one short match.
_PLAIN = re.compile(rf"(?!{_TOOLS})[A-Z]?[a-z]++(?>[-_]++(?:[a-z]++\d?\d?|\d\d?))*+")
_VARYING = re.compile(r"[\dA-Z]")  # No hash or serial number is without one of these.
_PIECES = re.compile(r"([-_]+)")
_SERIAL = re.compile(r"\d{3,}")
_DIGITS = re.compile(r"\d+")
_LONGEST = 120
_ASIDE_WORDS = (
    *("ad", "ads", "advert", "advertisement", "sponsored", "promoted", "related", "newsletter"),
    *("heading", "header", "total", "totals", "subtotal", "subtotals"),
)
# With the test for a word's start after the word, a search skips to the letters that can begin one.
_ASIDE = re.compile("|".join(f"{word}(?<![a-z]{word})(?![a-z])" for word in _ASIDE_WORDS))


def stem(name: str) -> str:
    """A name without its hashes and serial numbers. Empty if nothing else is left."""
    if len(name) > _LONGEST:
        return ""
    if _PLAIN.fullmatch(name):
        return name
    if _GENERATED.match(name):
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
    """As `mark in marks_of(element)`, but most elements are told without taking any stem."""
    if mark[0] == ".":
        name, classes = mark[1:], element.attr("class") or ""
        if name not in classes and not _VARYING.search(classes):
            return False
        names = classes.split()
        return name in names or name in [stem(own) for own in names if len(own) > len(name)]
    key, _, name = ("id", "", mark[1:]) if mark[0] == "#" else mark.partition("=")
    own = element.attr(key) or ""
    return own == name or (len(own) > len(name) and mark in marks_of(element))


def _id_marks(name: str) -> tuple[str, ...]:
    return (f"#{kept}",) if (kept := stem(_DIGITS.sub("", name))) else ()


def _class_marks(classes: str) -> tuple[str, ...]:
    return tuple({f".{kept}": None for name in classes.split() if (kept := stem(name))})


def aside_word(classes: str | None) -> str:
    """The word by which these classes call an element an advert, a heading or a total, if any."""
    return found[0] if classes and (found := _ASIDE.search(classes.lower())) else ""


def kind_of(element: Element) -> str:
    """Its tag with its first class, as in `aside.advert`."""
    for name in (element.attr("class") or "").split():
        if kept := stem(name):
            return f"{element.tag}.{kept}"
    return element.tag
