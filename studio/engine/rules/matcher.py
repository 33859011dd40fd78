"""The walk: down the paths of the labelled groups, and nowhere else.

It tolerates two kinds of change. A part that has moved is found again by its anchor. A part that
was always there and has lost its mark is taken for an unknown sibling, but its values count only if
a mark or label further down confirms them, or with a warning. It never falls back on position.
"""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from studio.engine.features import list_signatures, shape
from studio.engine.limits import MATCHING_TIME, Deadline
from studio.engine.page import LINE, TEXT, Node, NodePlace, Page, is_inline, root_of
from studio.engine.rules.routes import Branch, Target, grow
from studio.engine.rules.template import Captured, Match

# What is left of a value's certainty when it was found…
_BY_POSITION = 0.95
_MOVED = 0.85
_AMONG_SEVERAL = 0.75  # where learning saw one
_AMONG_OTHERS = 0.7  # by position, among more or fewer siblings than learning saw
_IN_SECOND_PLACE = 0.8
_RESPELT = 0.7  # with a `<p>` around it where learning saw none, or the other way round
_RENAMED = 0.5

Trail = tuple[int, ...]


class Trust(NamedTuple):
    """How the walk got to a node."""

    certainty: float = 1.0
    lost_mark: str = ""
    """The mark that a node on the way lacked, if nothing since has confirmed the way."""
    ambiguous: bool = False
    """Whether several siblings could have been the one that lost it."""
    shifted: bool = False

    def times(self, factor: float) -> "Trust":
        return self._replace(certainty=self.certainty * factor)


class NestedMatcher:
    def __init__(self, trunk: Branch, known_lists: Collection[int]) -> None:
        self._trunk = trunk
        self._known_lists = frozenset(known_lists)
        targets = [target for branch in trunk.walk() for target in branch.targets]
        self._backups = [
            (target.group.name, grow([target._replace(route=route)]))
            for target in targets
            for route in target.route.backups
        ]
        listed = {t.group.name for t in targets if any(step.repeats for step in t.route.path)}
        self._listed = listed if len(listed) * 2 >= len(targets) else set()

    def __call__(self, page: Page) -> Match:
        root = root_of(page)
        match = walk(self._trunk, page, root)
        found = {value.group for value in match.captured}
        for group, backup in self._backups:
            if group not in found:
                self._try_backup(backup, match, page, root, found)
        is_empty = self._listed and not any(v.group in self._listed for v in match.captured)
        if is_empty and list_signatures(root) - self._known_lists:
            match.warnings.append("The page has a list that is built unlike the template's.")
        elif is_empty and self._has_moved_records(page, root):
            match.warnings.append("The page has records, but not where the template has them.")
        root.release()
        return match

    def _has_moved_records(self, page: Page, root: Node) -> bool:
        """Whether several nodes, anywhere, each give most of a record's fields."""
        walker = _Walker(page, root)
        return any(
            sum(walker.is_record(branch, n) for n in root.walk() if n.tag == branch.step.tag) > 1
            for branch in self._trunk.walk()
            if branch.step.repeats and len(branch.titles) > 1
        )

    def _try_backup(
        self, backup: Branch, match: Match, page: Page, root: Node, found: set[str]
    ) -> None:
        second = walk(backup, page, root)
        if len(second.captured) == 1 and not second.warnings:
            value = second.captured[0]
            match.captured.append(value._replace(certainty=value.certainty * _IN_SECOND_PLACE))
            found.add(value.group)


def walk(trunk: Branch, page: Page, root: Node) -> Match:
    walker = _Walker(page, root)
    walker.enter_scope(trunk, root, (), _FULL)
    return walker.match


class _Walker:
    def __init__(self, page: Page, scope: Node) -> None:
        self.match = Match()
        self._page = page
        self._scope = scope
        self._reached: set[Branch] = set()
        self._given: set[tuple[str, str]] = set()
        self._deadline = Deadline(MATCHING_TIME, "Matching the page")

    def enter_scope(self, branch: Branch, node: Node, trail: Trail, trust: Trust) -> None:
        """Walk a page or a record, then look for the anchors that the walk did not reach."""
        outer, self._scope = self._scope, node
        self._reached.difference_update(branch.anchors)
        self._enter(branch, node, trail, trust)
        for anchor in branch.anchors:
            if anchor not in self._reached:
                self._find_moved(anchor, branch, trail, Trust(trust.certainty * _MOVED))
        self._scope = outer

    def _find_moved(self, anchor: Branch, scope: Branch, trail: Trail, trust: Trust) -> None:
        self._deadline.check()
        moved = anchor.step.search(self._scope)
        if len(moved) > 1 and not anchor.step.repeats:
            return
        for node in moved:
            own = tuple(each.position for each in node.lineage())
            if trail:  # Rows count on a value's depth in its record.
                below = own[len(self._scope.lineage()) :]
                own = trail + (below + (0,) * anchor.depth)[: anchor.depth - scope.depth]
            enter = self.enter_scope if anchor.step.repeats else self._enter
            enter(anchor, node, own, trust)

    def _enter(self, branch: Branch, node: Node, trail: Trail, trust: Trust) -> None:
        for target in branch.targets:
            self._read(target, node, trail, trust)
        for below in branch.branches.values():
            step = below.step
            if nodes := step.select(node):
                own = Trust(trust.certainty) if step.is_named and trust is not _FULL else trust
                if step.widths:
                    is_usual = len(node.named(step.tag)) in step.widths
                    own = own.times(_BY_POSITION if is_usual else _AMONG_OTHERS)
                    own = own if is_usual else own._replace(shifted=True)
                if step.anchor:
                    self._reached.add(below)
                if len(nodes) == 1 and not step.repeats:
                    self._enter(below, nodes[0], (*trail, nodes[0].position), own)
                else:
                    self._take(below, nodes, trail, own)
                if step.repeats and not step.recurs and len(below.titles) > 1:
                    self._check_skipped(below, node, nodes)
            elif step.mark and not step.optional:
                self._guess(below, node, trail, trust)
            elif step.is_paragraph and not step.optional:
                self._take(below, step.respelt(node), trail, trust.times(_RESPELT))

    def _take(self, branch: Branch, nodes: list[Node], trail: Trail, trust: Trust) -> None:
        step, captured = branch.step, self.match.captured
        if step.repeats:
            for number, node in enumerate(nodes):
                self._deadline.check()
                position = number if step.recurs else node.position
                self.enter_scope(branch, node, (*trail, position), trust)
            return
        start, yields = len(captured), {}
        for node in nodes:
            self._enter(branch, node, (*trail, node.position), trust)
            if len(captured) > start:
                yields[node] = captured[start:]
                del captured[start:]
        captured += self._settle(branch, yields)

    def _settle(self, branch: Branch, yields: dict[Node, list[Captured]]) -> list[Captured]:
        """Several siblings give values where learning saw one do so: the best fit wins, if any."""
        groups = {node: {value.group for value in values} for node, values in yields.items()}
        holders = Counter(group for own in groups.values() for group in own)
        if holders.total() == len(holders):
            return [value for values in yields.values() for value in values]
        step = branch.step
        is_list = step.tag in (TEXT, LINE) or is_inline(step.tag) or bool(branch.targets)
        fits = {
            node: (0, False) if is_list else (len(own), not (step.mark or node.marks))
            for node, own in groups.items()
        }
        best = [node for node in yields if fits[node] == max(fits.values())]
        return [
            value._replace(certainty=value.certainty * _AMONG_SEVERAL)
            if holders[value.group] > 1
            else value
            for node, values in yields.items()
            for value in values
            if node in best or value.group not in groups[best[0]]
        ]

    def _guess(self, branch: Branch, parent: Node, trail: Trail, trust: Trust) -> None:
        step = branch.step
        strangers = step.strangers(parent)
        if strangers and not (step.anchor and step.search(self._scope)):
            is_ambiguous = trust.ambiguous or (len(strangers) > 1 and not step.repeats)
            guess = Trust(trust.certainty * _MOVED, step.mark, is_ambiguous)
            self._take(branch, strangers, trail, guess)

    def _check_skipped(self, branch: Branch, parent: Node, taken: list[Node]) -> None:
        if len(taken) == len(parent.children):
            return
        step, known = branch.step, set(taken)
        wrapped = [n for child in parent.children if child not in known for n in step.select(child)]
        for nodes, fault in (
            (step.strangers(parent) if step.mark else [], f"lacks {step.mark}"),
            (wrapped, "stands in another element"),
        ):
            if node := next((n for n in nodes if self.is_record(branch, n)), None):
                self.match.warnings.append(
                    f"“{node.text[:60]}” looks like a record, but {fault} and was skipped."
                )
                return

    def is_record(self, branch: Branch, node: Node) -> bool:
        trial = _Walker(self._page, node)
        trial._enter(branch, node, (), _FULL)
        found = {value.group for value in trial.match.captured}
        return len(found) * 2 > len(branch.titles)

    def _read(self, target: Target, node: Node, trail: Trail, trust: Trust) -> None:
        group, route, title = target
        reading, certainty = route.reading, trust.certainty
        for text, start in reading.parts(node):
            if reading.distinct:
                if (group.name, text) in self._given:
                    continue
                self._given.add((group.name, text))
            if trust.lost_mark:
                if trust.ambiguous or shape(text) not in group.likeness.shapes:
                    continue
                certainty = min(certainty, _RENAMED)
                self.match.guessed.add(group.name)
                self.match.warnings.append(
                    f"{title} is a guess: the page no longer marks its place {trust.lost_mark}."
                )
                self.match.guesses.add(self.match.warnings[-1])
            elif trust.shifted and shape(text) not in group.likeness.shapes:
                self.match.warnings.append(
                    f"{title} may be wrong: it goes by position, and its neighbours have changed."
                )
            place = NodePlace(self._page, node, reading.attribute, start, start + len(text))
            self.match.captured.append(Captured(trail, group.name, text, certainty, place))


_FULL = Trust()
