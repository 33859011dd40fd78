"""Put a script together: its `extract`, the helpers that this uses, and the loop over files.

Selectors are planned with the thorough helpers. Each helper then gives way to its plain twin,
unless that reads one of the example pages otherwise.
"""

import warnings
from collections.abc import Iterator, Sequence
from typing import Any

from bs4 import UnusualUsageWarning
from w3lib.encoding import resolve_encoding

from studio.engine.errors import StudioError
from studio.engine.export.plan import Plan, designs, plan
from studio.engine.export.script import code, copying
from studio.engine.export.script.code import INDENT, Code, literal
from studio.engine.export.script.reading import SCOPES, SoupReader
from studio.engine.export.writing import Example, Written, constants, unplanned
from studio.engine.extract import Extractor
from studio.engine.page import Page
from studio.engine.records import Record

# Beautiful Soup warns of XHTML, and of a text that looks like an address.
warnings.filterwarnings("ignore", category=UnusualUsageWarning)

_HEADER = '''\
"""Prints a line of JSON for each page. It carries no doubts: it cannot tell if the site changes.

    pip install beautifulsoup4%s
    python SCRIPT PAGES... > records.jsonl
"""'''
_MAIN = """if __name__ == "__main__":
    for given in map(Path, sys.argv[1:] or sys.exit(__doc__)):
        if not given.exists():
            sys.exit(f"{given}: no such file or folder")
        for path in sorted(%s) if given.is_dir() else [given]:
            if not (records := extract(path.read_bytes())):
                print(f"{path}: no records", file=sys.stderr)
            name = path.relative_to(given).as_posix() if given.is_dir() else path.name
            print(json.dumps({"page": name, "records": records}))"""
_HTML_FILES, _ALL_FILES = 'given.rglob("*.htm*")', 'filter(Path.is_file, given.rglob("*"))'
_FILLED = "{{name: values for name, values in {}.items() if values}}"
_CHOOSING = '''def extract(html: bytes) -> list[dict[str, list[str]]]:
    """The site has several designs. The one that finds the most values counts."""
    results = (design(html) for design in [{}])
    return max(results, key=lambda records: sum(map(len, records)), default=[])'''


def write_script(extractor: Extractor, examples: Sequence[Example]) -> Written:
    readers = [SoupReader(design) for design in designs(extractor, examples)]
    plans = {reader: plan(reader.design, [reader]) for reader in readers}
    names = ["extract"] if len(plans) == 1 else [f"design_{n + 1}" for n in range(len(plans))]

    def functions(plain: frozenset[str]) -> list[str]:
        return [
            "\n".join(_function(name, extractor, reader, plans[reader], plain))
            for name, reader in zip(names, readers, strict=True)
        ]

    plain: frozenset[str] = frozenset()
    for name in copying.PLAIN:
        if name in copying.called(functions(plain), plain):
            helpers = copying.loaded(plain | {name})
            if all(reader.reads_alike(each, helpers) for reader, each in plans.items()):
                plain |= {name}
    own = functions(plain)
    if len(own) != 1:
        own.insert(0, _CHOOSING.format(", ".join(names)))
    are_named = all(each.page.name.lower().endswith((".htm", ".html")) for each in examples)
    main = _MAIN % (_HTML_FILES if are_named else _ALL_FILES)
    code = copying.with_helpers(own, main, plain)
    text = f"{_HEADER % (' regex' * ('import regex' in code.splitlines()))}\n\n{code}\n"
    program: dict[str, Any] = {"__name__": "exported"}
    exec(compile(text, "<script>", "exec"), program)

    def run(page: Page) -> list[Record]:
        try:
            records: list[Record] = program["extract"](page.raw)
        except Exception as error:  # Whatever stops the script for its user.
            raise StudioError(f"It fails with {type(error).__name__}: {error}.") from None
        return records

    given = {column.name for each in plans.values() for column in each.columns}
    return Written(text, run, notes=unplanned(extractor, given, len(plans)))


def _decoding(pages: Sequence[Page]) -> list[str]:
    """The parser's arguments. The site's encoding is named, if its pages show that it has one."""
    codec, *others = {resolve_encoding(page.document.encoding or "utf-8") for page in pages}
    if others or not codec or (codec != "utf-8" and all(page.raw.isascii() for page in pages)):
        return ["html", '"html.parser"', 'from_encoding="utf-8"']
    return [f'html.decode({literal(codec)}, "replace")', '"html.parser"']


def _function(
    name: str, whole: Extractor, reader: SoupReader, plan: Plan, plain: frozenset[str]
) -> Iterator[str]:
    cleanups = {each.name: each.cleanup for each in whole.fields}

    def fields(*places: str) -> dict[str, Code]:
        return {
            name: code.for_choice(choice, SCOPES[within], cleanups[name])
            for name, within, choice, _ in plan.columns
            if within in places
        }

    fixed: dict[str, Code] = {f: f"[{literal(t)}]" for f, t in constants(whole).items()}
    parser = "BeautifulSoup" if "Soup" in plain else "Soup"
    parsing = code.call(parser, *_decoding([each.page for each in reader.design.samples]))
    yield f"def {name}(html: bytes) -> list[dict[str, list[str]]]:"
    yield from code.lines(parsing, 1, "page = ")
    yield from (f"    {each}(page)" for each in reader.repairs)
    if any("[text" in selector.css for pick in plan.picks for selector in pick.selectors):
        yield "    for tag in page.find_all():  # Lets selectors go by captions: dt[text^='ISBN']."
        yield """        tag["text"] = " ".join(next(tag.stripped_strings, "").split())"""
    if reader.design.extractor.is_list:
        shared = fields("page") | fixed
        yield from _list(plan, fields("row", "run"), shared, fields("above"), fields("step"))
        return
    yield from _assignment("record =", fields("page") | fixed, 1)
    yield f"    found = {_FILLED.format('record')}"
    if (fewest := plan.fewest + len(fixed)) == 1:
        yield "    return [found] if found else []"
    else:
        yield f"    return [found] if len(found) >= {fewest} else []  # An error page has fewer."


Fields = dict[str, Code]


def _list(plan: Plan, own: Fields, shared: Fields, above: Fields, in_step: Fields) -> Iterator[str]:
    if shared:
        yield from _assignment("shared =", shared, 1)
    if plan.rows:
        yield "    records = []"
        yield from code.lines(code.for_rows(plan.rows), 1, "for row in ", ":")
        yield from _assignment("record =", own, 2)
        yield "        if any(record.values()):"
        yield from _assignment("record |=", above, 3) if above else ()
        yield from ["            record |= shared"] * bool(shared)
        yield f"            records.append({_FILLED.format('record')})"
    elif in_step:
        yield from code.lines(in_step.pop(first := next(iter(in_step))), 1, "listed = ")
        yield from [f"    shared = {_FILLED.format('shared')}"] * bool(shared)
        record = f"{{{literal(first)}: [value]}}" + " | shared" * bool(shared)
        yield f"    records = [{record} for value in listed]"
    else:
        yield "    records = []"
    for field, values in in_step.items():
        yield from code.lines(code.call("zip", "records", values), 1, "for record, value in ", ":")
        yield f"        record[{literal(field)}] = [value]"
    yield "    return records"


def _assignment(target: str, fields: Fields, depth: int) -> Iterator[str]:
    yield f"{INDENT * depth}{target} {{"
    for field, expression in fields.items():
        yield from code.lines(expression, depth + 1, f"{literal(field)}: ", ",")
    yield f"{INDENT * depth}}}"
