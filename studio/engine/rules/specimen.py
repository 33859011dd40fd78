"""The smallest page that a tree of steps would fit, written from the steps alone.

`ul#facts > li(lead "isbn:") > #text(after "isbn:")` gives `<ul id="facts"><li><b>isbn:</b>value 1`.
"""

from collections.abc import Iterator
from html import escape
from itertools import count

from studio.engine.page import LINE, TEXT, VOID, Reading
from studio.engine.rules.routes import Branch
from studio.engine.rules.steps import Step

# Browsers add these, so a page's source need not have them.
_IMPLIED = ("html", "body", "tbody")
_MOST_PASSED = 12


def specimen(trunk: Branch) -> str:
    return "".join(_content(trunk, count(1)))


def _content(branch: Branch, numbers: Iterator[int], may_repeat: int = 2) -> Iterator[str]:
    for below in branch.branches.values():
        if not below.step.is_data:
            repeats = bool(below.step.repeats and may_repeat)
            for _ in range(1 + repeats):
                yield "\n"
                yield from _node(below, numbers, may_repeat - repeats)


def _node(branch: Branch, numbers: Iterator[int], may_repeat: int) -> Iterator[str]:
    step, tag = branch.step, branch.step.tag
    cues = {each.cue: each.value for each in step.conditions if not each.negated}
    values = {
        t.route.reading.lens.attribute: _value(t.route.reading, numbers) for t in branch.targets
    }
    beside = {"td": "td", "dd": "dt"}.get(tag, "b")
    if "under" in cues:
        yield f"<h2>{escape(cues['under'])}</h2>"
    if "after" in cues:
        yield f"<{beside}>{escape(cues['after'])}</{beside}> "
    elif tag.isalnum():
        place = step.index or int(cues["nth"]) if cues.get("nth", "").isdecimal() else step.index
        yield f"<{tag}>-</{tag}>\n" * min(place or 0, _MOST_PASSED)
    is_written = tag.replace("-", "").isalnum() and (tag not in _IMPLIED or values)
    if is_written:
        pairs = _attributes(step) | {name: text for name, text in values.items() if name}
        yield f"<{tag}" + "".join(f' {escape(n)}="{escape(v)}"' for n, v in pairs.items()) + ">"
    if "lead" in cues and not values and not _has_caption(branch):
        beside = "th" if tag == "tr" else "b"
        yield f"<{beside}>{escape(cues['lead'])}</{beside}> "
    yield "<option selected>" * (tag == "select") + escape(values.get("", ""), quote=False)
    yield from _content(branch, numbers, may_repeat)
    yield f"</{tag}>" if is_written and tag not in VOID else "<br>" * (tag in (TEXT, LINE))
    if "before" in cues:
        yield f"<{beside}>{escape(cues['before'])}</{beside}>"


def _has_caption(branch: Branch) -> bool:
    return any(c.cue == "after" for b in branch.branches.values() for c in b.step.conditions)


def _attributes(step: Step) -> dict[str, str]:
    pairs = {}
    tests = [each.value for each in step.conditions if each.cue == "attribute" and not each.negated]
    marks = [each.value for each in step.conditions if each.cue == "mark" and not each.negated]
    for test in filter(None, [*tests, *marks, step.mark]):
        spelt = {".": "class=", "#": "id="}.get(test[0], test[0]) + test[1:]
        name, _, value = spelt.replace("^", "=", 1).partition("=")
        pairs[name] = value
    return pairs


def _value(reading: Reading, numbers: Iterator[int]) -> str:
    if (cut := reading.cut) is None:
        return f"value{next(numbers)}"
    stem = {"": "value", "number": "", "price": "$"}[cut.form]
    text = "".join(f"{mark}{stem}{next(numbers)}" for mark in ("", *cut.separators[:1]))
    return f"x{cut.before}" * max(cut.skip, 0) + cut.before + text + cut.after
