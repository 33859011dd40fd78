"""Seeded changes of design. Each makes the same change on every page of a set.

An edit is planned from the extractor's rows on all pages, and returns the function that applies it
to one page's tree, given that page's rows. It returns None if the set offers nothing to change.
"""

import random
from itertools import combinations
from zlib import crc32

from studio.engine import Page
from studio.engine.page import Element, Text
from studio.engine.page.text import collapse, is_inline, text_pieces

_TABLE = ("table", "thead", "tbody", "tfoot", "tr", "th", "td", "caption")
# The parser would move a wrapper away from these.
_UNWRAPPABLE = {"html", "head", "body", "li", "dt", "dd", "option", *_TABLE[1:]}
_OFFERS = ("Free delivery over $25.00", "Sale ends March 3, 2031", "Join 12,000 happy readers")


def _anchor(value):
    node = value.place.node
    return next(iter(node.content), None) if node.element is None else node.element


def _around(node):
    """The node and the elements around it, below `body`. Nothing for a node in the head."""
    if node is None:
        return []
    chain = [node, *(each for each in node.ancestors if isinstance(each, Element))]
    tags = [getattr(each, "tag", "") for each in chain]
    return chain[: tags.index("body")] if "body" in tags else []


def _values(rows):
    """Those that stand in markup: no edit changes a page's data."""
    values = ((name, value) for row in rows for name, cell in row.items() for value in cell)
    return [(name, value) for name, value in values if _anchor(value) is not None]


def _fields(pages):
    """The fields that every page shows in its body."""
    shown = [{n for n, value in _values(rows) if _around(_anchor(value))} for rows in pages if rows]
    return sorted(set.intersection(*shown))


def _blocks(rows, field):
    """For each row, the largest nodes that hold the field's values and no other field's or row's.

    With the value, a block takes its caption and its classes along.
    """
    owners = {}
    for row in rows:
        for name, value in _values([row]):
            for node in _around(_anchor(value)):
                owners.setdefault(node, set()).add((name, _anchor(row[name][0])))
    blocks = []
    for row in rows:
        own = [
            [node for node in _around(_anchor(value))[:4] if len(owners[node]) == 1]
            for value in row.get(field, ())
        ]
        blocks.append(list(dict.fromkeys(chain[-1] for chain in own if chain)))
    return blocks


def _rewrite(value, old, new):
    """Put another text in a value's place, and leave the markup."""
    node, attribute = value.place.node, value.place.lens.attribute
    if attribute:
        node.element.attrs[attribute] = node.attribute(attribute).replace(old, new)
        return
    texts = [piece for piece in text_pieces(node.content) if piece is not None]
    if holder := next((text for text in texts if old in collapse(text.data)), None):
        holder.data = f" {collapse(holder.data).replace(old, new, 1)} "
        return
    whole = node.text.replace(old, new, 1)
    for text in texts:
        text.data, whole = whole, ""


def classes_renamed(rng, pages):
    salt, kept, with_ids = rng.random(), rng.choice((0, 0, 0.5)), rng.random() < 0.3

    def renamed(name):
        own = random.Random(f"{salt}{name}")
        if own.random() < kept:
            return name
        return "-".join("".join(own.choices("bcdfgklmnprstaeiou", k=4)) for _ in range(2))

    def apply(document, rows):
        for name in ("class", "id")[: 1 + with_ids]:
            for element in document.select(f"[{name}]"):
                element.attrs[name] = " ".join(map(renamed, (element.attr(name) or "").split()))

    return apply


def wrapper_added(rng, pages):
    field, height = rng.choice(_fields(pages)), rng.choice((0, 1, 2, -1))

    def apply(document, rows):
        chains = (_around(_anchor(value)) for name, value in _values(rows) if name == field)
        chains = (
            [node for node in chain if isinstance(node, Element) and node.tag not in _UNWRAPPABLE]
            for chain in chains
        )
        for node in dict.fromkeys(chain[min(height, len(chain) - 1)] for chain in chains if chain):
            is_in_line = is_inline(node.tag) or node.parent.tag == "p"
            node.wrap(Element("span" if is_in_line else "div", {"class": "holder"}))

    return apply


def fields_swapped(rng, pages):
    """Two fields change places, each with its caption and classes. Like elements are preferred."""
    rows = next(filter(None, pages))
    first = {name: blocks for name in _fields(pages) if len(blocks := _blocks(rows, name)[0]) == 1}
    tags = {name: getattr(blocks[0], "tag", "") for name, blocks in first.items()}
    pairs = list(combinations(tags, 2))
    if not (pairs := [(a, b) for a, b in pairs if tags[a] == tags[b]] or pairs):
        return None
    pair = rng.choice(pairs)

    def apply(document, rows):
        both = zip(*(_blocks(rows, name) for name in pair), strict=True)
        for one, other in dict.fromkeys((a[0], b[0]) for a, b in both if a and b):
            one.insert_before(marker := Text(""))
            other.replace_with(one)
            marker.replace_with(other)

    return apply


def values_swapped(rng, pages):
    """Two fields' texts change places, and captions and classes stay where they were."""
    rows = [row for some in pages for row in some]
    single = [
        name
        for name in _fields(pages)
        if all(
            len(row.get(name, ())) == 1 and not row[name][0].place.lens.attribute for row in rows
        )
        and len({_anchor(row[name][0]) for row in rows}) == len(rows)
    ]
    pairs = [
        (a, b)
        for a, b in combinations(single, 2)
        if _anchor(rows[0][a][0]) != _anchor(rows[0][b][0])
    ]
    if not pairs:
        return None
    a, b = rng.choice(pairs)

    def apply(document, rows):
        for one, other in ((row[a][0], row[b][0]) for row in rows):
            _rewrite(one, one.text, other.text)
            _rewrite(other, other.text, one.text)

    return apply


def field_removed(rng, pages):
    field = rng.choice(_fields(pages))

    def apply(document, rows):
        blocks = dict.fromkeys(block for some in _blocks(rows, field) for block in some)
        for name, value in _values(rows):
            if name == field:
                _rewrite(value, value.text, "")
        for block in blocks:
            block.extract()

    apply.removed = field
    return apply


def table_to_divs(rng, pages):
    def apply(document, rows):
        for element in list(document.iter_elements(_TABLE)):
            element.add_class(f"grid-{element.tag}")
            element.tag = "div"

    return apply


def banner_added(rng, pages):
    """At the top of the page, or before one of the elements around a field, and with its tag."""
    field, height = rng.choice(_fields(pages)), rng.choice((1, 2, 3, -1))

    def apply(document, rows):
        chain = next((_around(_anchor(v)) for name, v in _values(rows) if name == field), [])
        chain = [
            node for node in chain if getattr(node, "tag", "") not in ("", "td", "th", "tbody")
        ]
        if chain:
            node = chain[min(height, len(chain) - 1)]
            offer = _OFFERS[crc32(document.text.encode()) % len(_OFFERS)]
            inner = {"table": "<tr><td>{}</td></tr>", "tr": "<td>{}</td>", "ul": "<li>{}</li>"}
            banner = Element(node.tag, {"class": "offer"})
            banner.set_inner_html(inner.get(node.tag, "{}").format(f'<a href="/sale">{offer}</a>'))
            node.insert_before(banner)

    return apply


def redesign(rng, pages):
    """A wrapper, a banner, divs for tables and new class names, all at once."""
    edits = (wrapper_added, banner_added, table_to_divs, classes_renamed)
    steps = [edit(rng, pages) for edit in edits]

    def apply(document, rows):
        for step in steps:
            step(document, rows)

    return apply


EDITS = (
    classes_renamed,
    wrapper_added,
    fields_swapped,
    values_swapped,
    field_removed,
    table_to_divs,
    banner_added,
    redesign,
)


def edited(edit, seed, extractor, examples):
    """The changed pages and the field that they lack, or None if the edit changes nothing."""
    pages = [Page(example.raw, example.name) for example in examples]
    rows = [extractor.extract(page).rows for page in pages]
    before = [page.document.serialize() for page in pages]
    apply = edit(random.Random(seed), rows) if any(rows) and _fields(rows) else None
    for page, own in zip(pages, rows, strict=True) if apply else ():
        apply(page.document, own)
    after = [page.document.serialize() for page in pages]
    if after == before:
        return None
    names = (page.name for page in pages)
    changed = [Page(s.encode(), n, encoding="utf-8") for s, n in zip(after, names, strict=True)]
    return changed, getattr(apply, "removed", None)
