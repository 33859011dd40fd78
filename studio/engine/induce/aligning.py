"""The `nested` learner: Trinity's hypothesis, that what pages share is template, level by level.

It starts with the pages' roots as one role. The children of a role's nodes are divided into further
roles, and each text and attribute of a role becomes a group. So

    <li><b>Emma</b> £4</li><li><b>Kim</b> £7</li>   gives   (<li><b>{A}</b>{B}</li>)+
"""

from collections.abc import Iterator, Sequence
from statistics import mean

from studio.engine.errors import LearningError
from studio.engine.features import Fingerprint, evenly
from studio.engine.induce.parts import shared_cuts
from studio.engine.induce.roles import divide
from studio.engine.limits import Deadline
from studio.engine.page import (
    LINE,
    MAX_DEPTH,
    STATE,
    TEXT,
    Node,
    Page,
    Reading,
    extras_of,
    lenses_on,
    root_of,
)
from studio.engine.papers import Options
from studio.engine.rules import (
    Group,
    NestedTemplate,
    Path,
    Route,
    Step,
    anchored,
    describe_values,
    generated_names,
    observed,
    repeats_of,
)

# A part with more nodes than this is left out if it never changes, or if one page of many has it.
# Its values can still be labelled: that adds groups.
_CONSTANT_SIZE, _RARE_SIZE, _MANY_PAGES = 4, 40, 4
# An element with blocks inside is offered as one value if it has no more texts than this.
_TEXTS_IN_A_VALUE = 4
# Scripts' data is vast and mostly noise. It gets groups if the pages show fewer values than this.
_FEW_GROUPS = 8


def learn_nested(pages: Sequence[Page], options: Options, deadline: Deadline) -> NestedTemplate:
    roots = [root_of(page) for page in pages]
    aligner = _Aligner(pages, deadline)
    aligner.visit((), roots, roots, offer_both=True)
    routes = aligner.routes
    if sum(group.varies for group in routes) < _FEW_GROUPS:
        aligner.enter((), roots, roots, [STATE], offer_both=False)
    if len(pages) == 1 and not any(group.varies for group in routes):
        raise LearningError(
            "There is one page only, and no list in it, so nothing tells template from data. "
            "Add a second page of the same kind."
        )
    if not any(group.varies for group in routes):
        raise LearningError(
            "The pages show identical content, so nothing tells template from data. "
            "Add a page of the same kind with other content."
        )
    nearest_first = dict(sorted(routes.items(), key=lambda item: _remoteness(item[1])))
    return frame(pages).with_routes(nearest_first).knowing_lists(roots, always=True)


def frame(pages: Sequence[Page]) -> NestedTemplate:
    """A template that has no groups yet."""
    return NestedTemplate(2, "nested", tuple(page.sha256 for page in pages), Fingerprint(), ())


def _remoteness(route: Route) -> int:
    """How far a value is from what a reader sees. The nearest are the first columns."""
    is_unseen = route.source != "page" or bool(route.reading.lens.attribute)
    return 2 * is_unseen + (route.reading.cut is not None)


class _Aligner:
    def __init__(self, pages: Sequence[Page], deadline: Deadline) -> None:
        self.routes: dict[Group, Route] = {}
        self._page_count = len(pages)
        self._extras: dict[Node | None, list[str]] = {}
        for extra in (extra for page in pages for extra in extras_of(page) if extra.tag != STATE):
            self._extras.setdefault(extra.parent, []).append(extra.tag)
        self._deadline = deadline
        self._names = generated_names()
        self._seen: set[tuple[Node, ...]] = set()

    def visit(self, path: Path, nodes: list[Node], scopes: list[Node], *, offer_both: bool) -> None:
        self._deadline.check()
        for reading in _readings(nodes) if path else ():
            self._add(path, nodes, reading)
        if len(path) < MAX_DEPTH:
            tags = [] if all(map(_is_plain, nodes)) else _tags(nodes)
            tags += dict.fromkeys(tag for node in nodes for tag in self._extras.get(node, ()))
            self.enter(path, nodes, scopes, tags, offer_both=offer_both)

    def enter(
        self,
        path: Path,
        nodes: list[Node],
        scopes: list[Node],
        tags: list[str],
        *,
        offer_both: bool,
    ) -> None:
        roles = [
            self._role(step, nodes, scopes)
            for tag in tags
            for step in divide(tag, nodes, offer_both=offer_both)
        ]
        roles = [role for role in roles if role[1]]
        overlapping = sum(len(found) for _, found in roles) - len({n for _, f in roles for n in f})
        for step, found in sorted(roles, key=lambda role: mean(n.position for n in role[1][:20])):
            if tuple(found) not in self._seen and not self._is_left_out(found):
                self._seen.add(tuple(found))
                inner_scopes = found if step.repeats else scopes
                is_free = offer_both and not (overlapping and step.index is not None)
                self.visit((*path, step), found, inner_scopes, offer_both=is_free)

    def _role(self, step: Step, parents: list[Node], scopes: list[Node]) -> tuple[Step, list[Node]]:
        step, nodes = observed(step, parents)
        step = step.but(repeats=repeats_of(nodes))
        if not nodes or self._is_left_out(nodes):
            return step, []
        return anchored(step, nodes, scopes)

    def _is_left_out(self, nodes: list[Node]) -> bool:
        first = nodes[0]
        if first.element is None or self._page_count == 1:
            return False
        if len(nodes) == 1:
            return self._page_count >= _MANY_PAGES and first.has_more_than(_RARE_SIZE)
        return (
            first.page != nodes[-1].page
            and all(n.element is not None and n.element.equals(first.element) for n in nodes[1:])
            and first.has_more_than(_CONSTANT_SIZE)
        )

    def _add(self, path: Path, nodes: list[Node], reading: Reading) -> None:
        values = [(node.page, text) for node in nodes for text, _ in reading.parts(node)]
        if not values:
            return
        group, constant = describe_values(next(self._names), values, self._page_count)
        self.routes[group] = Route(path, reading, constant)
        is_prose = reading.lens.attribute in ("", "content") and not nodes[0].datum
        if group.varies and is_prose and reading.cut is None and not _has_parts(nodes):
            for cut in shared_cuts([text for _, text in values]):
                self._add(path, nodes, reading.but(cut=cut))


def _is_plain(node: Node) -> bool:
    return node.tag == LINE or all(child.tag == TEXT for child in node.children)


def _has_parts(nodes: list[Node]) -> bool:
    """Whether elements inside already part the text."""
    return sum(len(node.children) > 1 for node in nodes) * 2 > len(nodes)


def _tags(nodes: list[Node]) -> list[str]:
    tags = dict.fromkeys(child.tag for node in nodes for child in node.children)
    tags.pop("br", None)
    has_mixed_lines = TEXT in tags and any(
        len(node.named(LINE)) > 1 and any(len(line.children) > 1 for line in node.named(LINE))
        for node in evenly(nodes, 20)
    )
    return [*tags, *[LINE] * has_mixed_lines]


def _readings(nodes: list[Node]) -> Iterator[Reading]:
    if nodes[0].datum:
        yield from [Reading()] * any(map(_is_plain, nodes))
    elif _is_one_value(evenly(nodes, 30)):
        yield Reading()
    names = (name for node in nodes if node.element is not None for name in node.element.attrs)
    lenses = (
        next(lenses_on(nodes[0].tag, name), None)
        for name in dict.fromkeys(names)
        if name != "class"
    )
    yield from (Reading(lens) for lens in dict.fromkeys(lenses) if lens)


def _is_one_value(nodes: list[Node]) -> bool:
    """Whether the nodes' whole text could be a value that no role further down gives."""
    if all(map(_is_plain, nodes)):
        return True
    if len({tuple(child.tag for child in node.children) for node in nodes} - {()}) == 1:
        only = next(node for node in nodes if node.children)
        if len(only.children) == 1:
            return False
    return sum(map(_is_short, nodes)) * 4 >= len(nodes) * 3


def _is_short(node: Node) -> bool:
    texts, is_prose = 0, True
    for inner in node.walk():
        texts += inner.tag == TEXT
        is_prose = is_prose and (inner.is_inline or inner.tag in ("br", "p"))
        if texts > _TEXTS_IN_A_VALUE and not is_prose:
            return False
    return True
