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
from studio.engine.page import LINE, MAX_DEPTH, TEXT, Node, Page, Reading, holds_value, root_of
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


def learn_nested(pages: Sequence[Page], options: Options, deadline: Deadline) -> NestedTemplate:
    roots = [root_of(page, number) for number, page in enumerate(pages)]
    aligner = _Aligner(len(pages), deadline)
    aligner.visit((), roots, roots, offer_both=True)
    routes = aligner.routes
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
    return NestedTemplate("nested", tuple(page.sha256 for page in pages), Fingerprint(), ())


def _remoteness(route: Route) -> int:
    """How far a value is from what a reader sees. The nearest are the first columns."""
    in_head = len(route.path) > 1 and route.path[1].tag == "head"
    return 2 * (in_head or bool(route.reading.attribute)) + (route.reading.cut is not None)


class _Aligner:
    def __init__(self, page_count: int, deadline: Deadline) -> None:
        self.routes: dict[Group, Route] = {}
        self._page_count = page_count
        self._deadline = deadline
        self._names = generated_names()
        self._seen: set[tuple[Node, ...]] = set()

    def visit(self, path: Path, nodes: list[Node], scopes: list[Node], *, offer_both: bool) -> None:
        self._deadline.check()
        for reading in _readings(nodes) if path else ():
            self._add(path, nodes, reading)
        if len(path) >= MAX_DEPTH or all(map(_is_plain, nodes)):
            return
        roles = [
            self._role(step, nodes, scopes)
            for tag in _tags(nodes)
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
        is_prose = reading.attribute == "content" or not reading.attribute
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
        len(node.lines) > 1 and any(len(line.children) > 1 for line in node.lines)
        for node in evenly(nodes, 20)
    )
    return [*tags, *[LINE] * has_mixed_lines]


def _readings(nodes: list[Node]) -> Iterator[Reading]:
    if _is_one_value(evenly(nodes, 30)):
        yield Reading()
    names = (name for node in nodes if node.element is not None for name in node.element.attrs)
    yield from (Reading(name) for name in dict.fromkeys(names) if holds_value(name))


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
