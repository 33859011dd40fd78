"""Write an export from some of the pages, and run it on all of them."""

from collections.abc import Callable, Sequence

from studio.engine.errors import ExtractorError
from studio.engine.export.checking import Difference, Export, difference
from studio.engine.export.script import write_script
from studio.engine.export.table import write_table
from studio.engine.export.writing import Example, Writer, Written
from studio.engine.extract import Extractor
from studio.engine.features import evenly
from studio.engine.page import Page


def write_regex(extractor: Extractor, examples: Sequence[Example]) -> Written:
    pattern = extractor.raw_pattern(examples)
    return Written(pattern.text, pattern.records, pattern.gaps)


WRITERS = {
    "python": Writer("the script", "py", "text/x-python", write_script),
    "selectors": Writer("the table of selectors", "csv", "text/csv", write_table),
    "regex": Writer("the regular expression", "txt", "text/plain", write_regex),
}

# An export is written from this many pages. If it fails on others, it is written once more, from
# up to as many of those as well.
_EXAMPLES = 20

LazyPage = Page | Callable[[], Page]
"""A page, or a way to load it, so that a large set need not be in memory."""


def export(
    extractor: Extractor,
    pages: Sequence[LazyPage],
    form: str,
    *,
    on_page: Callable[[int], object] = lambda done: None,
) -> Export:
    """`form` is a key of `WRITERS`. `on_page` is told how many pages have been checked."""
    if form not in WRITERS:
        raise ExtractorError(f"An export is one of {', '.join(WRITERS)}.")
    if not extractor.is_labelled:
        raise ExtractorError("There is nothing to export yet: label a field first.")
    if not pages:
        raise ExtractorError("An export needs pages, to be written from and checked on.")
    writer = WRITERS[form]

    def load(number: int) -> Example:
        page = each if isinstance(each := pages[number], Page) else each()
        return Example(page, extractor.extract(page))

    def check(written: Written) -> tuple[Export, list[int]]:
        differences: dict[int, Difference] = {}
        doubted = 0
        for number in range(len(pages)):
            example = examples.get(number) or load(number)
            doubted += bool(example.extraction.doubted)
            if found := difference(written, example):
                differences[number] = found
            on_page(number + 1)
        differing = tuple(differences.values())
        remarks = (*written.notes, *_untyped(extractor))
        result = Export(
            written.text, writer.title, len(pages), differing, written.gaps, remarks, doubted
        )
        unseen = (number for number in differences if number not in examples)
        return result, [n for n in unseen if not differences[n].is_only_in(written.gaps)]

    examples = {number: load(number) for number in evenly(range(len(pages)), _EXAMPLES)}
    first, missed = check(writer.write(extractor, list(examples.values())))
    if not missed:
        return first
    examples |= {number: load(number) for number in evenly(missed, _EXAMPLES)}
    second, _ = check(writer.write(extractor, list(examples.values())))
    return min(first, second, key=lambda each: len(each.differences))


def _untyped(extractor: Extractor) -> list[str]:
    typed = [
        each.name for each in extractor.fields if each.is_typed and extractor.labels.get(each.name)
    ]
    note = (
        f"It gives {', '.join(typed)} as the page has it. Types and value maps, which make the"
        " typed values in the studio's tables, are not exported."
    )
    return [note] * bool(typed)
