"""What stands around a value, and whether that is as usual.

These checks are for values that no second witness confirms. They catch a rule that still finds
something where the page has come to mean something else: suggestions under "Popular today" where
"Results" were, a consent form in place of an article, a second price beside the first.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from studio.engine.features import as_caption, shape
from studio.engine.page import (
    STRUCK_OUT,
    TEXT,
    Axis,
    Element,
    NodePlace,
    RawNode,
    collapse,
    is_cancelled,
    is_hidden,
    is_inline,
    kind_of,
    root_of,
    visible_text,
    whole,
)
from studio.engine.rules import Habit, Worry

_HEADINGS: Any = ["h1", "h2", "h3", "h4", "h5", "h6"]
# A rival price is looked for this many elements up, but not where there are many: that is a list.
_PRICE_LEVELS, _FEW_PRICES = 3, 3
# Blocks that an editor puts into any text, unless the site gives them a class.
_PROSE = frozenset({"p", "br", "hr", "ul", "ol", "li", "blockquote", "pre", "h2", "h3", "h4"})
# Some of the pages that nobody has checked may be just those that should raise a doubt.
_USUAL = 0.6
# New words before a list matter once they have this many spaces. Fewer are a button or a count.
_SENTENCE = 2
_AMOUNT = "0123456789., "
_QUOTED = 40


def _heading(place: NodePlace) -> Element | None:
    start = place.node.element or next(iter(place.node.content), None)
    return None if start is None else _heading_before(start)


def _heading_before(node: RawNode) -> Element | None:
    return node.find(_HEADINGS, axis=Axis.PRECEDING)


def _spelt(heading: Element | None) -> str:
    return "" if heading is None else f"{heading.tag} {as_caption(collapse(heading.text))}"


def _words_before(place: NodePlace) -> str:
    """The last words before the list that a value opens. Nothing, if it is further down."""
    lineage = place.node.lineage()
    items = (
        n for n, node in enumerate(lineage) if node.parent and len(node.parent.named(node.tag)) > 2
    )
    top = max((n for n in items if lineage[n].has_more_than(2)), default=0)
    if any(node.tag == lineage[top].tag for node in lineage[top].siblings[: lineage[top].position]):
        return ""
    for node in reversed(lineage[: top + 1]):
        for sibling in reversed(node.siblings[: node.position]):
            if sibling.text:
                return next((n.text for n in reversed([*sibling.walk()]) if n.text), sibling.text)
    return ""


def _company(place: NodePlace) -> set[str]:
    """The kinds of element beside the value, or beside the nearest thing around it that has any."""
    for node in reversed(place.node.lineage()):
        beside = (n.element for n in node.siblings if n is not node and n.element is not None)
        if kinds := {kind_of(each) for each in beside if not each.matches(STRUCK_OUT)} - {"br"}:
            return kinds
    return set()


def _blocks(place: NodePlace) -> dict[str, Element]:
    element = place.node.element
    inner = () if element is None or place.lens.attribute else element.children
    blocks = (
        e for e in inner if isinstance(e, Element) and not is_inline(e.tag) and not is_hidden(e)
    )
    return {kind_of(e): e for e in blocks if e.tag not in ("script", "style") and e.text.strip()}


def _around(place: NodePlace, level: int) -> Element | None:
    """1 is the value's element, 2 that one's parent, and so on."""
    element = place.element
    for _ in range(level - 1):
        element = (
            element.parent
            if element is not None and isinstance(element.parent, Element)
            else element
        )
    return element


def _count_prices(text: str, around: Element | None) -> int:
    """By the sign or code of the value's own currency."""
    return 0 if around is None else around.text.count(text.strip(_AMOUNT))


def usual(
    checked: Sequence[list[NodePlace]], others: Sequence[list[NodePlace]], *, is_list: bool
) -> Habit:
    """From a group's values by page. It holds on all `checked` pages, and on most others."""
    pages = [*checked, *others]
    if not pages or pages[0][0].node.datum:
        return Habit()

    def shared(traits: list[set[str]]) -> list[str]:
        counts = Counter(trait for each in traits for trait in each)
        common = (t for t, count in counts.items() if count > 1 and count >= _USUAL * len(pages))
        return sorted(t for t in common if all(t in each for each in traits[: len(checked)]))

    spelt = [_spelt(_heading(places[0])) for places in pages]
    if len(pages) < 3:  # Two pages' own titles may be alike by chance.
        spelt = ["h1" if each.startswith("h1") else each for each in spelt]
    # A heading whose words vary is data. Only the page's own title is sure to stand above.
    headings = shared(
        [{each, each.partition(" ")[0]} - {"h2", "h3", "h4", "h5", "h6"} for each in spelt]
    )
    known = [place for places in checked or others for place in places]
    inside = {kind for place in known for kind in _blocks(place)}
    prices: list[int] = []
    if all(shape(place.lens.read(place.node)) == "price" for place in known):
        for level in range(1, _PRICE_LEVELS + 1):
            nodes = {_around(place, level): place for place in known}
            most = max(_count_prices(place.text, node) for node, place in nodes.items())
            if len(nodes) < len(known) or most > _FEW_PRICES:
                break
            prices.append(most)
    return Habit(
        heading=max(headings, key=len, default=""),
        opening="".join(shared([{as_caption(_words_before(p[0]))} for p in pages if is_list])),
        company=tuple(shared([_company(places[0]) for places in pages if not is_list])),
        inside=tuple(sorted(inside)) if inside else None,
        prices=tuple(prices),
    )


def about_place(habit: Habit, place: NodePlace, *, is_list: bool, is_single: bool) -> Worry | None:
    """For a field's first value in a page. A field of several values may gain lesser headings."""
    if habit.heading:
        heading = _heading(place)
        while heading is not None and heading.tag > habit.heading and not (is_list or is_single):
            heading = _heading_before(heading)
        if heading is not None and habit.heading not in (
            spelt := _spelt(heading),
            spelt.partition(" ")[0],
        ):
            words = visible_text([heading])[:_QUOTED]
            return Worry(
                "heading", f"may be something else: it stands under “{words}”, unlike before"
            )
    if habit.opening:
        words = _words_before(place)
        if as_caption(words) != habit.opening and words.count(" ") >= _SENTENCE:
            return Worry("heading", f"may be something else: it follows “{words[:_QUOTED]}”")
    if habit.company and not is_list:
        company = _company(place)
        is_replaced = len(habit.company) > 1 or bool(company)
        if is_replaced and len(company.intersection(habit.company)) * 2 < len(habit.company):
            return Worry("company", "may be something else: most of what stood beside it is gone")
    return None


def _new_blocks(habit: Habit, place: NodePlace) -> dict[str, Element]:
    if habit.inside is None:
        return {}
    known = {*habit.inside, *_PROSE, *place.lens.without}
    return {kind: block for kind, block in _blocks(place).items() if kind not in known}


def trimmed(habit: Habit, place: NodePlace) -> list[NodePlace]:
    """The value without the blocks that it never held before, if anything is left of it."""
    lens = place.lens.but(without=(*place.lens.without, *_new_blocks(habit, place)))
    is_whole = place.text == place.lens.read(place.node)
    return [rest] if is_whole and (rest := whole(place.page, place.node, lens)).end else []


def about_value(habit: Habit, place: NodePlace, text: str) -> Worry | None:
    for block in _new_blocks(habit, place).values():
        words = visible_text([block])[:_QUOTED]
        return Worry("inside", f"may hold too much: “{words}” is in a new kind of block")
    is_crowded = (
        habit.prices and _count_prices(text, _around(place, len(habit.prices))) > habit.prices[-1]
    )
    if is_crowded and shape(text) == "price" and (rivals := rival_prices(habit, place)):
        return Worry(
            "prices", f"may be the wrong one: “{rivals[0].text[:_QUOTED]}” stands beside it"
        )
    return None


def rival_prices(habit: Habit, place: NodePlace) -> list[NodePlace]:
    """The other prices near a price."""
    around, sign = _around(place, len(habit.prices)), place.text.strip(_AMOUNT)
    top = None if around is None else root_of(place.page).find(around)
    near = (node for node in top.walk() if node.tag == TEXT) if top else ()
    rivals = (whole(place.page, n) for n in near if sign in n.text and not is_cancelled(n))
    return [rival for rival in rivals if not rival.touches(place)]
