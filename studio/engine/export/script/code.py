"""Picks as Python expressions, and expressions as lines.

Whatever comes from a user or a page enters the code through `literal`, and so stays text.
"""

from typing import NamedTuple

from studio.engine.export.plan import Choice, Data, Pick, Rows

WIDTH, INDENT = 100, "    "
_LONGEST_LIST = 80
_HELPERS = {
    "text": "texts",
    "price": "prices",
    "hidden text": "texts",
    "own text": "own_texts",
    "text after": "texts_after",
    "lines": "lines",
    "children": "children",
    "selected": "selected",
    "attribute": "attributes",
    "image": "images",
    "largest": "srcsets",
    "smallest": "srcsets",
}


class Call(NamedTuple):
    """`opening`, then the items with `separator` between them, then `closing`."""

    opening: str
    items: tuple["Code", ...]
    closing: str = ")"
    separator: str = ", "


Code = str | Call


def call(name: str, *arguments: Code) -> Call:
    return Call(f"{name}(", arguments)


def literal(text: str) -> str:
    """In double quotes, and raw if that spares backslashes."""
    quotes = '"""' if '"' in text else '"'
    can_be_raw = text.isprintable() and quotes not in text and not text.endswith(("\\", '"'))
    if "\\" in text and can_be_raw:
        return f"r{quotes}{text}{quotes}"
    quoted = repr(text)
    return quoted if '"' in text else f'"{quoted[1:-1]}"'


def flat(code: Code) -> str:
    if isinstance(code, str):
        return code
    return code.opening + code.separator.join(map(flat, code.items)) + code.closing


def lines(code: Code, depth: int, before: str = "", after: str = "") -> list[str]:
    """On one line if it fits, and otherwise broken as formatters break it."""
    margin = INDENT * depth
    whole = f"{margin}{before}{flat(code)}{after}"
    if isinstance(code, str) or len(whole) <= WIDTH:
        return [whole]
    if code.separator == " ":  # Strings, which Python joins.
        return [*(margin + flat(i) for i in code.items[:-1]), margin + flat(code.items[-1]) + after]
    inner = margin + INDENT + code.separator.join(map(flat, code.items))
    if len(inner) <= WIDTH:
        body = [inner]
    elif code.separator == ", ":
        body = [line for item in code.items for line in lines(item, depth + 1, after=",")]
    else:
        words = ["", *[code.separator.lstrip()] * len(code.items)]
        body = [n for i, w in zip(code.items, words, strict=False) for n in lines(i, depth + 1, w)]
    return [
        f"{margin}{before}{code.opening or '('}",
        *body,
        f"{margin}{code.closing or ')'}{after}",
    ]


def can_write(pick: Pick) -> bool:
    return pick.data is not None or pick.take in _HELPERS


def for_rows(rows: Rows) -> Code:
    pick = rows.pick
    if pick.data:
        return _found_in_data(pick, pick.data, "page")
    selector = _selector_list([each.css for each in pick.selectors])
    return call("runs", "page", selector) if rows.is_run else call("page.select", selector)


def for_choice(choice: Choice, scope: str, cleanup: str = "") -> Code:
    sums = [[for_pick(pick, scope) for pick in picks] for picks in choice]
    terms = [each[0] if len(each) == 1 else call("merged", *each) for each in sums]
    code = terms[0] if len(terms) == 1 else Call("", tuple(terms), "", " or ")
    return call("clean", literal(cleanup), code) if cleanup else code


def for_pick(pick: Pick, scope: str) -> Code:
    """An expression for its values in `scope`, which is the name of a page or a row."""
    code: Call
    if pick.data:
        found = _found_in_data(pick, pick.data, scope)
        code = call("paragraphs" if pick.take == "lines" else "strings", found)
    else:
        code = _found_in_markup(pick, scope)
    if pick.beside:
        code = call(pick.beside[0], literal(pick.beside[1]), code)
    if (index := pick.index) is not None:
        code = code._replace(closing=f"{code.closing}[{index or ''}:{index + 1 or ''}]")
    for pattern in pick.patterns:
        code = call("part", literal(pattern), code)
    if pick.split:
        code = call("split", literal(pick.split), code)
    return call("distinct", code) if pick.distinct else code


def _scoped(pick: Pick, scope: str) -> list[Code]:
    """The first arguments of a helper: where to select, and what."""
    if pick.header:
        return [call("column", scope, literal(pick.header)), literal(pick.selector.css)]
    if not pick.selector.parts:
        return [f"Tags([{scope}])", literal(":scope")]
    return [scope, _selector_list([each.css for each in pick.selectors])]


def _found_in_markup(pick: Pick, scope: str) -> Call:
    if not pick.selector.parts and pick.take == "attribute" and pick.attribute != "class":
        return Call("tidy([", (call(f"{scope}.get", literal(pick.attribute), '""'),), "])")
    if not pick.selector.parts and pick.take == "text":
        return Call("tidy([", (call("text", scope),), "])")
    arguments = _scoped(pick, scope)
    if pick.take == "attribute":
        arguments.append(literal(pick.attribute))
    elif pick.take in ("largest", "smallest"):
        arguments.append("max" if pick.take == "largest" else "min")
    elif pick.take == "hidden text":
        arguments.append("without=" + literal(f"script, style, {pick.without}".strip(", ")))
    elif pick.take == "text" and pick.without:
        arguments.append("without=HIDDEN + " + literal(f", {pick.without}"))
    return call(_HELPERS[pick.take], *arguments)


def _selector_list(selectors: list[str]) -> Code:
    """A long one has a line for each selector."""
    whole = literal(", ".join(selectors))
    if len(whole) < _LONGEST_LIST:
        return whole
    return Call(
        "", (*(literal(f"{each}, ") for each in selectors[:-1]), literal(selectors[-1])), "", " "
    )


def _found_in_data(pick: Pick, data: Data, scope: str) -> Call:
    steps = [("@type", data.kind)] * bool(data.kind) + list(data.path)
    path = [_step(step) for step in steps]
    if data.is_linked:
        return call("linked_data", "page", *path)
    source: Code = scope
    if data.variable:
        source = call("assigned", "page", literal(data.variable))
    elif pick.selector.parts or pick.attribute:
        name = [literal(pick.attribute)] * bool(pick.attribute)
        source = call("json_in", *_scoped(pick, scope), *name)
    return call("dig", source, *path)


def _step(step: str | int | tuple[str, str]) -> str:
    if isinstance(step, tuple):
        return f"{{{literal(step[0])}: {literal(step[1])}}}"
    return literal(step) if isinstance(step, str) else str(step)
