"""The questions that are put to a batch. Each asks whether a share has risen since the baseline.

Values on one page tend to be alike, so the cases that are counted are pages: each gives the share
of its values of which the answer is yes.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from statistics import fmean, median, mode
from typing import NamedTuple

from studio.engine.drift.findings import Kind
from studio.engine.drift.standards import Tally
from studio.engine.extract import Baseline, Column, Seen, Sighting
from studio.engine.features import how_like, rarity, shape, shares, value_traits

# A page with three or more different values counts as this many cases. That is what four values
# are worth if they correlate by a third.
_LIST_WEIGHT = 2
# A length or a count is unusual if it differs from the baseline's median by this factor.
_FACTOR = 1.5
# Two fields have been exchanged if their values are, together, this much more like each other's.
_EXCHANGE_GAIN = 0.1
_SHAPES = {
    "url": "are links",
    "price": "are prices",
    "date": "are dates",
    "number": "are numbers",
    "code": "are digits with punctuation",
    "measure": "start with a number",
    "mark": "are only punctuation",
    "text": "are plain text",
}


class Case(NamedTuple):
    share: float
    size: int = 1
    """Of how many values or records that is the share."""


class Question(NamedTuple):
    field: str | None
    kind: Kind
    claim: str
    """Follows the share: "of the values of price are dates"."""
    answer: Callable[[Sighting], Case | None]
    """None for a page that has no say."""

    def tally(self, pages: Sequence[Sighting]) -> Tally:
        cases = list(filter(None, map(self.answer, pages)))
        weights = [_LIST_WEIGHT if case.size > 2 else 1 for case in cases]
        return Tally(sum(c.share * w for c, w in zip(cases, weights, strict=True)), sum(weights))


def about_pages(baseline: Baseline) -> Iterator[Question]:
    def is_empty(page: Sighting) -> Case | None:
        return None if page.status == "rejected" else Case(not page.records)

    yield Question(None, Kind.EMPTY, "of the pages have no records", is_empty)
    yield from _about_size(None, Kind.RECORDS, "{} records", lambda page: page.records, baseline)


def about_gaps(field: str) -> Iterator[Question]:
    def lacking(page: Sighting) -> Case | None:
        filled = column.filled if (column := page.column(field)) else 0
        return Case(1 - filled / page.records, page.records) if page.records else None

    def has_none(page: Sighting) -> Case | None:
        return Case(not page.column(field)) if page.records > 1 else None

    yield Question(field, Kind.FILL, f"of the records lack {field}", lacking)
    # A field that only some records of a list have is still on nearly every page.
    yield Question(field, Kind.FILL, f"of the pages have no {field} in any record", has_none)


def about_values(field: str, baseline: Baseline, batch: Baseline) -> Iterator[Question]:
    """The batch suggests the shapes, captions and texts to ask about."""

    def ask(kind: Kind, claim: str, holds: Callable[[Seen, Sighting], bool]) -> Question:
        def answer(page: Sighting) -> Case | None:
            values = column.values if (column := page.column(field)) else ()
            return Case(fmean(holds(v, page) for v in values), len(values)) if values else None

        return Question(field, kind, f"of the values of {field} {claim}", answer)

    def is_copy(value: Seen, page: Sighting) -> bool:
        others = (column for column in page.columns if column.field != field)
        return any(value.text == other.text for column in others for other in column.values)

    def has_several(page: Sighting) -> Case | None:
        return Case(column.count > column.filled) if (column := page.column(field)) else None

    def size(measure: Callable[[Column], float]) -> Callable[[Sighting], float]:
        return lambda page: measure(column) if (column := page.column(field)) else 0

    old, new = baseline.values(field), batch.values(field)
    if not (old and new):
        return
    name, text = mode(value.name for value in new), mode(value.text for value in new)
    kind = mode(shape(value.text) for value in new)
    yield ask(Kind.COPY, "repeat another field's", is_copy)
    if name.endswith(":") and mode(value.name for value in old).endswith(":"):
        yield ask(Kind.NAME, f"stand after “{name}”", lambda v, _: v.name == name)
    yield ask(Kind.SHAPE, _SHAPES[kind], lambda v, _: shape(v.text) == kind)
    yield ask(Kind.TITLE, "are not in the page's title", lambda v, _: not v.in_title)
    claim = f"of the pages have a record with several values of {field}"
    yield Question(field, Kind.SEVERAL, claim, has_several)
    yield ask(Kind.CONSTANT, f"are “{text}”", lambda v, _: v.text == text)
    length = size(lambda column: fmean(value.length for value in column.values))
    yield from _about_size(field, Kind.LENGTH, "{} characters", length, baseline)
    count = size(lambda column: column.count / column.filled)
    yield from _about_size(field, Kind.COUNT, "{} values", count, baseline)


def _about_size(
    field: str | None, kind: Kind, what: str, size: Callable[[Sighting], float], baseline: Baseline
) -> Iterator[Question]:
    """A page whose size is 0 has no say."""
    usual = median([own for page in baseline.sample if (own := size(page))] or [0])
    low, high = round(usual / _FACTOR), round(usual * _FACTOR)

    def ask(bound: str, holds: Callable[[float], bool]) -> Question:
        claim = "of the pages have " + f"{field} cells of " * bool(field) + what.format(bound)
        return Question(field, kind, claim, lambda p: Case(holds(n)) if (n := size(p)) else None)

    yield ask(f"fewer than {low}", lambda own: own < low)
    yield ask(f"more than {high}", lambda own: own > high)


def about_exchanges(fields: Sequence[str], baseline: Baseline) -> Iterator[Question]:
    """Do two fields both fit better under each other's name? Chance seldom does that."""

    traits_of = cache(value_traits)

    def traits(values: Sequence[Seen]) -> Mapping[str, float]:
        return shares([traits_of(v.text, v.length, v.in_title) for v in values])

    known = {field: traits(values) for field in fields if (values := baseline.values(field))}
    weight = cache(rarity(list(known.values())))

    @cache
    def fits(column: Column) -> dict[str, float]:
        own = traits(column.values)
        return {field: how_like(usual, own, weight) for field, usual in known.items()}

    def ask(field: str, other: str) -> Question:
        def answer(page: Sighting) -> Case | None:
            if not ((a := page.column(field)) and (b := page.column(other))):
                return None
            gains = fits(a)[other] - fits(a)[field], fits(b)[field] - fits(b)[other]
            # Where one of them is plainly at home, the other's gain is no sign of an exchange.
            is_exchanged = sum(gains) > _EXCHANGE_GAIN and min(gains) > -_EXCHANGE_GAIN / 2
            return Case(is_exchanged, len(a.values))

        claim = f"of the pages have {field} and {other} in each other's place"
        return Question(field, Kind.EXCHANGE, claim, answer)

    return (ask(field, other) for field in known for other in known if other != field)
