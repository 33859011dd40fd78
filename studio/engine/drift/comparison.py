"""A batch against the baseline. A change is a finding if it is both beyond chance and large."""

from collections.abc import Iterable
from itertools import islice

from studio.engine.drift.chance import Tally, of_rise, threshold
from studio.engine.drift.findings import DriftReport, Finding, Kind
from studio.engine.drift.profile import Baseline, Profile
from studio.engine.drift.questions import Question, about_content, about_presence

# The chances of a false alarm, on a batch drawn from the same pages as the baseline.
_PRESENCE_ERROR, _CONTENT_ERROR = 0.01, 0.005
# The least rise of a share that is a finding. Batches differ in subject as well as by chance, and
# the more a share depends on the subject, the further it must move.
_LEAST_RISE = {
    Kind.REJECTED: 0.05,
    Kind.PARTIAL: 0.1,
    Kind.FILL: 0.2,
    Kind.NAME: 0.3,
    Kind.SHAPE: 0.3,
    Kind.SWAP: 0.4,
    Kind.RECORDS: 0.5,
    Kind.CHARACTERS: 0.6,
    Kind.LENGTH: 0.6,
    Kind.COUNT: 0.6,
    Kind.CONSTANT: 0.8,
}
_EXAMPLES = 3


def compare(baseline: Baseline, profile: Profile) -> DriftReport:
    """What has changed: for each field what is missing, and the plainest change in its values."""
    batch = profile.snapshot()
    missing = _answered(about_presence(baseline, batch), _PRESENCE_ERROR)
    changed: dict[str | None, Question] = {}
    for question in _answered(about_content(baseline, batch), _CONTENT_ERROR):
        changed.setdefault(question.field, question)
    findings = tuple(_finding(question, baseline) for question in (*missing, *changed.values()))
    worst = of_rise(Tally(baseline.rejected, baseline.pages), Tally(batch.pages, batch.pages))
    return DriftReport(findings, bool(findings) or worst.p <= _PRESENCE_ERROR)


def _answered(questions: Iterable[Question], error_rate: float) -> list[Question]:
    asked = list(questions)
    limit = threshold([question.chance for question in asked], error_rate)
    risen = (
        question
        for question in asked
        if question.is_telling
        and question.chance.p <= limit
        and question.after.share - question.before.share >= _LEAST_RISE[question.kind]
    )
    return sorted(risen, key=lambda question: list(Kind).index(question.kind))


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
