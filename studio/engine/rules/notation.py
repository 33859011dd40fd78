"""A tree of steps in the paper's notation, and as an outline.

(<li.book><h3>{A}</h3>(<p «isbn:»>{B}</p> & <p «price:»>{C}</p>)</li>)+
"""

from studio.engine.page import LINE, TEXT, VOID
from studio.engine.rules.expression import AnyOrder, Capture, Literal, Part, Repeat, Skip
from studio.engine.rules.routes import Branch, Route, Target
from studio.engine.rules.steps import Condition, Step
from studio.engine.rules.template import OutlineNode

_NAMES = {TEXT: "text", LINE: "line"}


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
    if step.tag in _NAMES:
        label = _qualifiers(step, briefly=True).strip()
        parts = [Literal(label), *parts] if label else parts
    elif is_simplified and is_frame:
        return parts
    else:
        opening: list[Part] = [Literal(f"<{_head(step)}{_qualifiers(step, briefly=True)}")]
        for target in branch.targets:
            if name := target.route.reading.lens.attribute:
                opening += [Literal(f' {name}="'), *_value(target), Literal('"')]
        closing = "" if step.tag in VOID else f"</{step.tag}>"
        parts = [*opening, Literal(">"), *parts, Literal(closing)]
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
