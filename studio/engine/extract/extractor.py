"""A template with its groups labelled: the one path from a page to records."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import NamedTuple, Self

from studio.engine.errors import ExtractorError, StudioError
from studio.engine.extract import extractor_file
from studio.engine.extract.doubting import Concern, Jury, mistaken, shifted, spread
from studio.engine.extract.extractor_file import Layout
from studio.engine.extract.profile import Baseline, Profile
from studio.engine.extract.rows import Cells, build_rows
from studio.engine.extract.verdict import judge, one_a_cell
from studio.engine.features import rate
from studio.engine.fields import Field, Locale, check_address, check_columns
from studio.engine.page import Page
from studio.engine.pattern import RawPattern, write_pattern
from studio.engine.records import Doubt, Extraction, Row, Status, Value
from studio.engine.rules import (
    GUESS,
    MOVED,
    Captured,
    Match,
    Matcher,
    NestedTemplate,
    Piece,
    Repetition,
    Template,
    Witness,
    pieces,
)

WHOLE_PAGE = "page"
# A value with no more confidence than this does not speak for the layout that gave it.
_GUESS = 0.5
# What is left of a value's confidence when it was not where it should be.
_WORRIED = 0.65
_ABOUT_PLACE = (GUESS, MOVED, "heading", "company")
_UNPLACED = "unplaced"
_QUOTED = 60
# Without labels there may be thousands of columns, and a pattern is there to be read.
_UNLABELLED_IN_A_PATTERN = 30


class RowChoice(NamedTuple):
    name: str
    description: str


@dataclass(frozen=True)
class Extractor:
    template: Template
    fields: tuple[Field, ...] = ()
    labels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The groups that feed each field. A field that was looked for in vain has an empty entry."""
    row: str | None = None
    """A repetition's name, or "page". With None it follows from the labels."""
    locale: str | None = None
    version: int | None = None
    baseline: Baseline | None = None
    """What it gave on pages that were known to be good. Drift is measured against this."""
    layouts: tuple[Layout, ...] = ()
    """Other designs of the site that are still served. Each page gets the one that fits best."""
    address: str | None = None
    """What links are relative to, on pages whose own address is not known."""

    def __post_init__(self) -> None:
        names = [each.name for each in self.fields]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ExtractorError(f"Two fields are named {twice[0]!r}.")
        check_columns(self.fields)
        if self.locale is not None:
            Locale(self.locale)
        if self.address is not None:
            check_address(self.address)
        known = set(self.template.group_names)
        for name, groups in self.labels.items():
            if name not in names:
                raise ExtractorError(f"There is no field {name!r} to label groups with.")
            if unknown := set(groups) - known:
                raise ExtractorError(f"The template has no group {min(unknown)!r}.")
        if self.row not in (None, WHOLE_PAGE, *self._repetitions) and not any(
            each.name == self.row for each in self.template.repetitions(dict.fromkeys(known, ("",)))
        ):
            raise ExtractorError(f"The template has no repetition {self.row!r} to make a row.")
        if not all(other.is_labelled for other in self._others):
            raise ExtractorError("Another layout of the extractor has no labelled group.")

    @property
    def layout(self) -> Layout:
        return Layout(self.template, self.labels, self.row)

    @cached_property
    def _others(self) -> tuple["Extractor", ...]:
        fields = tuple(f if f in self.constants else replace(f, constant="") for f in self.fields)
        return tuple(
            Extractor(template, fields, labels, row, self.locale, address=self.address)
            for template, labels, row in self.layouts
        )

    @cached_property
    def is_labelled(self) -> bool:
        return any(self.labels.values())

    @cached_property
    def constants(self) -> tuple[Field, ...]:
        """The fields that have their constant, as no design has a label for them."""
        designs = [self.labels, *(layout.labels for layout in self.layouts)]
        return tuple(
            each
            for each in self.fields
            if self.is_labelled and each.constant and not any(d.get(each.name) for d in designs)
        )

    @cached_property
    def columns(self) -> tuple[str, ...]:
        if self.is_labelled:
            return tuple(each.name for each in self.fields)
        return tuple(group.name for group in self.template.groups if group.varies)

    @cached_property
    def fields_of(self) -> dict[str, tuple[str, ...]]:
        """The columns that each group feeds."""
        if not self.is_labelled:
            return {name: (name,) for name in self.columns}
        fields_of: dict[str, tuple[str, ...]] = {}
        for name in self.columns:
            for group in dict.fromkeys(self.labels.get(name, ())):
                fields_of[group] = (*fields_of.get(group, ()), name)
        return fields_of

    @cached_property
    def _repetitions(self) -> dict[str, Repetition]:
        return {each.name: each for each in self.template.repetitions(self.fields_of)}

    def _columns_in(self, repetition: Repetition) -> list[str]:
        inside = {name for group in repetition.heights for name in self.fields_of[group]}
        return [name for name in self.columns if name in inside]

    def row_choices(self) -> list[RowChoice]:
        choices = [RowChoice(WHOLE_PAGE, "The whole page")]
        for name, repetition in self._repetitions.items():
            columns = self._columns_in(repetition)
            listed = ", ".join(columns[:4]) + (", …" if len(columns) > 4 else "")
            choices.append(RowChoice(name, f"Each {repetition.description} ({listed})"))
        return choices

    @cached_property
    def effective_row(self) -> str:
        """The chosen row, else the innermost repetition that holds most of the columns."""
        if self.row is not None:
            return self.row if self.row in self._repetitions else WHOLE_PAGE
        labelled = len({name for names in self.fields_of.values() for name in names})
        sizes = {name: len(self._columns_in(each)) for name, each in self._repetitions.items()}
        sizes = {name: size for name, size in sizes.items() if self._repetitions[name].is_likely}
        fitting = [name for name in reversed(sizes) if sizes[name] > labelled / 2]
        return max(fitting, key=lambda name: sizes[name], default=WHOLE_PAGE)

    @property
    def is_list(self) -> bool:
        return self.effective_row != WHOLE_PAGE

    def witnesses(self, field: str) -> list[Witness]:
        """The places in which the site states a field."""
        return self.template.witnesses(tuple(dict.fromkeys(self.labels.get(field, ()))))

    def switched(self, field: str, witness: str, *, off: bool) -> Self:
        """With one of a field's witnesses left out of the vote, or let in again."""
        if witness not in (each.name for each in self.witnesses(field)):
            raise ExtractorError(f"The field {field!r} has no witness {witness!r}.")
        changed = replace(self, template=self.template.switched(witness, off=off))
        if all(each.standing.off for each in changed.witnesses(field)):
            raise ExtractorError(
                f"That is the last witness of {field}. Take its label away instead."
            )
        return changed

    @cached_property
    def matcher(self) -> Matcher:
        return self.template.matcher(self.fields_of)

    @cached_property
    def _juries(self) -> list[tuple[Field, Jury]]:
        groups, row = self.template.by_name, self.effective_row
        return [
            (each, Jury(each, self.witnesses(each.name), groups[own[0]], row))
            for each in self.fields
            if (own := self.labels.get(each.name))
        ]

    @cached_property
    def _heard(self) -> dict[str, tuple[str, ...]]:
        """`fields_of`, without the groups that are switched off."""
        if not self.is_labelled:
            return self.fields_of
        on = {g for _, jury in self._juries for each in jury.witnesses for g in each.groups}
        return {group: names for group, names in self.fields_of.items() if group in on}

    def extract(self, page: Page | bytes) -> Extraction:
        """The page's records. A page that cannot be read is rejected with a reason."""
        try:
            page = page if isinstance(page, Page) else Page(page)
        except StudioError as error:
            return Extraction([], Status.REJECTED, str(error))
        if not self.layouts:
            return self._with_constants(self._extract(page), page)
        tried = (each._extract(page) for each in (self, *self._others))
        layout, best = max(enumerate(tried), key=lambda each: _fit(each[1]))
        return self._with_constants(replace(best, layout=layout), page)

    def _with_constants(self, found: Extraction, page: Page) -> Extraction:
        for each in self.constants if found.rows else ():
            value = each.constant_value(locale=self.locale, page=page, address=self.address)
            found.constants[each.name] = [value]
            found.typed_fields += (each.name,) * each.is_typed
            if value.problem:
                reason = f"{each.name} “{value.text[:_QUOTED]}”: {value.problem}."
                found.doubted.append(Doubt(each.name, reason, kind="type"))
                found.status, found.reason = Status.PARTIAL, found.reason or reason
                found.only_guessed = False
        return found

    def profile(self, pages: Iterable[Page] = ()) -> Profile:
        """What it gives on these pages, to compare with a baseline or to become one."""
        profile = Profile(each.name for each in self.fields)
        for page in pages:
            profile.add(page.name or page.sha256, self.extract(page))
        return profile

    def with_baseline(self, pages: Iterable[Page]) -> Self:
        return replace(self, baseline=self.profile(pages).baseline())

    def _extract(self, page: Page) -> Extraction:
        try:
            if objection := self.template.fingerprint.objection(page):
                return Extraction([], Status.REJECTED, objection)
            return self.assemble(page, self.matcher(page))
        except StudioError as error:
            return Extraction([], Status.REJECTED, str(error))

    def cells(self, match: Match) -> tuple[list[Cells], list[tuple[str, Concern]]]:
        """The rows after the vote, and what is amiss in them, by field."""
        repetition = self._repetitions.get(self.effective_row)
        own: list[Captured] = []
        seconds: Cells = {}
        for value in match.captured:
            if value.group not in self._heard:
                seconds.setdefault(value.group, []).append(value)
            elif self.is_labelled or not (value.worry and value.worry.kind == GUESS):
                own.append(value)
        rows = build_rows(own, self.fields_of, repetition) or [{}] * (repetition is None)
        concerns = [
            (jury.name, concern)
            for _, jury in self._juries
            for concern in jury.settle(rows, seconds, match, is_list=bool(repetition))
        ]
        if concerns:
            concerns += [
                *shifted(concerns, rows, self.template, self.labels),
                *mistaken(concerns, rows),
            ]
            concerns += spread(concerns, rows) if repetition else ()
        return rows if any(rows) else [], concerns

    def assemble(self, page: Page, match: Match) -> Extraction:
        """The records in what the matcher found."""
        all_cells, concerns = self.cells(match)
        rows = [
            {name: self._values(cells[name]) for name in self.columns if name in cells}
            for cells in all_cells
        ]
        doubts = [
            Doubt(name, f"{name} {why.reason}.", record, tuple(map(self._values, others)), why.kind)
            for name, (why, record, others) in concerns
        ]
        only_guessed = bool(doubts) and all(c.worry.kind in _ABOUT_PLACE for _, c in concerns)
        for each, _ in self._juries:
            if each.required or not each.is_plain:
                found = list(self._typed(each, rows, page))
                doubts, only_guessed = found + doubts, only_guessed and not found
        doubts = one_a_cell(doubts)
        fixed = {each.name for each in self.constants}
        usual = [each.name for each, jury in self._juries if each.required or jury.always]
        doubts += [
            Doubt(name, f"{name} is empty: this design has no known place for it.", kind=_UNPLACED)
            for name, groups in self.labels.items()
            if rows and not groups and name not in fixed
        ]
        status, reason = judge(rows, doubts, usual, is_list=self.is_list)
        typed = tuple(each.name for each, _ in self._juries if each.is_typed)
        if status is Status.REJECTED:
            return Extraction([], status, reason, typed)
        return Extraction(rows, status, reason, typed, only_guessed, doubted=doubts)

    def _values(self, cell: list[Captured]) -> list[Value]:
        values = []
        for _, witness, text, certainty, place, worry in cell:
            group, rater = self._raters[witness]
            values.append(
                Value(text, group, certainty * _WORRIED if worry else certainty, place, rater)
            )
        return values

    @cached_property
    def _raters(self) -> dict[str, tuple[str, Callable[[str], float]]]:
        """By a witness's group: the template's group that it speaks for, and that one's rating."""
        seconds = (each.name for name in self.labels for each in self.witnesses(name))
        owners = {
            name: self.template.by_name[name.partition(".")[0]]
            for name in (*self.fields_of, *seconds)
        }
        return {name: (group.name, partial(rate, group.likeness)) for name, group in owners.items()}

    def _typed(self, field: Field, rows: list[Row], page: Page) -> Iterator[Doubt]:
        """Clean and type a field's values in place."""
        for index, row in enumerate(rows):
            if field.required and field.name not in row:
                reason = f"The required field {field.name} is missing."
                yield Doubt(field.name, reason, index, kind="required")
            for value in () if field.is_plain else row.get(field.name, ()):
                field.apply(value, locale=self.locale, page=page, address=self.address)
                if value.problem:
                    reason = f"{field.name} “{value.text[:_QUOTED]}”: {value.problem}."
                    yield Doubt(field.name, reason, index, kind="type")

    def expression(self, simplified: bool = False) -> list[Piece]:
        fields_of = self.fields_of if self.is_labelled else {}
        parts = self.template.expression(fields_of if simplified else None)
        return pieces(parts, fields_of, by_field=simplified)

    def notation(self, simplified: bool = False) -> str:
        """The template as the paper writes it: `<b>{A}</b>(<br/>{B})*`."""
        return "".join(piece.text for piece in self.expression(simplified))

    def raw_pattern(self, examples: Sequence[tuple[Page, Extraction]] = ()) -> RawPattern:
        """A regular expression fitted to these pages. With none, it is drafted from the rules."""
        designs = (self, *self._others)
        hints = {
            name: "".join(text for each in designs for text in each._specimens(name)[:1])
            for name in self.columns[: None if self.is_labelled else _UNLABELLED_IN_A_PATTERN]
            if name not in (each.name for each in self.constants)
        }
        made_up = [
            (page := Page(f"\ufeff{text}".encode()), each.assemble(page, each.matcher(page)))
            for each in (() if examples else designs)
            for text in each._specimens()
        ]
        is_sketchy = bool(made_up) and isinstance(self.template, NestedTemplate)
        pattern = write_pattern(examples or made_up, hints, self.is_list, is_sketchy)
        fixed = {each.name: each.constant for each in self.constants}
        pattern = replace(pattern, constants=fixed)
        return pattern if examples else pattern.as_draft()

    def _specimens(self, column: str = "") -> list[str]:
        own = {group: names for group, names in self.fields_of.items() if column in ("", *names)}
        return self.template.specimens(own) if own else []

    @cached_property
    def _drafted(self) -> RawPattern:
        return self.raw_pattern()

    def pattern(self) -> str:
        """The drafted regular expression, to `fullmatch` on `template.normalise(page)`."""
        return self._drafted.whole_page

    def pattern_agrees(self, page: Page) -> bool:
        """Whether the drafted regular expression gives the extractor's records."""
        try:
            return self._drafted.records(page) == self.extract(page).records
        except StudioError:
            return False

    def lean(self) -> Self:
        """With only what extraction, drift and repair need: no groups that feed no field."""
        if not self.is_labelled:
            return self
        return replace(
            self,
            template=self.template.only(self.fields_of),
            row=self.row and self.effective_row,
            layouts=tuple(each.lean().layout for each in self._others),
        )

    def dumps(self) -> str:
        contents = extractor_file.Contents(
            self.template,
            self.fields,
            self.labels,
            self.row,
            self.locale,
            self.version,
            self.baseline,
            self.layouts,
            self.address,
        )
        return extractor_file.write(contents)

    @classmethod
    def loads(cls, text: str | bytes) -> Self:
        return cls(*extractor_file.read(text))

    def save(self, path: str | PathLike[str]) -> None:
        Path(path).write_bytes(self.lean().dumps().encode())

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        return cls.loads(Path(path).read_bytes())


def _fit(extraction: Extraction) -> tuple[bool, bool, float]:
    values = (value for row in extraction.rows for cell in row.values() for value in cell)
    weight = sum(value.confidence - _GUESS for value in values)
    return bool(extraction.rows), all(d.kind == _UNPLACED for d in extraction.doubted), weight
