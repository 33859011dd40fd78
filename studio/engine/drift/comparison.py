"""A batch against the baseline. A change is a finding if it is both beyond chance and large."""

from collections.abc import Iterable, Iterator
from itertools import islice

from studio.engine.drift.chance import threshold
from studio.engine.drift.findings import DriftReport, Finding, Kind
from studio.engine.drift.questions import Question, about_content, about_gaps, about_statuses
from studio.engine.drift.standards import STANDARDS
from studio.engine.extract import Baseline, Profile

# The chances of a false alarm, on a batch drawn from the same pages as the baseline.
_PRESENCE_ERROR, _CONTENT_ERROR = 0.01, 0.005
# With fewer pages on either side, only the plainest changes can be told from chance.
_FEW_PAGES = 5
_EXAMPLES = 3


def compare(baseline: Baseline, profile: Profile) -> DriftReport:
    """What has changed: for each field what is missing, and the plainest change in its values."""
    batch = profile.snapshot()
    pairs = list(_by_layout(baseline, batch))
    content = [question for pair in pairs for question in about_content(*pair)]
    gaps = [question for pair in pairs for question in about_gaps(*pair)]
    looks_alike = not any(map(_is_reversed, content))
    statuses = about_statuses(baseline, batch, trust_guesses=looks_alike)
    missing = _answered([*statuses, *gaps], _PRESENCE_ERROR)
    changed = _answered(content, _CONTENT_ERROR)
    findings = tuple(_finding(question, baseline) for question in (*missing, *changed))
    return DriftReport(findings, bool(findings) or min(baseline.pages, batch.pages) >= _FEW_PAGES)


def _by_layout(baseline: Baseline, batch: Baseline) -> Iterator[tuple[Baseline, Baseline]]:
    """Designs differ, and their shares shift during a transition, so each is held to its own."""
    for layout in sorted({page.layout for page in batch.sample}):
        own = baseline.of_layout(layout)
        yield own if own.sample else baseline, batch.of_layout(layout)


def _is_reversed(question: Question) -> bool:
    """On however few pages."""
    rise = question.after.share - question.before.share
    return question.is_telling and rise >= STANDARDS[question.kind].reversal


def _answered(questions: Iterable[Question], error_rate: float) -> list[Question]:
    """The questions to which the answer is yes. For a field, only the plainest."""
    asked = list(questions)
    limit = threshold([question.chance for question in asked], error_rate)

    def is_finding(question: Question) -> bool:
        return question.is_telling and STANDARDS[question.kind].is_met(
            question.before, question.after, is_beyond_chance=question.chance.p <= limit
        )

    plainest: dict[object, Question] = {}
    for question in sorted(filter(is_finding, asked), key=lambda q: list(Kind).index(q.kind)):
        plainest.setdefault((question.field,) if question.field else question.kind, question)
    return list(plainest.values())


def _finding(question: Question, baseline: Baseline) -> Finding:
    before, after = question.before.share, question.after.share
    showing = sorted((c for c in question.cases if c.share > before), key=lambda case: case.page)
    old = baseline.values(question.field) if question.field else []
    return Finding(
        question.field,
        question.kind,
        f"{after:.0%} {question.claim}, against {before:.0%} in the baseline.",
        round(before, 3),
        round(after, 3),
        tuple(case.page for case in showing),
        _some(values[0].text for values in old),
        _some(case.example for case in showing),
    )


def _some(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(islice(dict.fromkeys(filter(None, texts)), _EXAMPLES))
