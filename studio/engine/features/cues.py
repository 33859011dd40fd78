"""Cues: what tells a node from its siblings.

In `<li><b>ISBN:</b> 978-3</li>` the `li` has the cue `lead` = "isbn:", and the text has `after` =
"isbn:", `previous` = "b", `shape` = "measure" and `nth` = "0" and "-1".
"""

import re
from collections import Counter
from collections.abc import Callable

from studio.engine.features.grid import header_of
from studio.engine.features.likeness import shape
from studio.engine.page import LINE, TEXT, Node, stem

Values = tuple[str, ...]

CAPTIONS = ("lead", "after", "before", "under", "column")
"""The cues that are text which a reader would take for the value's name."""
POSITIONS = ("nth", "twin")

NAMING_TAGS = frozenset({"th", "dt", "label"})
_LOWEST_RANK = 7
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6", "legend", "caption", "summary"})
_TITLING = NAMING_TAGS | HEADINGS
_LONGEST_CAPTION = 48
_COLON = re.compile(r"：|:(?![\d/])|:(?<!\d:)(?!/)")
_CAPTION_REACH = 4
_LAST_CLAUSE = re.compile(r"[|·•,;] ")
_LETTERS = re.compile(rf"([A-Za-z]{{2}}[A-Za-z ]{{0,{_LONGEST_CAPTION - 2}}}+)(:?)")
_NOISE = re.compile(r"\(s\)|[^\w\s]|s\b")
_NUMBER = re.compile(r"\d(?<![\w-]\d)[\d.,]*")
_LINK_PREFIX = re.compile(r"(?:\w+:)?(?://[^/]*)?[./]*([^\d/?#=]*[/?=]?)([^\d/?#=]*[/?=])?")


def as_caption(text: str) -> str:
    """A short text as a caption, whatever its case, number or plural. A colon stays."""
    if plain := _LETTERS.fullmatch(text):  # Most captions, at a third of the cost.
        return " ".join(f"{plain[1].lower()} ".replace("s ", " ").split()) + plain[2]
    head, *rest = _COLON.split(text[: _LONGEST_CAPTION + 2], maxsplit=1)
    if len(head) > _LONGEST_CAPTION:
        return ""
    words = " ".join(_NOISE.sub("", _NUMBER.sub("0", head.casefold())).split())
    return words + ":" * bool(rest) if words.strip("0 ") else ""


def _caption_of(text: str, is_name: bool) -> Values:
    found = as_caption(text[: _LONGEST_CAPTION + 2])
    return (found + ":" * (is_name and found[-1] != ":"),) if found else ()


def first_text(node: Node) -> Node | None:
    return node if node.tag == TEXT else next((n for n in node.walk() if n.tag == TEXT), None)


def _lead(node: Node) -> Values:
    if (text := first_text(node)) is None:
        return ()
    is_name, holder = False, text
    while holder is not node and holder.parent is not None and holder.parent is not node.parent:
        holder = holder.parent
        is_name = is_name or holder.tag in NAMING_TAGS
    return _caption_of(text.text, is_name)


def short_text(node: Node) -> str:
    """The node's text if it could be a caption. A long one is told cheaply by its first words."""
    if node.element is not None and not node.is_one_text:
        size = 0
        for words in node.element.stripped_strings:
            if (size := size + len(words)) > 2 * _LONGEST_CAPTION:
                return "…" * _LONGEST_CAPTION * 2
    return node.text


def text_before(node: Node) -> Node | None:
    """The nearest earlier sibling that says something."""
    position = node.position
    for sibling in reversed(node.siblings[max(position - _CAPTION_REACH, 0) : position]):
        if sibling.tag != "br" and short_text(sibling).strip(":："):
            return sibling
    return None


def _own_caption(node: Node) -> Values:
    """Its text as a caption, which both the next sibling and the section below it ask for."""
    found: Values | None = (memo := node.memo).get("caption")
    if found is None:
        found = memo["caption"] = _caption_of(short_text(node), node.tag in NAMING_TAGS)
    return found


def _after(node: Node) -> Values:
    if (before := text_before(node)) is None:
        return ()
    text = whole = short_text(before)
    if before.tag == TEXT and text.endswith((":", "：")):
        text = _LAST_CLAUSE.split(text)[-1]
    if _COLON.search(text.rstrip(":： ")):
        return ()
    return _own_caption(before) if text == whole else _caption_of(text, False)


def _before(node: Node) -> Values:
    """The caption that follows a value. One with a colon is the next value's."""
    siblings = node.siblings
    position = (node.children[-1] if node.tag == LINE else node).position + 1
    if position >= len(siblings) or siblings[position].tag == node.tag == "td":
        return ()
    found = _caption_of(short_text(siblings[position]), siblings[position].tag in NAMING_TAGS)
    return () if found and found[0].endswith(":") else found


def _heading(node: Node) -> tuple[int, str] | None:
    """The rank and the caption of a node that heads what follows it. `h1` has the rank 1."""
    inner = node
    while not (inner.tag in _TITLING or inner.is_one_text) and len(inner.children) == 1:
        inner = inner.children[0]
    # The inner text first: that of a wrapper around half of the page is slow to read.
    text = short_text(inner)
    if not (inner.tag in _TITLING or text.endswith((":", "："))):
        return None
    if not (text := text if inner is node else short_text(node)):
        return None
    rank = int(inner.tag[1]) if inner.tag in HEADINGS and inner.tag[0] == "h" else _LOWEST_RANK
    return rank, "".join(
        _own_caption(node) if inner is node else _caption_of(text, inner.tag in NAMING_TAGS)
    )


def _under(node: Node) -> Values:
    """A section lasts through the lesser headings in it. The innermost heading comes first."""
    if node.tag == LINE:
        return cues(node.children[0], "under")
    above: dict[int, str] = {}
    names: Values = ()
    for sibling in node.siblings:
        if own := sibling.content and _heading(sibling):
            rank, name = own
            while above and max(above) >= rank:
                above.popitem()
            above[rank] = name
            names = tuple(filter(None, reversed(above.values())))
        sibling.memo["under"] = () if own else names
    found: Values = node.memo.get("under", ())
    return found


def _column(node: Node) -> Values:
    header = header_of(node)
    return _caption_of(short_text(header), header.tag == "th") if header else ()


def _names(node: Node) -> Values:
    return (node.tag, *(node.tag + mark for mark in node.marks[:2]))


def _neighbour(node: Node, direction: int) -> Values:
    """The adjacent sibling and, if that is a line break, the one beyond it."""
    siblings = node.siblings
    position = node.children[-1].position if node.tag == LINE and direction > 0 else node.position
    prefix = ""
    while 0 <= (position := position + direction) < len(siblings):
        if siblings[position].tag != "br" or prefix == "br br ":
            names = tuple(prefix + name for name in _names(siblings[position]))
            return (*names, "br", prefix.strip()) if prefix else names
        prefix += "br "
    return (f"{prefix}edge", "br", prefix.strip()) if prefix else ("edge",)


def _has(node: Node) -> Values:
    found = {name: None for inner in node.walk(3) for name in _names(inner)}
    return (*found, f"{sum(child.tag != TEXT for child in node.children)} elements")


def _attributes(node: Node) -> Values:
    found = []
    for name in node.element.attrs if node.element is not None else ():
        value = node.attribute(name)
        if name == "class":
            found += [f"class={word}" for word in value.split() if stem(word) != word]
        elif name in ("href", "src"):
            prefix = _LINK_PREFIX.match(value)
            found += [name, *(f"{name}^{''.join(prefix.groups('')[:n])}" for n in (1, 2) if prefix)]
        else:
            found += [name, f"{name}={value}"] if len(value) <= _LONGEST_CAPTION else [name]
    return tuple(dict.fromkeys(found))


def _rank(node: Node, kind: str, key: Callable[[Node], object]) -> Values:
    """Positions from the start and from the end, among the siblings that are the same by `key`."""
    siblings = node.parent.named(node.tag) if node.parent else []
    siblings = siblings if node in siblings else [node]
    sizes, seen = Counter(map(key, siblings)), Counter[object]()
    for sibling in siblings:
        own = key(sibling)
        sibling.memo[kind] = (str(seen[own]), str(seen[own] - sizes[own]))
        seen[own] += 1
    found: Values = node.memo[kind]
    return found


def first_class(node: Node) -> str:
    return next((mark for mark in node.marks if mark[0] == "."), "")


CUES: dict[str, Callable[[Node], Values]] = {
    "mark": lambda node: node.marks or ("",),
    "lead": _lead,
    "after": _after,
    "before": _before,
    "under": _under,
    "column": _column,
    "attribute": _attributes,
    "previous": lambda node: _neighbour(node, -1),
    "next": lambda node: _neighbour(node, 1),
    "has": _has,
    "shape": lambda node: (shape(short_text(node)) if short_text(node).strip("…") else "text",),
    "nth": lambda node: _rank(node, "nth", lambda _: None),
    "twin": lambda node: _rank(node, "twin", first_class),
}


def cues(node: Node, kind: str) -> Values:
    found: Values | None = (memo := node.memo).get(kind)
    if found is None:
        found = memo[kind] = CUES[kind](node)
    return found
