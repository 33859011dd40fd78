"""Put a script together: its `extract`, the helpers that this uses, and their imports."""

import ast
import codecs
import inspect
import warnings
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from bs4 import UnusualUsageWarning

from studio.engine.errors import StudioError
from studio.engine.export.plan import Column, Design, Plan, designs, plan
from studio.engine.export.script import code, parts
from studio.engine.export.script.code import INDENT, Code, literal
from studio.engine.export.script.reading import SCOPES, SoupReader
from studio.engine.export.writing import Example, Written, constants, unplanned
from studio.engine.extract import Extractor
from studio.engine.page import Page
from studio.engine.records import Record

# Beautiful Soup warns of XHTML, and of a text that looks like an address.
warnings.filterwarnings("ignore", category=UnusualUsageWarning)

_HEADER = '''"""Prints a line of JSON for each page. PAGES are HTML files, or folders of them.

    pip install beautifulsoup4 regex
    python SCRIPT PAGES... > records.jsonl

Exported from Trinity Studio. It carries no doubts: it will not notice when the site changes.
"""'''
_DIVIDER = "# Nothing below is particular to the site."
_FOOTER = 'if __name__ == "__main__":\n    main()'
# Python's codecs for the encodings that browsers read more widely than their names say.
_CODECS = {
    "utf-8": "utf-8-sig",
    "utf-16le": "utf-16",
    "utf-16be": "utf-16",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "euc-kr": "cp949",
    "big5": "big5hkscs",
    "windows-874": "cp874",
    "iso-8859-8-i": "iso-8859-8",
    "x-mac-cyrillic": "mac-cyrillic",
}
# The mended parser makes a script longer, so it has to save this much in the cost of selectors.
_MENDING = 1
_UTF8 = _CODECS["utf-8"]


class _Planned(NamedTuple):
    plan: Plan
    parser: str
    repairs: list[str]
    is_list: bool


def write_script(extractor: Extractor, examples: Sequence[Example]) -> Written:
    planned = [_planned(design) for design in designs(extractor, examples)]
    names = ["extract"] if len(planned) == 1 else [f"design_{n + 1}" for n in range(len(planned))]
    decoding = _decoding([each.page for each in examples])
    own = [
        "\n".join(_function(name, each, extractor, decoding))
        for name, each in zip(names, planned, strict=True)
    ]
    if len(own) != 1:
        own.insert(0, _CHOOSING.format(", ".join(names)))
    are_named = all(each.page.name.lower().endswith((".htm", ".html")) for each in examples)
    text = _with_helpers(own, reads_all_files=not are_named)
    program: dict[str, Any] = {"__name__": "exported"}
    exec(compile(text, "<script>", "exec"), program)

    def run(page: Page) -> list[Record]:
        try:
            records: list[Record] = program["extract"](page.raw)
        except Exception as error:  # Whatever stops the script for its user.
            raise StudioError(f"It fails with {type(error).__name__}: {error}.") from None
        return records

    given = {column.name for each in planned for column in each.plan.columns}
    return Written(text, run, notes=unplanned(extractor, given, len(planned)))


_CHOOSING = '''def extract(html: bytes) -> list[Record]:
    """The site has several designs. The one that finds the most values counts."""
    results = (design(html) for design in [{}])
    return max(results, key=lambda records: sum(map(len, records)), default=[])'''


def _decoding(pages: Sequence[Page]) -> str:
    """The expression that decodes `html`.

    Left to itself, Beautiful Soup guesses, and by whatever libraries happen to be installed.
    """
    names = [(page.document.encoding or "utf-8").lower() for page in pages]
    others = [name for name in names if name != "utf-8"]
    if not others:
        return f'html.decode("{_UTF8}", "replace")'
    name = max(others, key=others.count)
    try:
        codecs.lookup(codec := _CODECS.get(name, name))
    except LookupError:
        codec = "windows-1252"
    if len(others) == len(names) and name != "windows-1252":
        return f'html.decode({literal(codec)}, "replace")'
    return f'UnicodeDammit(html, ["utf-8", {literal(codec)}]).unicode_markup'


def _planned(design: Design) -> _Planned:
    """With the plain parser, unless the markup is too sloppy for it."""
    nodes = [value.node for each in design.samples for value in each.sightings]
    repairs = ["unfold"] * bool(design.inlaid_fields)
    repairs += ["unmask"] * any(
        n.element is not None and n.element.xpath("descendant-or-self::*[@data-cfemail]") != []
        for n in nodes
    )
    sources = {each.number: each.page.source for each in design.samples}
    plain, mended = (SoupReader(sources, parser, repairs) for parser in ("BeautifulSoup", "Soup"))
    made, parser = plan(design, [plain]), "BeautifulSoup"
    if (made.misses or made.is_makeshift) and not mended.builds_alike(plain):
        other = plan(design, [mended])
        if (other.misses, other.cost + _MENDING) < (made.misses, made.cost):
            made, parser = other, "Soup"
    selectors = (selector for pick in made.picks for selector in pick.selectors)
    has_captions = any("[text" in test.sibling + test.css for s in selectors for test in s.tests)
    return _Planned(made, parser, repairs + ["add_texts"] * has_captions, design.extractor.is_list)


def _function(name: str, planned: _Planned, extractor: Extractor, decoding: str) -> Iterator[str]:
    plan, cleanups = planned.plan, {each.name: each.cleanup for each in extractor.fields}

    def values(column: Column) -> Code:
        return code.for_choice(column.choice, SCOPES[column.within], cleanups[column.name])

    def fields(*places: str) -> dict[str, Code]:
        return {each.name: values(each) for each in plan.columns if each.within in places}

    fixed: dict[str, Code] = {f: f"[{literal(text)}]" for f, text in constants(extractor).items()}
    yield f"def {name}(html: bytes) -> list[Record]:"
    yield from code.lines(code.call(planned.parser, decoding, '"html.parser"'), 1, "page = ")
    yield from (f"    {each}(page)" for each in planned.repairs)
    if not planned.is_list:
        yield from _assignment("record", fields("page") | fixed, 1)
        fewest = plan.fewest + len(fixed)
        if fewest == 1:
            yield "    return [filled(record)] if filled(record) else []"
        else:
            yield "    # With fewer fields it is another kind of page, such as an error page."
            yield f"    return [filled(record)] if len(filled(record)) >= {fewest} else []"
        return
    shared, in_step = fields("page") | fixed, fields("step")
    if shared:
        yield from _assignment("shared", shared, 1)
    rest = [*["shared"] * bool(shared), *["section"] * bool(fields("above"))]
    if plan.rows:
        yield "    records = []"
        yield from code.lines(code.for_rows(plan.rows), 1, "for row in ", ":")
        yield from _assignment("record", fields("row", "run"), 2)
        yield "        if filled(record):"
        if section := fields("above"):
            yield from _assignment("section", section, 3)
        yield f"            records.append(filled({' | '.join(['record', *rest])}))"
    elif in_step:
        yield from code.lines(in_step.pop(first := next(iter(in_step))), 1, "values = ")
        record = f"{{{literal(first)}: [value]}}" + " | filled(shared)" * bool(shared)
        yield f"    records = [{record} for value in values]"
    else:
        yield "    records = []"
    for field, expression in in_step.items():
        yield from code.lines(
            code.call("zip", "records", expression), 1, "for record, value in ", ":"
        )
        yield f"        record[{literal(field)}] = [value]"
    yield "    return records"


def _assignment(name: str, fields: dict[str, Code], depth: int) -> Iterator[str]:
    yield f"{INDENT * depth}{name} = {{"
    for field, expression in fields.items():
        yield from code.lines(expression, depth + 1, f"{literal(field)}: ", ",")
    yield f"{INDENT * depth}}}"


class _Helper(NamedTuple):
    source: str
    uses: frozenset[str]
    is_constant: bool


@cache
def _helpers() -> tuple[dict[str, _Helper], list[ast.Import | ast.ImportFrom]]:
    """What `parts` defines, by name and in its order, and what it imports."""
    source = inspect.getsource(parts)
    lines, helpers, imports = source.splitlines(), {}, []
    for node in ast.parse(source).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            imports.append(node)
        elif isinstance(node, ast.Assign | ast.FunctionDef | ast.ClassDef):
            start = node.lineno - 1 - lines[node.lineno - 2].startswith("#")
            name = ast.unparse(node.targets[0]) if isinstance(node, ast.Assign) else node.name
            text = "\n".join(lines[start : node.end_lineno])
            helpers[name] = _Helper(text, _names(text), isinstance(node, ast.Assign))
    del helpers["extract"]
    return helpers, imports


def _names(source: str) -> frozenset[str]:
    return frozenset(n.id for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Name))


def _with_helpers(own: list[str], *, reads_all_files: bool) -> str:
    helpers, imports = _helpers()
    used = {"main"}.union(*map(_names, own))
    while more := {n for name in used & helpers.keys() for n in helpers[name].uses} - used:
        used |= more
    standard: list[str] = []
    installed: list[str] = []
    for node in imports:
        if names := [alias.name for alias in node.names if alias.name in used]:
            module = getattr(node, "module", None)
            line = f"from {module} " * bool(module) + f"import {', '.join(names)}"
            (installed if (module or names[0]) in ("regex", "bs4") else standard).append(line)
    copied = [helper for name, helper in helpers.items() if name in used]
    record, *constants = [each.source for each in copied if each.is_constant]
    top = "\n\n".join([_HEADER, "\n".join(standard), "\n".join(installed), record])
    *functions, main = [each.source for each in copied if not each.is_constant]
    if reads_all_files:
        main = main.replace('folder.rglob("*.htm*")', 'filter(Path.is_file, folder.rglob("*"))')
    rest = ["\n".join([_DIVIDER, *constants]), *functions, main, _FOOTER]
    return "\n\n\n".join([top, *own, *rest]) + "\n"
