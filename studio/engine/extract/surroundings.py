"""What stands around a value, and whether that is as usual.

These checks are for values that no second witness confirms. They catch a rule that still finds
something where the page has come to mean something else: suggestions under "Popular today" where
"Results" were, a consent form in place of an article, a second price beside the first.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from studio.engine.extract.seams import seams_of
from studio.engine.features import is_amount, shape
from studio.engine.page import (
    RANKED,
    TEXT,
    Element,
    Node,
    NodePlace,
    Page,
    heading_before,
    is_cancelled,
    is_hidden,
    is_inline,
    is_struck,
    kind_of,
    root_of,
    visible_text,
    whole,
)
from studio.engine.rules import Habit, Worry

# A rival price is looked for this many elements up, but not where there are many: that is a list.
_PRICE_LEVELS, _FEW_PRICES = 3, 3
# Blocks that an editor puts into any text, unless the site gives them a class.
_PROSE = frozenset({"p", "br", "hr", "ul", "ol", "li", "blockquote", "pre", "h2", "h3", "h4"})
# Some of the pages that nobody has checked may be just those that should raise a doubt.
_USUAL = 0.6
_CONTROLS = "a, button, label, nav, select, th"
_WORD = re.compile(r"[^\W\d]+")
_CENTS = re.compile(r"[.,]\d\d(?!\d)")
_AMOUNT = "0123456789., "
_QUOTED = 40
_RIVALS = 5


def _heading(place: NodePlace) -> Element | None:
    start = place.raw
    return None if start is None else heading_before(start)


def _words(text: str) -> list[str]:
    return _WORD.findall(text[: 2 * _QUOTED].casefold())


def _spelt(heading: Element | None) -> list[str]:
    return [] if heading is None else [heading.tag, *_words(heading.text)]


def _beginnings(words: list[str]) -> set[str]:
    return {" ".join(words[:size]) for size in range(1, len(words) + 1)}


def _begins(words: list[str], beginning: str) -> bool:
    return f"{' '.join(words)} ".startswith(f"{beginning} ")


def _text_before(first: NodePlace, second: NodePlace) -> str:
    """The last text before the list that two values open, other than a control's or a column's."""
    if (own := first.element) is None or (other := second.element) is None:
        return ""
    shared = {other, *other.ancestors}
    item = next((each for each in (own, *own.ancestors) if each.parent in shared), own)
    return first.page.view((item, "before"), lambda: _text_above(root_of(first.page).find(item)))


def _text_above(item: Node | None) -> str:
    if item is None or any(node.tag == item.tag for node in item.siblings[: item.position]):
        return ""
    for node in reversed(item.lineage()):
        for sibling in reversed(node.siblings[: node.position]):
            last = _last_text(sibling)
            holder = last and last.parent and last.parent.element
            if last and holder and not holder.closest(_CONTROLS):
                return sibling.text if len(sibling.text) < 2 * _QUOTED else last.text
    return ""


def _last_text(node: Node) -> Node | None:
    if node.tag == TEXT:
        return node
    return next(filter(None, map(_last_text, reversed(node.children))), None)


def _company(place: NodePlace) -> tuple[Node, list[tuple[Node, Element]]]:
    """The value's node or the nearest above it that has elements beside it, and those elements."""
    node = place.node
    while node.parent is not None:
        others = [
            (each, each.element)
            for each in node.siblings
            if each.element is not None and each is not node and each.tag != "br"
        ]
        for _, element in others:
            if not is_struck(element):
                return node, others
        node = node.parent
    return node, []


def _kinds_beside(place: NodePlace) -> set[str]:
    return {kind_of(element) for _, element in _company(place)[1] if not is_struck(element)}


def _blocks(place: NodePlace, *, widgets: bool = True) -> dict[str, Element]:
    """By kind, what stands in a text other than its words and their plain formatting."""
    if place.is_bare or (raw := place.node.element) is None:
        return {}
    is_prose = not all(child.is_inline or child.tag == "br" for child in place.node.children)
    inner = (
        each
        for each in raw.iter_elements()
        if (each.parent == raw and is_prose)
        or not is_inline(each.tag)
        or (widgets and _is_widget(each))
    )
    mere = ("", place.lens.read(place.node))  # What holds all of the text only wraps it.
    return {kind_of(e): e for e in inner if not is_hidden(e) and visible_text([e]) not in mere}


def _is_widget(element: Element) -> bool:
    """A badge, an icon or a tip: it has a class of its own, and is no link."""
    return element.tag != "a" and kind_of(element) != element.tag


def _around(place: NodePlace, level: int) -> Element | None:
    """1 is the value's element, 2 that one's parent, and so on."""
    element = place.element
    for _ in range(level - 1):
        if element is not None and type(parent := element.parent) is Element:
            element = parent
    return element


def _is_price(text: str) -> bool:
    """With a known currency, or with cents and some unit."""
    has_cents = is_amount(text) and bool(_CENTS.search(text) and text.strip(_AMOUNT))
    return has_cents or shape(text) == "price"


def _count_prices(text: str, around: Element | None) -> int:
    """By the sign or code of the value's own currency."""
    return 0 if around is None else around.text.count(text.strip(_AMOUNT))


def _kin(place: NodePlace) -> list[Node]:
    """In data: the amounts under keys that hold the value's own, as `salePrice` holds `price`."""
    own = place.node
    word = own.tag.strip(".").casefold()
    return [n for n in own.siblings if word in n.tag.casefold() and is_amount(n.text)]


def usual(
    checked: Sequence[list[NodePlace]], others: Sequence[list[NodePlace]], *, is_list: bool
) -> Habit:
    """From a group's values by page. It holds on all `checked` pages, and on most others."""
    pages = [*checked, *others]
    if not pages:
        return Habit()
    if pages[0][0].node.datum:
        known = [place for places in checked or others for place in places]
        is_amounts = all(is_amount(place.text) for place in known)
        return Habit(prices=(max(len(_kin(place)) for place in known),) * is_amounts)

    def shared(traits: list[set[str]]) -> list[str]:
        counts = Counter(trait for each in traits for trait in each)
        common = (t for t, count in counts.items() if count > 1 and count >= _USUAL * len(pages))
        return sorted(t for t in common if all(t in each for each in traits[: len(checked)]))

    spelt = [_spelt(_heading(places[0])) for places in pages]
    if len(pages) < 3:  # Two pages' own titles may be alike by chance.
        spelt = [words[:1] if words[:1] == ["h1"] else words for words in spelt]
    # A heading whose words vary is data. Only the page's own title is sure to stand above.
    headings = shared([_beginnings(words) - {"h2", "h3", "h4", "h5", "h6"} for words in spelt])
    openings = shared(
        [_beginnings(_words(_text_before(*p[:2]))) for p in pages if is_list and p[1:]]
    )
    company = [_kinds_beside(places[0]) for places in pages if not is_list]
    neighbours = shared(company)
    if len(neighbours) == 1 and not all(neighbours[0] in kinds for kinds in company):
        neighbours = []  # One neighbour that some pages lack is an optional part, such as a badge.
    known = [place for places in checked or others for place in places]
    inside = {kind for place in known for kind in _blocks(place)}
    prices: list[int] = []
    if all(_is_price(place.lens.read(place.node)) for place in known):
        for level in range(1, _PRICE_LEVELS + 1):
            nodes = {_around(place, level): place for place in known}
            most = max(_count_prices(place.text, node) for node, place in nodes.items())
            if len(nodes) < len(known) or most > _FEW_PRICES:
                break
            prices.append(most)
    return Habit(
        heading=max(headings, key=len, default=""),
        opening=max(openings, key=len, default=""),
        company=tuple(neighbours),
        beside=tuple(
            sorted(
                {*shared(company), *(k for kinds in company[: len(checked) or None] for k in kinds)}
            )
        ),
        inside=None if known[0].lens.attribute else tuple(sorted(inside)),
        prices=tuple(prices),
        seams=seams_of(known, is_list=is_list),
    )


def about_place(habit: Habit, place: NodePlace, *, is_list: bool, is_single: bool) -> Worry | None:
    """For a field's first value in a page. A field of several values may gain lesser headings."""
    if habit.heading:
        heading = _heading(place)
        while heading is not None and heading.tag > habit.heading and not (is_list or is_single):
            heading = heading_before(heading)
        if heading is not None and not _begins(_spelt(heading), habit.heading):
            words = visible_text([heading])[:_QUOTED]
            return Worry(
                "heading", f"may be something else: it stands under “{words}”, unlike before"
            )
    return _about_company(habit, place) if habit.company and not is_list else None


def about_absence(habit: Habit, page: Page) -> Worry | None:
    """For an empty list. "No results" still speaks of results, and a robot test does not."""
    words = habit.heading.split()[1:]
    headings = page.document.find_all(RANKED) if words else []
    if not headings or any(words[0] in _words(each.text) for each in headings):
        return None
    text = visible_text([headings[0]])[:_QUOTED]
    return Worry("absent", f"may be missing: the page is headed “{text}”, unlike before")


def about_opening(habit: Habit, first: NodePlace, second: NodePlace) -> Worry | None:
    """For the first two values of a list."""
    words = _words(text := _text_before(first, second))
    if len(words) < 2 or _begins(words, habit.opening):  # One word marks an advert.
        return None
    return Worry("heading", f"may be something else: it follows “{text[:_QUOTED]}”")


def _about_company(habit: Habit, place: NodePlace) -> Worry | None:
    node, others = _company(place)
    gone, allowed = set(habit.company), len(habit.company) // 2
    for _, element in others:
        if len(gone) <= allowed:
            break
        if (kind := kind_of(element)) in gone and not is_struck(element):
            gone.remove(kind)
    if len(gone) > allowed and (others or len(habit.company) > 1):
        return Worry("company", "may be something else: most of what stood beside it is gone")
    for each, element in others:
        is_form = each.tag == "form"
        may_matter = is_form or (habit.prices and each.order < node.order)
        if may_matter and kind_of(element) not in habit.beside and not is_struck(element):
            words = visible_text([element])[:_QUOTED] or "a form" * is_form
            if words:
                return Worry("company", f"may be something else: “{words}” is new beside it")
    return None


def about_section(habit: Habit, heading: Element) -> Worry | None:
    """For a heading among a field's values, such as "Recently viewed" below the results."""
    is_lesser = heading.tag > habit.heading[:2].replace("h1", "h2")
    if not habit.heading or is_lesser or _begins(_spelt(heading), habit.heading):
        return None
    words = visible_text([heading])[:_QUOTED]
    return Worry("section", f"may hold too much: some of its values stand under “{words}”")


def _new_blocks(habit: Habit, place: NodePlace) -> dict[str, Element]:
    known = {*(habit.inside or ()), *place.lens.without}
    known |= _PROSE if known & _PROSE else {"p", "br"}
    found = _blocks(place, widgets=not habit.inside)  # A text with one widget may have others.
    return {kind: block for kind, block in found.items() if kind not in known}


def trimmed(habit: Habit, place: NodePlace) -> list[NodePlace]:
    """The value without the blocks that it never held before, if anything is left of it."""
    lens = place.lens.but(without=(*place.lens.without, *_new_blocks(habit, place)))
    is_whole = place.text == place.lens.read(place.node)
    return [rest] if is_whole and (rest := whole(place.page, place.node, lens)).end else []


def about_value(habit: Habit, place: NodePlace, text: str) -> Worry | None:
    is_known = habit.inside is None or place.is_bare
    for block in () if is_known else _new_blocks(habit, place).values():
        words = visible_text([block])[:_QUOTED]
        return Worry("inside", f"may hold too much: “{words}” is in a new kind of element")
    if not habit.prices:
        return None
    around = _around(place, len(habit.prices))
    count = len(_kin(place)) if around is None else _count_prices(text, around)
    if count > habit.prices[-1] and is_amount(text) and (rivals := rival_prices(habit, place)):
        return Worry(
            "prices", f"may be the wrong one: “{rivals[0].text[:_QUOTED]}” stands beside it"
        )
    return None


def rival_prices(habit: Habit, place: NodePlace) -> list[NodePlace]:
    """The first few of the other prices near a price."""
    if place.node.datum:
        return [whole(place.page, n) for n in _kin(place) if n.text != place.text][:_RIVALS]
    around, sign = _around(place, len(habit.prices)), place.text.strip(_AMOUNT)
    top = None if around is None else root_of(place.page).find(around)
    near = (node for node in top.walk() if node.tag == TEXT) if top else ()
    rivals = (
        whole(place.page, n)
        for n in near
        if sign in n.text and is_amount(n.text) and not is_cancelled(n)
    )
    return list(islice((rival for rival in rivals if not rival.touches(place)), _RIVALS))
