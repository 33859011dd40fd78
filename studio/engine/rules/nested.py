"""A template over the element tree: a tree of steps, with groups that read the nodes reached."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Self

from studio.engine.errors import ExtractorError
from studio.engine.features import evenly, list_signatures
from studio.engine.page import MAX_DEPTH, Node, Reading
from studio.engine.rules import notation
from studio.engine.rules.expression import FieldsOf, Part
from studio.engine.rules.matcher import NestedMatcher
from studio.engine.rules.repetitions import repetitions
from studio.engine.rules.routes import Branch, Route, Target, grow
from studio.engine.rules.specimen import specimen
from studio.engine.rules.steps import Path, Step
from studio.engine.rules.template import (
    Group,
    Matcher,
    OutlineNode,
    Repetition,
    Standing,
    Template,
    Witness,
)
from studio.engine.stored import Stored

_WHOLE_TEXT = Reading()
_PAGES_FOR_LISTS = 10


class Second(Stored, frozen=True):
    """Another place in which the site states a group's values."""

    step: int
    reading: Reading = _WHOLE_TEXT
    standing: Standing = Standing()


class Rule(Stored, frozen=True):
    """Where a group's values are."""

    step: int
    reading: Reading = _WHOLE_TEXT
    constant: str = ""
    """The start of the value, if learning saw no other."""
    seconds: tuple[Second, ...] = ()


class NestedTemplate(Template, frozen=True):
    steps: tuple[Step, ...] = ()
    parents: tuple[int, ...] = ()
    """For each step, the number of the one before it, or -1."""
    rules: tuple[Rule, ...] = ()
    """One for each group."""
    lists: tuple[int, ...] = ()
    """The signatures of all lists in the learning pages, be they data or navigation."""

    def check(self) -> None:
        super().check()
        if not (
            len(self.parents) == len(self.steps)
            and len(self.rules) == len(self.groups)
            and all(-1 <= parent < index for index, parent in enumerate(self.parents))
            and all(
                0 <= step < len(self.steps)
                for rule in self.rules
                for step in (rule.step, *(each.step for each in rule.seconds))
            )
        ):
            raise ExtractorError("The template's steps, rules and groups do not fit together.")
        depths = {-1: 0}
        for index, parent in enumerate(self.parents):
            depths[index] = depths[parent] + 1
        if max(depths.values()) > MAX_DEPTH + 1:
            raise ExtractorError(f"The template is more than {MAX_DEPTH} elements deep.")

    def with_routes(self, routes: Mapping[Group, Route]) -> Self:
        """The template with exactly these groups."""
        return self.but(groups=(), steps=(), parents=(), rules=()).rerouted(routes)

    def rerouted(self, routes: Mapping[Group, Route]) -> Self:
        """With these groups added, or in place of those of their names. No step is taken out."""
        ways = list(zip(self.parents, self.steps, strict=True))
        numbers = {way: number for number, way in enumerate(ways)}

        def last_step(path: Path) -> int:
            number = -1
            for step in path:
                way = number, step
                if (number := numbers.setdefault(way, len(ways))) == len(ways):
                    ways.append(way)
            return number

        rules = self._rules_by_name | {
            group.name: Rule(
                last_step(route.path),
                route.reading,
                route.constant,
                tuple(Second(last_step(r.path), r.reading, own) for r, own in route.seconds),
            )
            for group, route in routes.items()
        }
        return self.with_groups(*routes).but(
            steps=tuple(step for _, step in ways),
            parents=tuple(parent for parent, _ in ways),
            rules=tuple(rules.values()),
        )

    def groups_along(self, route: Route) -> Iterator[str]:
        """Those that read the same attribute, or the text, at the end of the same tags."""
        tag, attribute = route.path[-1].tag, route.reading.lens.attribute
        for name, rule in self._rules_by_name.items():
            if self.steps[rule.step].tag == tag and rule.reading.lens.attribute == attribute:
                path = self._path(rule.step)
                if [step.tag for step in path] == [step.tag for step in route.path]:
                    yield name

    def may_take_the_place(self, group: str, of: str) -> bool:
        pairs = zip(self.route(group).path, self.route(of).path, strict=False)
        parting = next(((a, b) for a, b in pairs if a != b), None)
        return bool(parting and parting[0].differs_by_order(parting[1]))

    def only(self, groups: Collection[str]) -> Self:
        return self.with_routes(dict(self._routes(groups)))

    def knowing_lists(self, roots: Sequence[Node], *, always: bool = False) -> Self:
        """With the signatures of these pages' lists, which only a template of lists consults."""
        if self.lists:
            return self
        is_listed = {-1: False}
        for index, (step, parent) in enumerate(zip(self.steps, self.parents, strict=True)):
            is_listed[index] = is_listed[parent] or bool(step.repeats)
        listed = sum(is_listed[rule.step] for rule in self.rules)
        if listed * 2 < len(self.groups) and not always:
            return self
        found = {each for root in evenly(roots, _PAGES_FOR_LISTS) for each in list_signatures(root)}
        return self.but(lists=tuple(sorted(found)))

    @cached_property
    def routes(self) -> dict[Group, Route]:
        return dict(self._routes(self.by_name))

    def route(self, name: str) -> Route:
        rule = self._rules_by_name[name]
        seconds = ((Route(self._path(s.step), s.reading), s.standing) for s in rule.seconds)
        return Route(self._path(rule.step), rule.reading, rule.constant, tuple(seconds))

    def _routes(self, names: Collection[str]) -> Iterator[tuple[Group, Route]]:
        """Few of a template's thousands of groups are labelled, so a route is made on request."""
        return ((group, self.route(group.name)) for group in self.groups if group.name in names)

    @cached_property
    def _rules_by_name(self) -> dict[str, Rule]:
        return dict(zip(self.group_names, self.rules, strict=True))

    @cached_property
    def _paths(self) -> dict[int, Path]:
        return {-1: ()}

    def _path(self, last: int) -> Path:
        if last not in self._paths:
            self._paths[last] = (*self._path(self.parents[last]), self.steps[last])
        return self._paths[last]

    def witnesses(self, groups: Sequence[str]) -> list[Witness]:
        def at(route: Route, witness: Witness) -> Witness:
            return witness._replace(source=route.source, place=notation.place(route))

        own = [at(self.route(each.name), each) for each in super().witnesses(groups)]
        return own + [
            at(route, Witness(name, (name,), "page", "", standing))
            for group in groups
            for name, route, standing in self._seconds(group)
        ]

    def _seconds(self, group: str) -> Iterator[tuple[str, Route, Standing]]:
        for number, (route, standing) in enumerate(self.route(group).seconds, 1):
            yield f"{group}.{number}", route, standing

    def switched(self, witness: str, *, off: bool) -> Self:
        if witness in self.by_name:
            return super().switched(witness, off=off)
        owner = witness.partition(".")[0]
        seconds = tuple(
            (route, standing.but(off=off) if name == witness else standing)
            for name, route, standing in self._seconds(owner)
        )
        return self.rerouted({self.by_name[owner]: self.route(owner)._replace(seconds=seconds)})

    def _targets(self, fields_of: FieldsOf | None) -> list[Target]:
        return [
            Target(group, route, ", ".join((fields_of or {}).get(group.name, ())) or group.name)
            for group, route in self._routes(self.by_name if fields_of is None else fields_of)
        ]

    def _tree(self, fields_of: FieldsOf | None) -> Branch:
        return grow(self._targets(fields_of))

    def matcher(self, fields_of: FieldsOf) -> Matcher:
        targets = self._targets(fields_of)
        seconds = [
            Target(group.but(name=name), route, title)
            for group, _, title in targets
            for name, route, standing in self._seconds(group.name)
            if fields_of[group.name] and not standing.off
        ]
        return NestedMatcher(grow(targets), grow(seconds), self.lists)

    def repetitions(self, groups: Collection[str]) -> list[Repetition]:
        # `<dl>Title: …</dl><dl>Place: …</dl>` repeats, but no field in it does: it is no record.
        return [
            replace(each, is_likely=False)
            if all(self.by_name[name].once for name in each.heights)
            else each
            for each in repetitions({g.name: r.path for g, r in self._routes(groups)})
        ]

    def expression(self, simplified_for: FieldsOf | None = None) -> Sequence[Part]:
        return notation.expression(self._tree(simplified_for or None), bool(simplified_for))

    def excerpt(self, shown: Mapping[str, str], leads: Mapping[str, str]) -> Sequence[Part]:
        return notation.excerpt(self._whole_tree, shown)

    @cached_property
    def _whole_tree(self) -> Branch:
        """In the pages' order, which is that of the groups' names."""
        targets = sorted(self._targets(None), key=lambda t: (len(t.group.name), t.group.name))
        return notation.merged(targets)

    def specimens(self, fields_of: FieldsOf) -> list[str]:
        return [specimen(self._tree(fields_of))]

    def outline(self) -> list[OutlineNode]:
        return notation.outline(self._tree(None))
