"""From one value that was pointed at to the route that it most likely stands for.

The nodes on the way to it are divided into roles, as learning divides them. A value can have
several: a cell is both "the third cell" and "one of the cells".
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from studio.engine.features import CAPTIONS, are_alike, evenly, shape
from studio.engine.induce.building import Plan
from studio.engine.induce.cutting import Example, propose_cuts
from studio.engine.induce.occurrences import Occurrence
from studio.engine.induce.roles import divide
from studio.engine.induce.sample import Sample
from studio.engine.page import (
    FORMATTING,
    LINE,
    SEPARATORS,
    TEXT,
    Node,
    NodePlace,
    Reading,
    comparable,
)
from studio.engine.rules import Path, Route, Step, repeats_of

_PATHS, _COMPARED, _RECORD_SIZE = 24, 200, 8
# What speaks for a route, beside the share of pages on which it has a value.
_LIKE, _CAPTIONED, _LISTED, _BY_POSITION, _CELLS, _BARE = 1.0, 0.6, 0.4, 0.15, 1.0, 0.1
_ANOTHER, _CUT_COST = 0.5, 0.05


class Role(NamedTuple):
    path: Path
    nodes: list[Node]


def generalise(sample: Sample, spot: NodePlace, others: Sequence[NodePlace]) -> Route | None:
    """`others` are further values of the field. A route that gives them too is likelier."""
    holders = sample.holders(spot)
    holders = [each for each in holders if each.is_whole] or holders
    known: dict[Node | None, list[Role]] = {None: [Role((), sample.roots)]}
    plans = [
        (Plan(role.path, reading, role.nodes), _CUT_COST * cost)
        for holder in holders
        for role in _roles(holder.node, sample.tags_of(holder.node), known)
        for reading, cost in _readings(holder, role, spot, others)
    ]
    if not plans:
        return None
    best, _ = max(plans, key=lambda each: _merit(sample, each[0], spot, others) - each[1])
    return sample.route(best)


def _roles(node: Node, tags: tuple[str, ...], known: dict[Node | None, list[Role]]) -> list[Role]:
    above: Node | None = None
    for each, tag in zip(node.lineage(), tags, strict=True):
        if each not in known:
            below = (role for outer in known[above] for role in _below(outer, each, tag))
            known[each] = list(islice(below, _PATHS))
        above = each
    return known[node]


def _below(outer: Role, node: Node, tag: str) -> Iterator[Role]:
    steps = _data_steps(node, tag) if node.datum else _steps(outer, node)
    for step in dict.fromkeys(steps):
        found = [child for parent in outer.nodes for child in step.select(parent)]
        yield Role((*outer.path, step.but(repeats=repeats_of(found))), found)


def _data_steps(node: Node, tag: str) -> Iterator[Step]:
    """A block goes by its name or type. Of an array, all items are meant, or one."""
    yield (step := Step(tag, "".join(node.marks[:1]) if tag[0] == "#" else ""))
    alike = step.select(node.parent or node)
    if len(alike) > 1 and node in alike:
        yield step.but(index=alike.index(node))


def _steps(outer: Role, node: Node) -> Iterator[Step]:
    """Those that take the node. What looks like a caption may be data: a title can have a colon."""
    parent = node.parent or node
    for step in divide(node.tag, outer.nodes, offer_both=True):
        if node not in step.select(parent):
            continue
        loose = step.but(conditions=tuple(c for c in step.conditions if c.cue not in CAPTIONS))
        siblings = loose.select(parent)
        if loose == step or node not in siblings:
            yield step
        elif all(step.select(each) == loose.select(each) for each in outer.nodes):
            yield step if _is_captioned([step]) and not _is_captioned(outer.path[-2:]) else loose
        elif step.mark and len(siblings) > 1 and all(map(_is_item, siblings)):
            yield step if _is_captioned([step]) else loose
        else:
            yield step
            if len(siblings) == 1 or (node.has_more_than(_RECORD_SIZE) and are_alike(siblings)):
                yield loose


def _is_item(node: Node) -> bool:
    """Whether it is a lone text in a line, as a tag or a link of a list is."""
    return node.is_inline and sum(inner.tag == TEXT for inner in node.walk()) == 1


def _is_captioned(steps: Sequence[Step]) -> bool:
    return any(c.is_caption and c.value.endswith(":") for step in steps for c in step.conditions)


def _scopes(role: Role) -> list[Node]:
    """The innermost records around a role's nodes."""
    levels = [level for level, step in enumerate(role.path) if step.repeats]
    if not levels:
        return []
    scopes = role.nodes
    for _ in role.path[levels[-1] + 1 :]:
        scopes = list(dict.fromkeys(node.parent for node in scopes if node.parent is not None))
    return scopes


def _readings(
    holder: Occurrence, role: Role, spot: NodePlace, others: Sequence[NodePlace]
) -> list[tuple[Reading, float]]:
    whole = Reading(holder.lens)
    if holder.is_whole:
        return [(whole.but(trim=holder.text != spot.text), 0.0)]
    texts = {whole.lens.read(node) for node in evenly(role.nodes, _COMPARED)}
    values = [comparable(each.text) for each in (spot, *others)]
    cuts = propose_cuts(
        [Example(holder.text, spot.text.strip(SEPARATORS), values)],
        lambda delimiter: sum(delimiter in text for text in texts) >= min(2, len(texts)),
    )
    return [(whole.but(cut=cut), cost) for cut, cost in cuts]


def _is_lining(role: Role) -> bool:
    """Whether it is a bare span or emphasis that fills its parent. Editors add those at will."""
    last, nodes = role.path[-1], evenly(role.nodes, _COMPARED)
    is_bare = (last.tag == "span" or last.tag in FORMATTING) and not last.is_named
    return is_bare and all(len(node.siblings) == 1 for node in nodes)


def _merit(sample: Sample, planned: Plan, spot: NodePlace, others: Sequence[NodePlace]) -> float:
    role, reading = Role(planned.steps, planned.nodes), planned.reading
    nodes = evenly(role.nodes, _COMPARED)
    parts = {node: [text for text, _ in reading.parts(node)] for node in nodes}
    texts = [text for some in parts.values() for text in some]
    shapes = Counter(map(shape, texts))
    merit = len({node.page for node in nodes if parts[node]}) / len(sample.roots)
    merit += _LIKE * shapes[shape(spot.text)] / (len(texts) or 1)
    path, records = role.path, _scopes(role)
    filled = 1.0
    if records:
        first, lists = records[0], {record.parent for record in records}
        like = sum(n.marks == first.marks for each in lists if each for n in each.named(first.tag))
        filled = min(1, len(records) / (like or 1)) * sum(map(bool, parts.values())) / len(parts)
        merit += _LISTED * filled
    merit += _CAPTIONED * filled * any(c.is_caption for step in path[-3:] for c in step.conditions)
    merit -= _BY_POSITION * sum(step.is_positional for step in path)
    merit -= _CELLS * any(step.repeats and step.tag in ("td", "th") for step in path)
    merit -= _BARE * (path[-1].tag in (TEXT, LINE))
    merit -= _BARE * _is_lining(role)
    if shape(spot.text) == "url" and spot.node.datum and records:
        merit -= _LISTED * 2  # An array of addresses is mostly one image in several sizes.
    for other in others:
        near = (node for node in role.nodes if node.page == other.node.page)
        merit += _ANOTHER * any(
            other.is_same(NodePlace(other.page, node, reading.lens, at, at + len(text)))
            for node in near
            for text, at in reading.parts(node)
        )
    return merit
