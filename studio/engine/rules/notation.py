"""A tree of steps in the paper's notation, and as an outline.

(<li.book><h3>{A}</h3>(<p «isbn:»>{B}</p> & <p «price:»>{C}</p>)</li>)+
"""

import re
from collections.abc import Mapping, Sequence
from operator import eq

from studio.engine.page import LINE, TEXT, VOID
from studio.engine.rules.expression import AnyOrder, Capture, Literal, Part, Repeat, Skip, groups_in
from studio.engine.rules.routes import Branch, Route, Target, grow
from studio.engine.rules.steps import Condition, Path, Step
from studio.engine.rules.template import Habit, OutlineNode, Standing

_NAMES = {TEXT: "text", LINE: "line"}
_LONGEST_MARK = 22
# Elements that say what their text is, without a class.
_TELLING = ("h1", "h2", "h3", "h4", "title", "time", "cite")


def describe(step: Step) -> str:
    return _NAMES.get(step.tag) or f"<{_head(step)}>"


def place(route: Route) -> str:
    """The end of a route, in a few words: `Recipe > author`, or `div.photo > img @src`."""
    if route.path[-1].is_data:
        steps = [step for step in route.path if step.is_data]
        words = (
            step.mark.partition("=")[2] if step.tag[0] == "#" else step.tag[1:] for step in steps
        )
        return " > ".join(filter(None, words))
    near = [step for step in route.path if step.tag not in ("html", "head", "body", *_NAMES)][-2:]
    attribute = route.reading.lens.attribute
    steps_text = " > ".join(_head(step).strip() + _qualifiers(step, briefly=True) for step in near)
    return steps_text + f" @{attribute}" * bool(attribute)


def _head(step: Step) -> str:
    mark = step.mark if step.mark[:1] in ".#" else f" {step.mark}"
    return step.tag + mark


def _condition(condition: Condition) -> str:
    if condition.is_caption:
        return f"«{condition.value}»"
    return f"{condition.cue}{'≠' if condition.negated else '='}{condition.value or 'none'}"


def _qualifiers(step: Step, *, briefly: bool) -> str:
    words = [_condition(c) for c in step.conditions if not (briefly and c.negated)]
    if step.index is not None and not briefly:
        words.append(f"nth={step.index}")
    return "".join(f" {word}" for word in words)


def expression(trunk: Branch, is_simplified: bool) -> list[Part]:
    return _content(trunk, is_simplified)


def _content(branch: Branch, is_simplified: bool) -> list[Part]:
    """What is between an element's tags."""
    views = [_value(target) for target in branch.targets if not target.route.reading.lens.attribute]
    inside: list[Part] = []
    keyed: list[tuple[Part, ...]] = []
    for below in branch.branches.values():
        parts = _element(below, is_simplified)
        if any(condition.is_caption for condition in below.step.conditions):
            keyed.append(tuple(parts))
        else:
            inside += _together(keyed) + [Skip()] * is_simplified + parts
            keyed = []
    if inside := inside + _together(keyed):
        views.append(tuple(inside + [Skip()] * is_simplified))
    return _together(views)


def _together(views: list[tuple[Part, ...]]) -> list[Part]:
    return [AnyOrder(tuple(views))] if len(views) > 1 else [p for view in views for p in view]


def _element(branch: Branch, is_simplified: bool) -> list[Part]:
    step, parts = branch.step, _content(branch, is_simplified)
    is_frame = not (branch.targets or step.repeats or step.is_named) and len(branch.branches) == 1
    if is_simplified and is_frame and step.tag not in _NAMES:
        return parts
    return _counted(step, _tagged(step, _qualifiers(step, briefly=True), branch.targets, parts))


def _tagged(step: Step, qualifiers: str, targets: list[Target], content: list[Part]) -> list[Part]:
    if step.tag in _NAMES:
        return [Literal(qualifiers.strip()), *content] if qualifiers else content
    opening: list[Part] = [Literal(f"<{_head(step)}{qualifiers}")]
    for target in targets:
        if name := target.route.reading.lens.attribute:
            opening += [Literal(f' {name}="'), *_value(target), Literal('"')]
    return [*opening, Literal(">"), *content, Literal("" if step.tag in VOID else f"</{step.tag}>")]


def _counted(step: Step, parts: list[Part]) -> list[Part]:
    if step.repeats:
        return [Repeat(tuple(parts), "*" if step.optional else "+")]
    return [Repeat(tuple(parts), "?")] if step.optional else parts


def _value(target: Target) -> tuple[Part, ...]:
    value: Part = Capture(target.group.name, target.route.constant)
    if (cut := target.route.reading.cut) is None:
        return (value,)
    if cut.separators:
        value = Repeat((value, Repeat((Literal(cut.separators[0]),), "?")), "+")
    head = (Skip(), Literal(cut.before)) if cut.before or cut.form else ()
    tail = (Literal(cut.after), Skip()) if cut.after or cut.form else ()
    return (*head, value, *tail)


def merged(targets: Sequence[Target]) -> Branch:
    """One tree to read, in the targets' order.

    A field's route is found anew from its evidence, and may reach the same records by other tests.
    It is shown on the way that the groups without a field take, so that a list stays in one piece.
    """

    def is_taught(target: Target) -> bool:
        return (target.group.standing, target.group.habit) != (Standing(), Habit())

    learnt = grow(each for each in targets if not is_taught(each))

    def moved(target: Target) -> Target:
        if not is_taught(target):
            return target
        shared = _shared_way(learnt, path := target.route.path)
        return target._replace(route=target.route._replace(path=(*shared, *path[len(shared) :])))

    return grow(map(moved, targets))


def _shared_way(branch: Branch, path: Path) -> Path:
    """The longest way down the tree that looks like the start of `path`."""
    ways = (
        (step, *_shared_way(below, path[1:]))
        for step, below in branch.branches.items()
        if path and _look_alike(step, path[0])
    )
    # An unmarked step looks like any of its tag, so what follows must bear that out.
    sure = (way for way in ways if len(way) > 1 or way[0].mark == path[0].mark)
    return max(sure, key=lambda way: (len(way), sum(map(eq, way, path))), default=())


def _look_alike(a: Step, b: Step) -> bool:
    def role(step: Step) -> object:
        captions = [each for each in step.conditions if each.is_caption]
        return step.tag, bool(step.repeats), step.index, captions

    marks = ({each.mark, *each.aliases} for each in (a, b))
    return role(a) == role(b) and (not (a.mark and b.mark) or bool(set.intersection(*marks)))


def excerpt(trunk: Branch, shown: Mapping[str, str]) -> list[Part]:
    """The expression around these groups, each after its caption. All else is folded."""
    return [part for branch in trunk.branches.values() for part in _excerpt(branch, shown)[0]]


def _excerpt(branch: Branch, shown: Mapping[str, str]) -> tuple[list[Part], bool]:
    """Also says whether it is a bare value, which the element around it may explain."""
    step, own = branch.step, [each for each in branch.targets if each.group.name in shown]
    below = [_excerpt(each, shown) for each in branch.branches.values()]
    inside = [part for parts, _ in below for part in parts]
    folds: list[Part] = [Skip(groups=(t.group.name,)) for t in branch.targets if t not in own]
    opened = [is_bare for parts, is_bare in below if not all(map(_is_fold, parts))]
    if not (own or opened):
        return [Skip(groups=tuple(groups_in([*folds, *inside])))], False
    is_telling = bool(step.mark) or step.tag in _TELLING
    if not (own or step.repeats or (opened == [True] and (is_telling or step.is_data))):
        # The frame. Whether it is optional is folded with it, since coverage tells that.
        opening, closing = ("", "") if step.tag in _NAMES else (describe(step), f"</{step.tag}>")
        return [Skip(opening), *inside, Skip(closing), *folds], False
    if sum(group in shown for group in groups_in(inside)) < 2:
        # One fold after a line is easier to read than several in it.
        folds += filter(_is_fold, inside)
        inside = [part for part in inside if not _is_fold(part)]
    texts = [each for each in own if not each.route.reading.lens.attribute]
    views = [(*_caption(each, shown[each.group.name]), *_value(each)) for each in texts]
    content = _together([*views, tuple(inside)] if inside else views)
    if step.is_data:
        parts = [Literal(f"{step.mark.partition('=')[2] or step.tag[1:] or 'item'}: "), *content]
    else:
        parts = _tagged(step.but(mark=_shortened(step.mark)), "", own, content)
    is_bare = bool(texts) and not (is_telling or step.repeats or shown[texts[0].group.name])
    return [*_counted(step, parts), *folds], is_bare or step.tag in _NAMES


def _shortened(mark: str) -> str:
    """In `.shop-theme-product-card-price` the end says what the thing is."""
    if len(mark) <= _LONGEST_MARK or mark[0] not in ".#":
        return mark
    end = mark[-_LONGEST_MARK + 2 :]
    return f"{mark[0]}…{re.sub(r'^[^-_]*[-_]+(?=.{5})', '', end)}"


def _is_fold(part: Part) -> bool:
    return isinstance(part, Skip)


def _caption(target: Target, caption: str) -> list[Part]:
    """A part of a text has the words before it already."""
    return [Literal(f"«{caption}» ")] if caption and not target.route.reading.cut else []


def outline(trunk: Branch) -> list[OutlineNode]:
    lines = []
    for branch in list(trunk.walk())[1:]:
        step = branch.step
        notes = ["optional"] * step.optional + ["repeats"] * bool(step.repeats)
        text = describe(step) + _qualifiers(step, briefly=False)
        groups = tuple(target.group.name for target in branch.targets)
        lines.append(
            OutlineNode(branch.depth - 1, f"{text} ({', '.join(notes)})" if notes else text, groups)
        )
    return lines
