"""Matching a page: walk to the first witnesses, check that lists are whole, walk to the others."""

from collections.abc import Collection

from studio.engine.limits import MATCHING_TIME, Deadline
from studio.engine.page import Page, root_of
from studio.engine.rules.completeness import headings_among, why_barren, why_empty, why_short
from studio.engine.rules.passages import passages
from studio.engine.rules.routes import Branch
from studio.engine.rules.template import Match
from studio.engine.rules.walker import FULL, Walker


class NestedMatcher:
    def __init__(self, trunk: Branch, seconds: Branch, known_lists: Collection[int]) -> None:
        self._trunk, self._seconds = trunk, seconds
        self._passages = passages(trunk) | passages(seconds)
        self._known_lists = frozenset(known_lists)
        targets = [target for branch in trunk.walk() for target in branch.targets]
        self._missable = {
            branch
            for branch in trunk.walk()
            if branch.step.mark and not branch.step.is_data
            if any(target.title != target.group.name for target in branch.targets)
        }
        listed = {t.group.name for t in targets if any(step.repeats for step in t.route.path)}
        self._listed = listed if len(listed) * 2 >= len(targets) else set()

    def __call__(self, page: Page) -> Match:
        root = root_of(page)
        walker = Walker(page, root, _new_deadline(), self._passages)
        walker.missable = self._missable
        walker.enter_scope(self._trunk, root, (), FULL)
        match = walker.match
        match.page = page
        if self._listed and not any(value.group in self._listed for value in match.captured):
            worries = why_empty(self._trunk, page, self._known_lists, walker.is_record)
            match.worries += [(group, worry) for worry in worries for group in self._listed]
        known = walker.fruitful.union(*walker.lists.values())
        for branch, taken in walker.lists.items():
            worries = why_short(branch, root, taken, known, walker.fruitful, walker.is_record)
            for worry in worries + why_barren(taken, walker.fruitful):
                match.worries += [(group, worry) for group in branch.groups]
            items = [item for item in taken if item in walker.fruitful]
            for heading in headings_among(items, page):
                match.headings += [(group, heading) for group in branch.groups]
        walker.enter_scope(self._seconds, root, (), FULL)
        return match


def walk(trunk: Branch, page: Page) -> Match:
    walker = Walker(page, root := root_of(page), _new_deadline())
    walker.enter_scope(trunk, root, (), FULL)
    return walker.match


def _new_deadline() -> Deadline:
    return Deadline(MATCHING_TIME, "Matching the page")
