"""What a field's settings would make of its real values, before they are saved."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from studio.engine.extract.extractor import Extractor
from studio.engine.fields import Field, format_typed, split_price, typed_text
from studio.engine.page import Page
from studio.engine.records import Value


class Tried(NamedTuple):
    seen: str
    """As the page has it."""
    cleaned: str
    cells: tuple[str, ...]
    """As a table has it: one cell, or two for a split price."""
    problem: str


def try_field(extractor: Extractor, field: Field, pages: Iterable[Page]) -> Counter[Tried]:
    """How often each outcome is met, with `field` in place of the field of its name."""
    others = (each for each in extractor.fields if each.name != field.name)
    changed = replace(extractor, fields=(*(Field(each.name) for each in others), field))
    rows = (row for page in pages for row in changed.extract(page).whole_rows)
    return Counter(_tried(field, value) for row in rows for value in row.get(field.name, ()))


def _tried(field: Field, value: Value) -> Tried:
    cells: tuple[str, ...] = (typed_text(value),)
    if field.is_split and value.typed is not None:
        amount, currency = split_price(value.typed)
        cells = (format_typed(amount), currency or "")
    return Tried(value.raw or value.text, value.text, cells, value.problem)
