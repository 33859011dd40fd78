"""The job that tries every learner on the same pages and annotations."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.contrib.auth.models import User

from studio.annotations.services import annotations_of, true_annotations
from studio.annotations.work import RANDOM_ORDER
from studio.engine import Page, StudioError, learn
from studio.engine.evidence import LEARNERS
from studio.engine.scoring import Report, score
from studio.extractors import examples
from studio.jobs import services as jobs
from studio.jobs.models import Job
from studio.jobs.running import Attempt
from studio.pagesets import services as pages
from studio.pagesets.models import PageSet
from studio.projects.services import fields_for
from studio.review.models import Comparison, JobKind
from studio.review.scores import summarise

LEARNING_PAGES = 20
# Enough for an interval of a few points, and the job stays short on any set.
SCORED_PAGES = 200
# Two pages to learn from, and one to score on.
FEWEST_PAGES = 3


def start(page_set: PageSet, author: User) -> Job:
    if true_annotations(page_set).count() < 2 or page_set.pages.count() < FEWEST_PAGES:
        raise StudioError(
            "Comparing needs three pages, two of them annotated: one to label from, one to score."
        )
    return jobs.start(JobKind.COMPARE, page_set.project_id, page_set.pk, author, {})


def run(attempt: Attempt) -> None:
    page_set = PageSet.objects.get(jobs=attempt.job)
    shuffled = page_set.pages.order_by(*RANDOM_ORDER)
    annotated = shuffled.filter(annotation__in=true_annotations(page_set))
    hashes = dict(annotated.values_list("pk", "blob")[: SCORED_PAGES + LEARNING_PAGES])
    truth = annotations_of(page_set, hashes)
    fullest_first = sorted(truth, key=lambda pk: (not truth[pk].records, hashes[pk]))
    teaching = fullest_first[: min(examples.ENOUGH_EXAMPLES, (len(truth) + 1) // 2)]
    room = LEARNING_PAGES - len(teaching)
    others = pages.ids(shuffled.exclude(blob__in=hashes.values())[:room])
    # Annotated pages make up the number, but half of them are kept to score on.
    spare = fullest_first[len(teaching) : len(truth) // 2][: room - len(others)]
    taught = {hashes[pk] for pk in teaching + spare}
    scored = [pk for pk in truth if hashes[pk] not in taught][:SCORED_PAGES]
    if not scored:
        raise StudioError("No annotated page is left to score on. Annotate a different page.")
    shown = [(page.to_engine(), truth[page.pk]) for page in pages.load(teaching)]
    sample = [page for page, _ in shown] + [p.to_engine() for p in pages.load(others + spare)]
    fields = fields_for(page_set)

    def trial(learner: str) -> dict[str, Any]:
        def report(share: float, step: str) -> None:
            attempt.report((LEARNERS.index(learner) + share) / len(LEARNERS), f"{learner}: {step}")

        def learning(share: float, step: str) -> None:
            report(share / 2, step)

        copies = _copies(sample)
        annotated = [(copy, known) for copy, (_, known) in zip(copies, shown, strict=False)]
        started = time.monotonic()
        learnt = learn(copies, learner=learner, annotations=annotated, progress=learning)
        seconds = time.monotonic() - started
        known = {field.name for field in fields}
        labels = {name: groups for name, groups in learnt.labels.items() if name in known}
        extractor = replace(learnt, fields=fields, labels=labels, locale=page_set.locale or None)
        total = Report()
        for done, page in enumerate(pages.load(scored)):
            report(0.5 + done / len(scored) / 2, f"Scoring page {done + 1} of {len(scored)}")
            total.pages += score([(truth[page.pk], extractor.extract(page.to_engine()))]).pages
        return {"scores": summarise(total, [field.name for field in fields]), "seconds": seconds}

    trials = []
    for learner in LEARNERS:
        outcome: dict[str, Any] = {"learner": learner, "scores": None, "seconds": None, "error": ""}
        try:
            outcome |= trial(learner)
        except StudioError as error:
            outcome["error"] = str(error)
        trials.append(outcome)
    results = {
        "learning_pages": len(sample),
        "labelling_pages": len(shown),
        "scored_pages": len(scored),
        "trials": trials,
    }
    with attempt.succeeding("Compared the learners"):
        Comparison.objects.update_or_create(page_set=page_set, defaults={"results": results})


def _copies(sample: Sequence[Page]) -> list[Page]:
    """Not yet parsed, so that the first learner's time is not the only one to include that."""
    return [Page(p.raw, p.name, encoding=p.given_encoding, url=p.url) for p in sample]


def latest(page_set: PageSet) -> dict[str, Any] | None:
    found = Comparison.objects.filter(page_set=page_set).first()
    return {**found.results, "created_at": found.created_at} if found else None
