"""The table's lines, and their form as CSV."""

import csv
import io
from collections.abc import Sequence
from typing import NamedTuple

from studio.engine.export.plan import Language, Pick, is_plain, xpath_string

ROWS = "_rows"
"""In place of a field's name. No field's starts with an underscore."""

TEXT_AFTER = "/following-sibling::node()[1][self::text()]"
_ALWAYS = ("field", "within", "css", "xpath", "take")
_TAKES = ("text", "spaced text", "own text", "text after", "selected", "attribute", "json")
# A spreadsheet would run such a cell, unless an apostrophe goes before it.
_FORMULA = ("=", "+", "-", "@", "\t", "\r", "'")


class Line(NamedTuple):
    """docs/exporting.md says what each column means."""

    design: str = ""
    field: str = ""
    combine: str = ""
    within: str = ""
    css: str = ""
    xpath: str = ""
    take: str = ""
    json_path: str = ""
    number: str = ""
    pattern: str = ""
    split: str = ""
    distinct: str = ""
    clean_up: str = ""
    constant: str = ""
    note: str = ""


def can_state(pick: Pick, language: Language) -> bool:
    if (
        pick.take not in _TAKES
        or pick.beside
        or pick.header
        or (pick.data and not pick.data.jmespath)
    ):
        return False
    return language == "xpath" or pick.take != "text after"


def line_for(pick: Pick, language: Language) -> Line:
    take: str = pick.take
    css_end = xpath_end = ""
    if take == "attribute":
        name = pick.attribute
        take = f"attribute {name}"
        xpath_end = f"/@{name}" if is_plain(name) else f"/@*[name()={xpath_string(name)}]"
    elif take == "own text":
        xpath_end = "/text()"
    elif take == "text after":
        take, xpath_end = "own text", TEXT_AFTER
    elif take == "selected":
        take, css_end, xpath_end = "text", " option[selected]", "//option[@selected]"
    elif pick.data and (pick.attribute or pick.data.variable):
        take = f"json in {pick.attribute}" if pick.attribute else f"json after {pick.data.variable}"
    if language == "css":
        selector = ", ".join((each.css or ":scope") + css_end for each in pick.selectors)
    else:
        selector = " | ".join(each.xpath + xpath_end for each in pick.selectors)
    return Line(
        **{language: selector},
        take=take,
        json_path=pick.data.jmespath if pick.data else "",
        number="" if pick.index is None else str(pick.index + 1 if pick.index >= 0 else pick.index),
        pattern="\n".join(pick.patterns),
        split=pick.split,
        distinct="yes" * pick.distinct,
    )


def write_csv(lines: Sequence[Line]) -> str:
    """Without the columns that no line uses."""
    columns = [c for c in Line._fields if c in _ALWAYS or any(getattr(n, c) for n in lines)]
    file = io.StringIO()
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(columns)
    for line in lines:
        cells = ((getattr(line, column), column) for column in columns)
        writer.writerow("'" * (c.startswith(_FORMULA) and n != "number") + c for c, n in cells)
    return file.getvalue()


def read_csv(text: str) -> list[Line]:
    rows = csv.DictReader(io.StringIO(text))
    return [Line(**{name: cell.removeprefix("'") for name, cell in row.items()}) for row in rows]
