"""From the nodes that a search chose to a route that will hold on other pages.

The search keeps only the tests that the annotations need. Here each step also gets the mark that
its nodes share, a value's caption is made a condition, and steps that can be are made anchors.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from studio.engine.features import are_alike, as_caption, cues, evenly
from studio.engine.induce.family import Family
from studio.engine.page import Node, Reading
from studio.engine.rules import Condition, Path, Step

# A caption further than this many levels above a value is a heading of much else too.
_CAPTION_REACH = 3
# So are the first words of a node with more than this many in it.
_CAPTIONED_SIZE = 60


class Plan(NamedTuple):
    """A route before its steps are compared with the pages."""

    steps: Path
    reading: Reading
    nodes: list[Node]
    """Those that it reads."""


def plan(
    family: Family,
    tests: Sequence[tuple[int, Condition]],
    reading: Reading,
    sure: list[Node],
    others: list[Node],
) -> Plan:
    """`sure` are nodes known to be right, and `others` are the rest that pass the tests."""
    lineages = [node.lineage() for node in sure]
    open_lineages = [node.lineage() for node in others]
    steps = []
    for level, first in enumerate(lineages[0]):
        conditions = [condition for at, condition in tests if at == level]
        required = next(
            (c for c in conditions if c.cue == "mark" and c.value and not c.negated), None
        )
        known = list(dict.fromkeys(lineage[level] for lineage in lineages))
        if required:
            conditions.remove(required)
            mark = required.value
        elif first.tag[0] == "." or (reading.lens.attribute == "class" and first is sure[0]):
            mark = ""  # Its key says what a node of data is, and a class that is read is no mark.
        else:
            mark = _shared_mark(known, list(dict.fromkeys(each[level] for each in open_lineages)))
        if mark and not required:  # A test that the mark makes needless can only fail later.
            marked = family.test(level, "mark", mark).members
            conditions = [
                c for c in conditions if c.is_caption or marked & ~family.passing(level, c)
            ]
        open_lineages = [each for each in open_lineages if not mark or mark in each[level].marks]
        steps.append(Step(family.tags[level], mark, tuple(conditions)))
    if not any(step.is_named or step.is_data for step in steps[-_CAPTION_REACH:]):
        _add_caption(steps, reading, lineages)
    kept = {*sure, *(lineage[-1] for lineage in open_lineages)}
    return Plan(tuple(steps), reading, [node for node in family.nodes if node in kept])


def _shared_mark(known: list[Node], others: list[Node]) -> str:
    """A mark of all known nodes, if those of the others that lack it play another role."""
    shared = [mark for mark in known[0].marks if all(mark in node.marks for node in known)]
    if not shared:
        return ""
    is_list = any(a.parent is b.parent for a, b in pairwise(known))
    siblings = Counter(
        mark
        for parent in evenly(list(dict.fromkeys(node.parent for node in known)), 20)
        for node in (parent.named(known[0].tag) if parent else ())
        for mark in node.marks
    )
    # An id that one page shows may be made from its content, as `h2#lemon-cake` is.
    is_one_page = len({node.page for node in known + others}) == 1
    mark = min(
        shared,
        key=lambda m: (
            sum(m not in node.marks for node in others),
            siblings[m],
            is_one_page and m[0] == "#",
        ),
    )
    lacking = [node for node in others if mark not in node.marks]
    if not lacking:
        return mark
    if is_list:
        return "" if any(are_alike(known, [node]) for node in evenly(lacking, 20)) else mark
    marked = [node for node in known + others if mark in node.marks]
    pages = {node.page for node in marked}
    rivals = {node.marks for node in lacking if node.page in pages}
    # A node takes the marked one's place only among the same neighbours: not so in an error page.
    usual = set.intersection(*map(_neighbours, marked)) if len(pages) > 1 else set()
    return "" if any(n.marks not in rivals and usual <= _neighbours(n) for n in lacking) else mark


def _neighbours(node: Node) -> set[str]:
    return {each.tag for each in node.siblings}


def _add_caption(steps: list[Step], reading: Reading, lineages: list[list[Node]]) -> None:
    value = lineages[0][-1]
    own = as_caption(reading.lens.read(value)) if reading.cut is None else ""
    for level in reversed(range(max(len(steps) - _CAPTION_REACH, 0), len(steps))):
        if lineages[0][level].has_more_than(_CAPTIONED_SIZE):
            return
        for cue in ("after", "lead", "column"):
            for name in cues(lineages[0][level], cue):
                is_shared = all(name in cues(lineage[level], cue) for lineage in lineages)
                if name.endswith(":") and name.rstrip(":") != own.rstrip(":") and is_shared:
                    conditions = (*steps[level].conditions, Condition(cue, name))
                    steps[level] = steps[level].but(conditions=conditions)
                    return


def recurring(planned: Plan) -> list[Plan]:
    """The plan for records that stand inside one another, if its own do."""
    units = repeating(planned.nodes)
    lineages = [node.lineage() for node in evenly(planned.nodes, 50)]
    kinds = [(step.tag, step.mark) for step in planned.steps[:-1]]
    for level, step in enumerate(planned.steps[:-1]):
        # The nodes may be of replies. What leads from a comment to its reply is then left out.
        last = max(n for n, kind in enumerate(kinds) if kind == kinds[level])
        records = [each[level] for each in lineages if each[level] in units or each[last] in units]
        if step.mark and not step.is_positional and any(map(step.search, records)):
            steps = (*planned.steps[:level], step.but(recurs=True), *planned.steps[last + 1 :])
            return [planned._replace(steps=steps)]
    return []


def repeating(nodes: list[Node]) -> set[Node]:
    """Those of the nodes and their ancestors that have a sibling among them."""
    found: set[Node] = set()
    while nodes:
        for a, b in pairwise(nodes):
            if a.parent is b.parent:
                found |= {a, b}
        parents = dict.fromkeys(node.parent for node in nodes)
        nodes = [node for node in parents if node is not None and node.parent is not None]
    return found
