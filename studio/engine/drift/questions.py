"""The questions that are put to a batch. Each asks whether a share has risen since the baseline.

Values on one page tend to be alike, so the cases that are counted are pages: each gives the share
of its values that have the trait.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import combinations
from statistics import fmean, median

from studio.engine.drift.chance import Chance, Tally, of_rise
from studio.engine.drift.findings import Kind
from studio.engine.drift.resemblance import Resemblance
from studio.engine.drift.standards import STANDARDS
from studio.engine.extract import Baseline, Column, Seen, Sighting
from studio.engine.features import shape

# A page with three or more different values counts as this many cases. That is what four values
# are worth if they correlate by a third.
_LIST_WEIGHT = 2
# A length or a count has changed if its median has by this factor, and by more than 1.
_FACTOR = 1.25
# An exchange mirrors the margin by which two fields used to differ. Between two that hardly did,
# chance alone gains up to this much.
_GAIN_BETWEEN_LIKES = 5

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
_CHARACTERS: dict[str, Callable[[str], bool]] = {
    "digits": str.isdigit,
    "letters": str.isalpha,
    "small letters": str.islower,
    "spaces": str.isspace,
}


@dataclass(frozen=True)
class Case:
    page: str
    share: float
    weight: int = 1
    example: str = ""


@dataclass(frozen=True)
class Question:
    field: str | None
    kind: Kind
    claim: str
    """Follows the share: "of the values of price are dates"."""
    before: Tally
    after: Tally
    cases: Sequence[Case]
    """The batch's."""
    is_telling: bool = True
    """Whether a rise would mean anything."""

    @cached_property
    def chance(self) -> Chance:
        return of_rise(self.before, self.after)


def _ask(
    field: str | None,
    kind: Kind,
    claim: str,
    before: Sequence[Case],
    after: Sequence[Case],
    is_telling: bool = True,
) -> Question:
    return Question(field, kind, claim, _tally(before), _tally(after), after, is_telling)


def _tally(cases: Sequence[Case]) -> Tally:
    return Tally(sum(c.share * c.weight for c in cases), sum(c.weight for c in cases))


def about_statuses(
    baseline: Baseline, batch: Baseline, *, trust_guesses: bool
) -> Iterator[Question]:
    """Do pages go missing?"""
    for kind in (Kind.REJECTED, Kind.PARTIAL):
        before, after = (Tally(getattr(each, kind), each.pages) for each in (baseline, batch))
        cases = [Case(page.page, page.status == kind) for page in batch.sample]
        is_excused = kind is Kind.PARTIAL and trust_guesses and _only_guesses_rose(baseline, batch)
        yield Question(None, kind, f"of the pages are {kind}", before, after, cases, not is_excused)


def about_gaps(baseline: Baseline, batch: Baseline) -> Iterator[Question]:
    """Do records or fields go missing?"""
    old, new = ([p for p in each.sample if p.status != "rejected"] for each in (baseline, batch))
    empty = ([Case(page.page, not page.records) for page in pages] for pages in (old, new))
    yield _ask(None, Kind.EMPTY, "of the pages have no records", next(empty), next(empty))
    for field in _shared_fields(baseline, batch):
        lacking = _lacking(old, field), _lacking(new, field)
        yield _ask(field, Kind.FILL, f"of the records lack {field}", *lacking)
        # A field that only some records of a list have is still on nearly every page.
        had, has = (
            [Case(page.page, not page.column(field)) for page in pages if page.records > 1]
            for pages in (old, new)
        )
        yield _ask(field, Kind.FILL, f"of the pages have no {field} in any record", had, has)


def _only_guesses_rose(baseline: Baseline, batch: Baseline) -> bool:
    """A guess that lost no field is judged by its value, as any other value is."""
    before, after = baseline.fill_rates, batch.fill_rates
    if any(before[name] and not after[name] for name in _shared_fields(baseline, batch)):
        return False
    usual = {name for name in _shared_fields(baseline, batch) if before[name] == 1}

    def is_harmed(page: Sighting) -> bool:
        whole = {column.field for column in page.columns if column.filled == page.records}
        return page.status == "partial" and not (page.only_guessed and whole >= usual)

    harmed = Tally(sum(map(is_harmed, batch.sample)), len(batch.sample))
    rise = harmed.share - Tally(baseline.partial, baseline.pages).share
    return rise < STANDARDS[Kind.PARTIAL].least_rise and any(
        page.only_guessed for page in batch.sample
    )


def _lacking(pages: Sequence[Sighting], field: str) -> list[Case]:
    def share(page: Sighting) -> float:
        column = page.column(field)
        return 1 - column.filled / page.records if column else 1

    return [Case(page.page, share(page), _weight(page.records)) for page in pages if page.records]


def _shared_fields(baseline: Baseline, batch: Baseline) -> list[str]:
    return [field for field in baseline.fields if field in batch.fields]


def about_content(baseline: Baseline, batch: Baseline) -> Iterator[Question]:
    """Is what comes out unlike what came out before?"""
    sizes = [
        [(page.page, float(page.records), "") for page in each.sample if page.records]
        for each in (baseline, batch)
    ]
    yield from _about_sizes(None, Kind.RECORDS, "of the pages have {} records", *sizes)
    resemblance = Resemblance({field: baseline.values(field) for field in baseline.fields})
    for pair in combinations(_shared_fields(baseline, batch), 2):
        yield from _about_exchange(pair, baseline, batch, resemblance)
    for field in _shared_fields(baseline, batch):
        values = _Values(field, baseline, batch)
        if values.old and values.new:
            yield values.about_swap(resemblance)
            yield _about_copies(field, baseline, batch)
            yield from values.about_traits()
            yield from values.about_sizes()


def _about_exchange(
    pair: tuple[str, str], baseline: Baseline, batch: Baseline, resemblance: Resemblance
) -> Iterator[Question]:
    """Do two fields both fit better under each other's name? Chance seldom does that."""

    def gains(side: Baseline) -> list[tuple[str, tuple[Column, Column], float]]:
        both = ((page.page, page.column(pair[0]), page.column(pair[1])) for page in side.sample)
        return [
            (page, (a, b), resemblance.exchange_gain(a, b, is_counted=side is baseline))
            for page, a, b in both
            if a and b
        ]

    old, new = gains(baseline), gains(batch)
    if not old or not new:
        return
    margin = max(-fmean(gain for _, _, gain in old), 0)
    needed = max(margin / 3, _GAIN_BETWEEN_LIKES - margin)
    for index, (field, other) in enumerate((pair, pair[::-1])):
        before, after = (
            [
                Case(
                    page,
                    gain > needed,
                    _weight(len(both[index].values)),
                    both[index].values[0].text,
                )
                for page, both, gain in side
            ]
            for side in (old, new)
        )
        claim = f"of the pages have {field} and {other} in each other's place"
        yield _ask(field, Kind.EXCHANGE, claim, before, after)


def _about_copies(field: str, baseline: Baseline, batch: Baseline) -> Question:
    """A field that has lost its place often reads its neighbour's."""

    def case(page: Sighting, own: Column) -> Case:
        others = {v.text for column in page.columns if column is not own for v in column.values}
        hits = [value.text for value in own.values if value.text in others]
        return _case(page.page, own, hits)

    before, after = (
        [case(page, own) for page in side.sample if (own := page.column(field))]
        for side in (baseline, batch)
    )
    claim = f"of the values of {field} repeat another field's"
    return _ask(field, Kind.COPY, claim, before, after)


def _case(page: str, column: Column, hits: list[str]) -> Case:
    size = len(column.values)
    return Case(page, len(hits) / size, _weight(size), "".join(hits[:1]))


Size = tuple[str, float, str]
"""A page, a figure for it, and an example."""


def _about_sizes(
    field: str | None, kind: Kind, claim: str, old: Sequence[Size], new: Sequence[Size]
) -> Iterator[Question]:
    """Cut all pages, ranked together, where the batch would end if it held only the extremes."""
    if not old or not new:
        return
    usual, now = (median(size for _, size, _ in sizes) for sizes in (old, new))
    is_telling = max(usual, now) >= max(_FACTOR * min(usual, now), min(usual, now) + 1)
    for sign, bound in ((1, "at most"), (-1, "at least")):
        cut = _cut(sorted(sign * size for _, size, _ in (*old, *new)), len(new))
        before, after = (
            [Case(page, sign * size <= cut, example=example) for page, size, example in sizes]
            for sizes in (old, new)
        )
        yield _ask(
            field, kind, claim.replace("{}", f"{bound} {sign * cut:.0f}"), before, after, is_telling
        )


def _cut(ranked: list[float], wanted: int) -> float:
    """The size up to which there are most nearly `wanted` pages. Equal sizes stay together."""
    counts = {size: count for count, size in enumerate(ranked, 1)}
    return min(counts, key=lambda size: abs(counts[size] - wanted))


class _Values:
    """One field's values in the baseline and in the batch."""

    def __init__(self, field: str, baseline: Baseline, batch: Baseline) -> None:
        self.field = field
        self.old, self.new = (
            [(page.page, column) for page in each.sample if (column := page.column(field))]
            for each in (baseline, batch)
        )

    def _about(self, kind: Kind, claim: str, has: Callable[[Seen], bool]) -> Question:
        def case(page: str, column: Column) -> Case:
            return _case(page, column, [value.text for value in column.values if has(value)])

        before, after = ([case(*each) for each in pages] for pages in (self.old, self.new))
        return _ask(self.field, kind, f"of the values of {self.field} {claim}", before, after)

    def about_swap(self, resemblance: Resemblance) -> Question:
        field = self.field
        old = [resemblance.nearest(column, is_counted=True) for _, column in self.old]
        new = [resemblance.nearest(column) for _, column in self.new]
        other = max(sorted({*old, *new} - {field}), key=(old + new).count, default=None)
        before, after = (
            [
                Case(page, name == other, _weight(len(column.values)), column.values[0].text)
                for (page, column), name in zip(pages, names, strict=True)
            ]
            for pages, names in ((self.old, old), (self.new, new))
        )
        claim = f"of the values of {field} look like those of {other}"
        return _ask(field, Kind.SWAP, claim, before, after)

    def about_traits(self) -> Iterator[Question]:
        values = [value for _, column in self.old + self.new for value in column.values]
        for kind in sorted({shape(value.text) for value in values}):
            yield self._about(Kind.SHAPE, _SHAPES[kind], partial(_has_shape, kind))
        for noun, test in _CHARACTERS.items():
            yield self._about(Kind.CHARACTERS, f"have {noun}", partial(_has_any, test, True))
            yield self._about(Kind.CHARACTERS, f"have no {noun}", partial(_has_any, test, False))
        yield self._about(Kind.TITLE, "are not in the page's title", lambda v: not v.in_title)
        for text, _ in Counter(value.text for value in values).most_common(1):
            yield self._about(Kind.CONSTANT, f"are “{text}”", partial(_is_text, text))
        names = Counter(value.name for value in values if value.name.endswith(":"))
        if sum(value.name in names for _, c in self.old for value in c.values[:1]) * 2 > len(
            self.old
        ):
            for name, _ in names.most_common(2):
                yield self._about(Kind.NAME, f"stand after “{name}”", partial(_has_name, name))

    def about_sizes(self) -> Iterator[Question]:
        before, after = (
            [Case(page, column.count > column.filled) for page, column in pages]
            for pages in (self.old, self.new)
        )
        claim = f"of the pages have a record with several values of {self.field}"
        yield _ask(self.field, Kind.SEVERAL, claim, before, after)
        measures: tuple[tuple[Kind, str, Callable[[Column], float]], ...] = (
            (Kind.LENGTH, "of {} characters", lambda c: fmean(v.length for v in c.values)),
            (Kind.COUNT, "of {} values", lambda c: c.count / c.filled),
        )
        for kind, claim, measure in measures:
            old, new = (
                [(page, round(measure(column)), column.values[0].text) for page, column in pages]
                for pages in (self.old, self.new)
            )
            claim = f"of the pages have {self.field} cells {claim}"
            yield from _about_sizes(self.field, kind, claim, old, new)


def _weight(values: int) -> int:
    return _LIST_WEIGHT if values > 2 else 1


def _has_shape(kind: str, value: Seen) -> bool:
    return shape(value.text) == kind


def _has_any(test: Callable[[str], bool], wanted: bool, value: Seen) -> bool:
    return any(map(test, value.text)) == wanted


def _is_text(text: str, value: Seen) -> bool:
    return value.text == text


def _has_name(name: str, value: Seen) -> bool:
    return value.name == name
