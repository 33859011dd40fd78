"""Whether a list is all there: does anything that the walk passed by look like a record?"""

from collections.abc import Callable, Set
from itertools import takewhile

from studio.engine.features import HEADINGS, list_signatures
from studio.engine.page import (
    LINE,
    RANKED,
    TEXT,
    Element,
    Node,
    Page,
    aside_word,
    has_word,
    heading_before,
    inner_markup,
    is_hidden,
    is_out_of_sight,
    is_too_deep,
    root_of,
)
from studio.engine.rules.routes import Branch
from studio.engine.rules.template import Worry

SKIPPED, REFUSED, ASTRAY = "skipped", "refused", "astray"
"""Kinds of worry. What looks like a record beside the others is skipped if it is marked or wrapped
otherwise, and refused if it fails a condition. Elsewhere in the page it is astray."""
_TOO_DEEP = Worry("depth", "may be incomplete: the page nests its elements over 512 deep")
_HIDDEN = Worry("hidden", "may hold too much: some of the records are hidden in the page")
_OTHER_LIST = Worry(
    "list", "may be missing: the page has a list that is built unlike the template's"
)
_ONE_MORE = Worry(
    SKIPPED, "may be incomplete: the page's data has a record that is built otherwise"
)
_QUOTED = 60
_HEADER_ROWS = 2
_PROSE = (TEXT, "p", "div", "ol", "ul", "blockquote")

IsRecord = Callable[[Branch, Node], bool]


def why_empty(trunk: Branch, page: Page, known_lists: Set[int], is_record: IsRecord) -> list[Worry]:
    """Reasons not to believe that a page of a list has no records."""
    root = root_of(page)
    if is_too_deep(page.document):
        return [_TOO_DEEP]
    if list_signatures(root) - known_lists:
        return [_OTHER_LIST]
    if not all(
        _has_array(branch, root)
        for branch in trunk.walk()
        if branch.step.repeats and branch.step.is_data
    ):
        return [Worry("list", "may be missing: the page's data lacks its list, or cannot be read")]
    nodes = [n for top in (root, *inner_markup(page)) for n in top.walk()]
    is_moved = any(
        sum(is_record(branch, n) for n in nodes if n.element is not None) > 1
        for branch in trunk.walk()
        if branch.step.repeats and len(branch.titles) > 1
    )
    reason = "may be missing: the page has records, but not where the template has them"
    return [Worry("list", reason)] * is_moved


def why_short(
    branch: Branch,
    root: Node,
    taken: list[Node],
    known: Set[Node],
    fruitful: Set[Node],
    is_record: IsRecord,
) -> list[Worry]:
    """Signs that a list stops early. `known` are the items that any of the lists took."""
    step = branch.step
    if step.tag in (TEXT, LINE):
        return []
    if step.is_data:
        wrapped = (n for item in taken if item not in fruitful for n in item.children)
        return [_ONE_MORE] * any(n.children and is_record(branch, n) for n in wrapped)
    headers = table_headers(taken)
    near = [
        node
        for parent in {node.parent: None for node in taken if node.parent}
        if len(parent.children) != len(taken)
        for child in parent.children
        if child not in known
        for node in (child, *_unwrapped(child, step.tag).named(step.tag))
        if (node.tag == step.tag or _may_stand_in(node, branch, taken[0]))
        and squeezed(node.element) not in headers
    ]
    far = step.lookalikes(root, len(taken)) if len(branch.titles) > 1 else []
    if far:  # What holds another list's items is that list's.
        holders = {each for node in known for each in node.lineage()}
        far = [node for node in far if node not in holders]
    worries = [_TOO_DEEP] * is_too_deep(taken[-1].element, below=False)
    hidden = {node.element is not None and is_out_of_sight(node.element) for node in taken}
    worries += [_HIDDEN] * (len(hidden) > 1)
    near += _continuation(taken) if len(branch.titles) == 1 else []
    parents = {node.parent for node in taken}
    refused = {
        n: None
        for n in near
        if n.parent in parents and n.tag == step.tag and (not step.mark or n.has_mark(step.mark))
    }
    skipped = [node for node in near if node not in refused]
    for kind, nodes in ((SKIPPED, skipped), (REFUSED, list(refused)), (ASTRAY, far)):
        others = (n for n in nodes if n not in known and is_record(branch, n))
        if node := next(others, None):
            text, unit = node.text[:_QUOTED], "record" if len(branch.titles) > 1 else "value"
            worries.append(Worry(kind, f"may be incomplete: “{text}” looks like one more {unit}"))
    return worries


def _may_stand_in(node: Node, branch: Branch, first: Node) -> bool:
    """Whether a sibling with another tag could be an item.

    That is an `article` among `div`s or, after paragraphs, more prose with no class of its own.
    """
    if not branch.targets:
        return node.element is not None and len(branch.titles) > 1
    is_prose = node.tag in _PROSE and not first.is_inline and node.marks in ((), first.marks)
    return is_prose and node.order > first.order and has_word(node.text)


def headings_among(items: list[Node], page: Page) -> list[Element]:
    """Those that stand between the items of a list, and in none of them."""
    elements = [item.element for item in items if item.element is not None]
    if len(elements) < 2 or not _has_gaps(items):
        return []
    first, last = heading_before(elements[0]), heading_before(elements[-1])
    every = page.document.find_all(RANKED) if first != last else []
    if last not in every:
        return []
    between = every[every.index(first) + 1 if first in every else 0 : every.index(last) + 1]
    own = set(elements)
    return [heading for heading in between if own.isdisjoint((heading, *heading.ancestors))]


def _has_gaps(items: list[Node]) -> bool:
    first, last = items[0], items[-1]
    return first.parent is not last.parent or last.position - first.position >= len(items)


def why_barren(taken: list[Node], fruitful: set[Node]) -> list[Worry]:
    """An item that shows a text but gives no value, beside others that do, is built otherwise."""
    if fruitful.issuperset(taken):
        return []
    lists = {item.parent for item in taken if item in fruitful}
    for item in taken:
        if item in fruitful or item.parent not in lists or (element := item.element) is None:
            continue
        is_aside = is_hidden(element) or aside_word(element.attr("class"))
        if any(map(str.isalnum, item.text)) and not is_aside:
            reason = f"may be incomplete: “{item.text[:_QUOTED]}” in the list gave no value"
            return [Worry("barren", reason)]
    return []


def _has_array(branch: Branch, root: Node) -> bool:
    """Whether the data has the list's key, if only with nothing in it."""
    nodes = [root]
    for step in branch.above:
        nodes = [child for node in nodes for child in step.select(node)]
    values = [node.datum.value for node in nodes if node.datum]
    return any(
        value == [] or (isinstance(value, dict) and branch.step.tag[1:] in value)
        for value in values
    )


def _unwrapped(node: Node, tag: str) -> Node:
    while len(inner := node.children) == 1 and inner[0].tag != tag:
        node = inner[0]
    return node


def table_headers(rows: list[Node]) -> dict[str, Element]:
    """A table's first rows by their texts. Long tables repeat them, and they are no records."""
    first = rows[0].element if rows and rows[0].tag == "tr" else None
    table = None if first is None else first.closest("table")
    top = [] if table is None else table.find_all("tr", limit=_HEADER_ROWS)
    return {squeezed(row): row for row in reversed(top)}


def squeezed(element: Element | None) -> str:
    return "" if element is None else "".join(filter(str.isalnum, element.text))


def _continuation(items: list[Node]) -> list[Node]:
    """Nodes like the items in what follows them or their list, up to a heading that ends both."""
    last = items[-1]
    box = last.parent if last.tag == "li" and last.parent else last
    above = [node.tag for node in box.siblings[: box.position] if node.tag in HEADINGS]
    above = [tag for tag in above if tag != "h1"] or above  # The page's title heads no section.
    rest = box.siblings[box.position + 1 :]
    section = takewhile(lambda n: n.tag not in HEADINGS or n.tag > min(above, default="h0"), rest)
    boxes = (node for node in section if not node.marks or node.marks == box.marks or above)
    return [
        n for node in boxes for n in node.walk(3) if n.tag == last.tag and n.marks == last.marks
    ]
