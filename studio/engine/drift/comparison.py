"""A batch against the baseline. A change is a finding if it is both beyond chance and large."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from studio.engine.drift import questions
from studio.engine.drift.findings import DriftReport, Finding, Kind
from studio.engine.drift.questions import Case, Question
from studio.engine.drift.standards import STANDARDS, Tally
from studio.engine.extract import Baseline, Profile, Sighting

# With fewer pages on either side, only the plainest changes can be told from chance.
_FEW_PAGES = 5
_EXAMPLES = 3


def compare(baseline: Baseline, profile: Profile) -> DriftReport:
    """What has changed: for each field what is missing, and the plainest change in its values."""
    batch = profile.snapshot()
    fields = [field for field in baseline.fields if field in batch.fields]
    found = list(_about_statuses(baseline, batch, fields))
    # Designs differ, and their shares shift during a transition, so each is held to its own.
    for layout in sorted({page.layout for page in batch.sample}):
        old, new = baseline.of_layout(layout), batch.of_layout(layout)
        old = old if old.sample else baseline
        asked = [*questions.about_pages(old), *questions.about_exchanges(fields, old)]
        for field in fields:
            asked += [*questions.about_gaps(field), *questions.about_values(field, old, new)]
        for question in asked:
            tallies = question.tally(old.sample), question.tally(new.sample)
            found += _finding(question, *tallies, old, new)
    plainest: dict[object, Finding] = {}
    for each in sorted(found, key=lambda finding: list(Kind).index(finding.kind)):
        plainest.setdefault((each.field, each.kind is Kind.FILL) if each.field else each.kind, each)
    is_conclusive = bool(found) or min(baseline.pages, batch.pages) >= _FEW_PAGES
    return DriftReport(tuple(plainest.values()), is_conclusive)


def _about_statuses(
    baseline: Baseline, batch: Baseline, fields: Sequence[str]
) -> Iterator[Finding]:
    """These are counted on all pages, and not only on the sample."""
    always = {field for field in fields if baseline.fill_rates[field] == 1}

    def is_harmed(page: Sighting) -> bool:
        """A guess that lost no field is judged by its value, as any other value is."""
        whole = {column.field for column in page.columns if column.filled == page.records}
        return page.status == "partial" and not (page.only_guessed and whole >= always)

    def check(kind: Kind, holds: Callable[[Sighting], bool]) -> list[Finding]:
        before, after = (Tally(getattr(each, kind), each.pages) for each in (baseline, batch))
        question = Question(None, kind, f"of the pages are {kind}", lambda page: Case(holds(page)))
        return _finding(question, before, after, baseline, batch)

    yield from check(Kind.REJECTED, lambda page: page.status == "rejected")
    partial = [page for page in batch.sample if page.status == "partial"]
    harmed = Tally(batch.partial * sum(map(is_harmed, partial)) / (len(partial) or 1), batch.pages)
    if STANDARDS[Kind.PARTIAL].is_met(Tally(baseline.partial, baseline.pages), harmed):
        yield from check(Kind.PARTIAL, lambda page: page.status == "partial")


def _finding(
    question: Question, before: Tally, after: Tally, baseline: Baseline, batch: Baseline
) -> list[Finding]:
    """One, or none."""
    field, kind, claim, answer = question
    if not STANDARDS[kind].is_met(before, after):
        return []
    showing = [p for p in batch.sample if (case := answer(p)) and case.share > before.share]
    showing.sort(key=lambda page: page.page)
    return [
        Finding(
            field,
            kind,
            f"{after.share:.0%} {claim}, against {before.share:.0%} in the baseline.",
            round(before.share, 3),
            round(after.share, 3),
            tuple(page.page for page in showing),
            _examples(field, baseline.sample),
            _examples(field, showing),
        )
    ]


def _examples(field: str | None, pages: Iterable[Sighting]) -> tuple[str, ...]:
    texts = (c.values[0].text for page in pages for c in page.columns if c.field == field)
    return tuple(islice(dict.fromkeys(texts), _EXAMPLES))
