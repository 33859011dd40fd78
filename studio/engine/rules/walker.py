"""The walk: down the paths of the labelled groups, and nowhere else.

It tolerates two kinds of change. A part that has moved is found again by its anchor. A part that
was always there and has lost its mark is taken for an unknown sibling. Either way its values carry
a worry, unless a mark or a caption on the way confirms them. It never falls back on position.
"""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from studio.engine.features import is_amount, shape
from studio.engine.limits import Deadline
from studio.engine.page import (
    LINE,
    LINKED,
    STRUCK,
    TEXT,
    Node,
    NodePlace,
    Page,
    aside_word,
    is_cancelled,
    is_inline,
    page_order,
    whole,
)
from studio.engine.rules.completeness import (
    squeezed,
    table_headers,
)
from studio.engine.rules.passages import Passage
from studio.engine.rules.routes import Branch, Target
from studio.engine.rules.steps import Step
from studio.engine.rules.template import Captured, Group, Match, Worry

# What is left of a value's certainty when it was found by position, and after each guess.
_BY_POSITION, _GUESSED = 0.95, 0.75
_QUOTED = 60


GUESS, MOVED, _ASIDE = "guess", "moved", "aside"
"""Kinds of worry."""
_SHIFTED = Worry("shifted", "may be wrong: it goes by position, and its neighbours have changed")

Trail = tuple[int, ...]


class Trust(NamedTuple):
    """How the walk got to a node."""

    certainty: float = 1.0
    worry: Worry | None = None
    ambiguous: bool = False
    """Whether several siblings could have been the one that lost its mark."""

    def times(self, factor: float) -> "Trust":
        return self._replace(certainty=self.certainty * factor)


FULL = Trust()
_make = tuple.__new__  # A named tuple's own constructor takes twice as long.


class Walker:
    def __init__(
        self,
        page: Page,
        scope: Node,
        deadline: Deadline,
        passages: dict[Branch, list[Passage]] | None = None,
    ) -> None:
        self._passages = passages or {}
        self.match = Match()
        self.lists: dict[Branch, list[Node]] = {}
        """The items that were taken, of each list that is in no record."""
        self.fruitful: set[Node] = set()
        """The items that gave a value, or are known to be headers."""
        self.missable: Collection[Branch] = ()
        """Where a field's optional value is read, whose absence is looked into."""
        self._has_leapt = False
        self._page = page
        self._scope = scope
        self._reached: set[Branch] = set()
        self._successors: list[Captured] = []
        """Prices beside struck-out ones. They count if their record gives no other."""
        self._absent: list[tuple[Branch, Node]] = []
        """Optional values that were not found, each with where it would have been."""
        self._given: set[tuple[str, str]] = set()
        self._deadline = deadline

    def enter_scope(self, branch: Branch, node: Node, trail: Trail, trust: Trust) -> None:
        """Walk a page or a record, then look for the anchors that the walk did not reach."""
        if branch.shortcuts and trust.worry is None and self._cut_short(branch, node, trail, trust):
            return
        outer, self._scope = self._scope, node
        self._reached.difference_update(branch.anchors)
        start, absent = len(self.match.captured), len(self._absent)
        self._enter(branch, node, trail, trust)
        for anchor in branch.anchors:
            if anchor not in self._reached:
                self._find_moved(anchor, branch, trail, trust)
        for price in self._successors:
            if all(value.group != price.group for value in self.match.captured[start:]):
                self.match.captured.append(price)
        while len(self._absent) > absent:
            self._miss(*self._absent.pop(), self.match.captured[start:])
        self._scope, self._successors = outer, []

    def _miss(self, branch: Branch, parent: Node, found: list[Captured]) -> None:
        """An optional value is absent. Does something stand in its place that could be it?"""
        group = branch.targets[0].group
        if any(value.group == group.name for value in found):
            return
        for node in branch.step.kin(parent, by_name="text" in group.likeness.shapes):
            if not is_cancelled(node) and self.is_record(branch, node):
                reason = f"may be missing: “{node.text[:_QUOTED]}” stands in its place"
                self.match.worries += [(name, Worry("kin", reason)) for name in branch.groups]
                return

    def _cut_short(self, branch: Branch, record: Node, trail: Trail, trust: Trust) -> bool:
        """Read a record by the parser's own search, if each value is just where it should be.

        It gives what the walk would, several times as fast, as it makes no nodes on the way.
        """
        if (top := record.element) is None:
            return False
        found, page, certainty = [], self._page, trust.certainty
        for selector, below, targets in branch.shortcuts:
            if len(elements := top.select(selector)) != 1:
                return False
            [element] = elements
            holder, own = (record, element), trail + below
            for group, (_, reading, _, _), _ in targets:
                if (seen := (lens := reading.lens).glance(element)) is None:
                    return False
                for text, start in reading.parts_of(seen):
                    place = _make(NodePlace, (page, holder, lens, start, start + len(text)))
                    found.append(_make(Captured, (own, group.name, text, certainty, place, None)))
        self.match.captured += found
        return True

    def _find_moved(self, anchor: Branch, scope: Branch, trail: Trail, trust: Trust) -> None:
        self._deadline.check()
        moved = anchor.step.search(self._scope)
        if len(moved) > 1 and not anchor.step.repeats:  # One may be the price before a sale.
            moved = [node for node in moved if not is_cancelled(node)]
            moved = moved if len(moved) == 1 else []
        for node in moved:
            own = tuple(page_order(node))
            if trail:  # Rows count on a value's depth in its record.
                below = own[len(self._scope.lineage()) :]
                own = trail + (below + (0,) * anchor.depth)[: anchor.depth - scope.depth]
            enter = self.enter_scope if anchor.step.repeats else self._enter
            enter(anchor, node, own, Trust(trust.certainty * _GUESSED, _displaced(anchor, node)))
        if anchor.step.repeats and moved and not trail:
            self.lists.setdefault(anchor, []).extend(moved)
            self.fruitful.update(moved)

    def _enter(self, branch: Branch, node: Node, trail: Trail, trust: Trust) -> None:
        for target in branch.targets:
            self._read(target, node, trail, trust)
        for step, below in branch.branches.items():
            if below in self._passages and self._leap(self._passages[below], node):
                continue
            if nodes := step.select(node):
                own = trust
                if trust.worry and _confirms(step, trust.worry):
                    own = Trust(trust.certainty)
                if step.widths:
                    if len(node.named(step.tag)) in step.widths:
                        own = own.times(_BY_POSITION)
                    else:
                        own = own._replace(worry=own.worry or _SHIFTED).times(_GUESSED)
                if step.anchor:
                    self._reached.add(below)
                if len(nodes) == 1 and not step.repeats:
                    self._enter(below, nodes[0], (*trail, nodes[0].order), own)
                else:
                    self._take(below, nodes, trail, own)
            elif step.mark and not step.optional and (step.tag == LINKED or not step.is_data):
                self._guess(below, node, trail, trust)
            elif below in self.missable:
                self._absent.append((below, node))
            elif step.may_be_respelt:
                self._take(below, step.respelt(node), trail, trust.times(_GUESSED))

    def _leap(self, passages: list[Passage], root: Node) -> bool:
        """Go straight to where the walk has work to do, if the ways there are as they were.

        If the first witnesses were found so, a further one may be absent, as it sometimes was.
        """
        found = []
        for passage in passages:
            ends = passage.ends(root, self._page.document)
            if ends is None or not (ends[0] or (self._has_leapt and passage.is_optional)):
                return False
            found.append((passage.branches, *ends))
        for branches, nodes, trail in found:
            self._reached.update(branches)
            self._take(branches[-1], nodes, trail, FULL)
        self._has_leapt = True
        return True

    def _take(self, branch: Branch, nodes: list[Node], trail: Trail, trust: Trust) -> None:
        step, captured = branch.step, self.match.captured
        if step.repeats:
            if self._scope.parent is None and nodes and not step.recurs:
                self.lists.setdefault(branch, []).extend(nodes)
            headers = table_headers(nodes)
            for number, node in enumerate(nodes):
                self._deadline.check()
                start = len(captured)
                original = headers.get(squeezed(node.element)) if headers else None
                if original is None or original == node.element:
                    position = number if step.recurs else node.order
                    self.enter_scope(branch, node, (*trail, position), _trust_in(node, trust))
                if original is not None or len(captured) > start:
                    self.fruitful.add(node)
                if original is not None and len(captured) > start:
                    del headers[squeezed(original)]  # It is a record, so its copies are too.
            return
        start, yields, position = len(captured), {}, -1
        for node in nodes:
            position = max(position + 1, node.order)  # Each may be the first in a wrapper.
            self._enter(branch, node, (*trail, position), trust)
            if len(captured) > start:
                yields[node] = captured[start:]
                del captured[start:]
        captured += (
            self._settle(branch, yields) if len(yields) > 1 else next(iter(yields.values()), ())
        )

    def _settle(self, branch: Branch, yields: dict[Node, list[Captured]]) -> list[Captured]:
        """Several siblings give values where learning saw one do so: the best fit wins, if any.

        Sections of a list all count, though some lack a field that only a few records have.
        """
        groups = {node: {value.group for value in values} for node, values in yields.items()}
        if len(set().union(*groups.values())) == sum(map(len, groups.values())):
            return [value for values in yields.values() for value in values]
        holders = Counter(group for own in groups.values() for group in own)
        step = branch.step
        is_list = step.tag in (TEXT, LINE) or is_inline(step.tag) or bool(branch.targets)
        enough = max(map(len, groups.values()))
        if any(below.step.repeats for below in branch.walk()):
            enough = 1 if step.mark else enough // 2 + 1
        fits = {
            node: (0, False) if is_list else (min(len(own), enough), not (step.mark or node.marks))
            for node, own in groups.items()
        }
        top = max(fits.values())
        best = {node: None for node in yields if fits[node] == top}
        covered = groups[next(iter(best))]
        return [
            value._replace(certainty=value.certainty * _GUESSED)
            if holders[value.group] > 1
            else value
            for node, values in yields.items()
            for value in values
            if node in best or value.group not in covered
        ]

    def _guess(self, branch: Branch, parent: Node, trail: Trail, trust: Trust) -> None:
        step = branch.step
        strangers = [node for node in step.strangers(parent) if not is_cancelled(node)]
        if strangers and not (step.anchor and step.search(self._scope)):
            is_ambiguous = trust.ambiguous or (len(strangers) > 1 and not step.repeats)
            worry = Worry(GUESS, f"is a guess: the page no longer marks its place {step.mark}")
            self._take(
                branch, strangers, trail, Trust(trust.certainty * _GUESSED, worry, is_ambiguous)
            )

    def is_record(self, branch: Branch, node: Node) -> bool:
        """Whether a node gives most of the fields, with values of their usual shapes."""
        trial = Walker(self._page, node, self._deadline)
        trial._enter(branch, node, (), FULL)
        targets = {t.group.name: t for each in branch.walk() for t in each.targets}
        found = {
            targets[value.group].title
            for value in trial.match.captured
            if shape(value.text) in targets[value.group].group.likeness.shapes
        }
        return len(found) * 2 > len(branch.titles)

    def _read(self, target: Target, node: Node, trail: Trail, trust: Trust) -> None:
        group, (_, reading, _, _), _ = target
        if STRUCK in reading.lens.without and reading.cut is None:
            is_mixed = (
                len(node.content) > 1
                and bool(group.likeness.shapes)  # A route that is being tried has no values yet.
                and shape(reading.lens.read(node)) not in group.likeness.shapes
            )
            if is_cancelled(node) or (is_mixed and any(map(is_cancelled, node.children))):
                if price := _successor(node, group):
                    found = Captured(
                        trail, group.name, price.text, trust.certainty, whole(self._page, price)
                    )
                    self._successors.append(found)
                return
        elif STRUCK in reading.lens.without and is_cancelled(node):
            return
        for text, start in reading.parts(node):
            certainty, worry, ambiguous = trust
            if reading.distinct:
                if (group.name, text) in self._given:
                    continue
                self._given.add((group.name, text))
            if worry:
                fits = shape(text) in group.likeness.shapes
                if worry.kind == GUESS and (ambiguous or not fits):
                    continue
                worry = None if worry is _SHIFTED and fits else worry
            place = _make(NodePlace, (self._page, node, reading.lens, start, start + len(text)))
            found = _make(Captured, (trail, group.name, text, certainty, place, worry))
            self.match.captured.append(found)


def _confirms(step: Step, worry: Worry) -> bool:
    """A caption settles where a value stands, and a mark settles a guess."""
    return worry.kind != _ASIDE if step.is_captioned else bool(step.mark) and worry.kind == GUESS


def _trust_in(record: Node, trust: Trust) -> Trust:
    """Sites put adverts, headings and totals among their records, and say so in a class."""
    if record.element is None or not (word := aside_word(record.element.attr("class"))):
        return trust
    return trust._replace(worry=Worry(_ASIDE, f"may be no data: the page marks it as “{word}”"))


def _displaced(anchor: Branch, node: Node) -> Worry | None:
    """A new wrapper is harmless. Not so a lost one, or one that says something of its own."""
    if anchor.step.is_captioned:
        return None
    above = node.lineage()[:-1]
    marks = {mark for each in above for mark in each.marks}
    if lost := [step.mark for step in anchor.above if step.mark and step.mark not in marks]:
        return Worry(MOVED, f"may be something else: it no longer stands in {lost[-1]}")
    home = anchor.above[-1] if anchor.above else None
    for parent in reversed(above) if home and not anchor.step.repeats else ():
        if home and parent.tag == home.tag and (not home.mark or home.mark in parent.marks):
            break
        if parent.text != node.text and not is_cancelled(node):
            return Worry(MOVED, f"may be something else: it stands in “{parent.text[:_QUOTED]}”")
    return None


def _successor(node: Node, group: Group) -> Node | None:
    """The one amount beside, or in, a price that is struck out."""
    while is_cancelled(node) and node.parent is not None:
        node = node.parent
    texts = (n for n in node.walk() if n.tag == TEXT and not is_cancelled(n))
    found = [n for n in texts if is_amount(n.text) and shape(n.text) in group.likeness.shapes]
    return found[0] if len(found) == 1 else None
