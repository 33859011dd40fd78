"""Make the table: one plan in XPath and one in CSS, on shared lines wherever they read alike."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import zip_longest
from typing import Any

from studio.engine.export.plan import (
    Column,
    Design,
    Language,
    Pick,
    Plan,
    Rows,
    Within,
    designs,
    plan,
)
from studio.engine.export.table.lines import ROWS, Line, can_state, line_for, read_csv, write_csv
from studio.engine.export.table.running import BrowserTree, ParselTree, Tree
from studio.engine.export.writing import Example, Written, constants, unplanned
from studio.engine.extract import Extractor
from studio.engine.page import Page
from studio.engine.records import Record

_INLAID = "stands in a comment, a frame or a shadow root, which selectors do not enter"


class _Reader:
    def __init__(self, trees: Mapping[int, Tree], language: Language) -> None:
        self._trees, self.language = trees, language
        self._rows = cache(self._find_rows)

    def _find_rows(self, example: int, rows: Rows) -> list[Any]:
        return self._trees[example].matches(None, line_for(rows.pick, self.language))

    def can_run(self, pick: Pick) -> bool:
        return can_state(pick, self.language)

    def count(self, example: int, rows: Rows) -> int:
        return len(self._rows(example, rows))

    def cells(self, example: int, rows: Rows | None, within: Within, pick: Pick) -> list[list[str]]:
        line = line_for(pick, self.language)._replace(within=within)
        return self._trees[example].cells(self._rows(example, rows) if rows else [], line)


def write_table(extractor: Extractor, examples: Sequence[Example]) -> Written:
    studied = list(designs(extractor, examples))
    lines = [
        line._replace(design=str(number) * (len(studied) > 1))
        for number, design in enumerate(studied, 1)
        for line in _lines(design, extractor)
    ]
    text = write_csv(lines)
    lines = read_csv(text)
    given = {line.field for line in lines}
    gaps = {name: _INLAID for each in studied for name in each.inlaid_fields if name not in given}
    notes = unplanned(extractor, given | gaps.keys(), len(studied))
    in_css = {line.field for line in lines if line.css} | {ROWS}
    only_xpath = {line.field: None for line in lines if line.xpath and line.field not in in_css}
    if only_xpath:
        notes.append(
            f"There is only XPath for {', '.join(only_xpath)}: no CSS selector was right both in"
            " parsel and in a browser. CSS cannot test a caption."
        )

    def run(tree: Callable[[Page, Language], Tree], language: Language, page: Page) -> list[Record]:
        records = tree(page, language).records(lines)
        if language == "xpath" or not only_xpath:
            return records
        whole = tree(page, "xpath").records(lines)
        rest = ({name: each[name] for name in each if name not in in_css} for each in whole)
        return [own | other for own, other in zip_longest(records, rest, fillvalue=Record())]

    elsewhere = {
        "With CSS in parsel": partial(run, ParselTree, "css"),
        "With XPath in a browser": partial(run, BrowserTree, "xpath"),
        "With CSS in a browser": partial(run, BrowserTree, "css"),
    }
    return Written(text, partial(run, ParselTree, "xpath"), gaps, notes, elsewhere)


def _plan(design: Design, language: Language) -> Plan:
    readers = [
        _Reader({each.number: tree(each.page, language) for each in design.samples}, language)
        for tree in (ParselTree, BrowserTree)
    ]
    return plan(design, readers)


def _lines(design: Design, extractor: Extractor) -> Iterator[Line]:
    xpath, css = _plan(design, "xpath"), _plan(design, "css")
    by_name = {column.name: column for column in css.columns}
    if xpath.rows and not css.rows:
        by_name = {}
    columns = [each for each in xpath.columns if each.name not in design.inlaid_fields]
    if xpath.rows and columns:
        yield from _shared(_row_lines(xpath.rows, "xpath"), _row_lines(css.rows, "css"))
    cleanups = {each.name: each.cleanup for each in extractor.fields}
    for column in columns:
        in_css = by_name.get(column.name)
        in_css = in_css if in_css and in_css.misses <= column.misses else None
        css_lines = _column_lines(in_css, "css") if in_css else []
        shared = _shared(_column_lines(column, "xpath"), css_lines)
        note = _note(column, in_css)
        yield from (n._replace(clean_up=cleanups[n.field], note=note * bool(n.css)) for n in shared)
    yield from (Line(field=name, constant=text) for name, text in constants(extractor).items())


def _row_lines(rows: Rows | None, language: Language) -> list[Line]:
    if rows is None:
        return []
    line = line_for(rows.pick, language)
    return [line._replace(field=ROWS, within="page", take=line.take * bool(line.json_path))]


def _column_lines(column: Column, language: Language) -> list[Line]:
    return [
        line_for(pick, language)._replace(
            field=column.name, within=column.within, combine="also" if n else "else" * bool(number)
        )
        for number, picks in enumerate(column.choice)
        for n, pick in enumerate(picks)
    ]


def _shared(in_xpath: list[Line], in_css: list[Line]) -> list[Line]:
    if [n._replace(xpath="") for n in in_xpath] != [n._replace(css="") for n in in_css]:
        return in_css + in_xpath
    return [a._replace(css=b.css) for a, b in zip(in_xpath, in_css, strict=True)]


def _note(in_xpath: Column, in_css: Column | None) -> str:
    def reads_text(column: Column) -> bool:
        picks = (pick for picks in column.choice for pick in picks)
        return any(pick.selector.reads_text or pick.patterns for pick in picks)

    is_weaker = in_css and reads_text(in_xpath) and not reads_text(in_css)
    return "The XPath goes by a caption, which CSS cannot: it is the safer one." * bool(is_weaker)
