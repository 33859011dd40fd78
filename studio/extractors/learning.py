"""The jobs that learn a page set's template and label it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from django.contrib.auth.models import User

from studio.annotations.services import true_annotations
from studio.api.errors import ConflictError
from studio.engine import Extractor, LearningError, Page, StudioError, learn
from studio.engine.evidence import DEFAULT_LEARNER, LEARNERS, NOTHING_FITS
from studio.engine.limits import LEARNING_PAGES
from studio.engine.papers import Options
from studio.extractors import (
    carrying,
    drafts,
    evidence,
    examples,
    groups,
    history,
    proposing,
    sampling,
)
from studio.extractors.carrying import Outcome
from studio.extractors.models import Draft, JobKind, Template
from studio.jobs import services as jobs
from studio.jobs.models import Job
from studio.jobs.running import Attempt
from studio.pagesets import services as stored_pages
from studio.pagesets.models import PageSet
from studio.projects.services import fields_for

# The learner picks a varied sample from this many times the pages that it will use.
CANDIDATES_A_PAGE = 6
# How far the progress bar has come when each step ends.
READ, LEARNT, LABELLED = 0.15, 0.7, 0.85


def start_learning(
    page_set: PageSet,
    author: User,
    learner: str = DEFAULT_LEARNER,
    options: Mapping[str, Any] | None = None,
    pages: Sequence[int] = (),
) -> Job:
    if learner not in LEARNERS:
        raise StudioError(f"The learner is one of {', '.join(LEARNERS)}.")
    if not page_set.pages.exists():
        raise StudioError("This page set has no pages to learn from. Upload some first.")
    if page_set.captures.filter(pk__in=pages).count() < len(set(pages)):
        raise StudioError("Some of the chosen pages are not in this page set.")
    _engine_options(**(options or {}))  # Raises for parameters that do not go together.
    parameters = {"learner": learner, "options": options or {}, "pages": pages}
    return jobs.start(JobKind.LEARN, page_set.project_id, page_set.pk, author, parameters)


def learn_as_before(page_set: PageSet, author: User) -> Job:
    """With the learner and the parameters of its draft, if it has one."""
    if (draft := drafts.find_draft(page_set)) is None:
        return start_learning(page_set, author)
    learner = drafts.template_of(draft).learner
    return start_learning(page_set, author, learner, drafts.options(draft))


def start_labelling(page_set: PageSet, author: User, pages: Sequence[int] = ()) -> Job:
    drafts.draft_of(page_set)
    annotated = page_set.captures.filter(annotation__in=true_annotations(page_set))
    if not annotated.exists():
        raise StudioError("No page is annotated yet. Import annotations, or type some.")
    if annotated.filter(pk__in=pages).count() < len(set(pages)):
        raise StudioError("Some of the chosen pages are not annotated pages of this page set.")
    return jobs.start(JobKind.LABEL, page_set.project_id, page_set.pk, author, {"pages": pages})


def run_learning(attempt: Attempt) -> None:
    page_set, parameters = _page_set(attempt), attempt.job.parameters
    chosen = parameters["pages"] or examples.spread(
        examples.without_test_pages(stored_pages.ids(page_set.pages.all())),
        int(LEARNING_PAGES.value * CANDIDATES_A_PAGE),
    )
    sources = proposing.Sources.of(page_set)
    learn_as_asked = partial(
        learn,
        learner=parameters["learner"],
        options=_engine_options(**parameters["options"]),
        progress=lambda part, message: attempt.report(READ + part * (LEARNT - READ), message),
    )
    try:
        learnt = learn_as_asked(_read(chosen, attempt))
    except LearningError as error:
        if not sources:
            raise
        try:  # A single page shows no template, but its fields can be found by their traits.
            placed = learn_as_asked(_read(chosen, attempt), kind=sources.kind, like=sources.like)
        except LearningError:
            raise error from None
        learnt = Extractor(placed.template)
    why = sampling.why(page_set, learnt.template, chosen, ticked=bool(parameters["pages"]))
    _despite_edits(lambda: _adopt(attempt, learnt, why, sources))


def run_labelling(attempt: Attempt) -> None:
    _despite_edits(lambda: _relabel(attempt))


def _page_set(attempt: Attempt) -> PageSet:
    return PageSet.objects.get(jobs=attempt.job)


def _engine_options(min_size: int = 1, max_size: int | None = None, **tokens: Any) -> Options:
    return Options(min_size, max_size, Options().tokenisation.but(**tokens))


def _read(page_ids: Sequence[int], attempt: Attempt) -> Iterator[Page]:
    for done, page in enumerate(stored_pages.load(page_ids)):
        attempt.report(READ * done / len(page_ids), f"Reading page {done + 1} of {len(page_ids)}")
        yield page.to_engine()


def _despite_edits(step: Callable[[], None]) -> None:
    """Labels that someone saves while `step` runs are not overwritten: it starts again."""
    while True:
        with suppress(ConflictError):
            return step()


def _adopt(attempt: Attempt, learnt: Extractor, why: str, sources: proposing.Sources) -> None:
    """Make a new template the draft's, with the labels so far, and proposals for the rest."""
    attempt.report(LEARNT, "Labelling the groups")
    page_set = _page_set(attempt)
    old = drafts.find_draft(page_set)
    pages = examples.learning_pages(page_set, learnt.template.learnt_from)
    seen = {*learnt.template.learnt_from, *(old.labelled_from if old else ())}
    shown = examples.annotated(page_set, seen, chosen=())
    fields = fields_for(page_set)
    learnt = replace(learnt, fields=fields, locale=page_set.locale or None)
    outcome = carrying.carried(old and proposing.drop(old), learnt, shown, pages)
    outcome = proposing.completed(outcome, sources, pages)
    template = _surveyed(attempt, outcome.extractor, pages, attempt.job.parameters["options"])
    template.why_learnt = why
    _save(attempt, old, template, outcome, shown, f"Learnt from {_count(len(pages), 'page')}")


def _relabel(attempt: Attempt) -> None:
    attempt.report(READ, "Looking for the annotated values")
    page_set = _page_set(attempt)
    old = drafts.draft_of(page_set)
    before = drafts.to_engine(old)
    pages = examples.learning_pages(page_set, before.template.learnt_from)
    shown = examples.annotated(page_set, drafts.pages_seen(old), attempt.job.parameters["pages"])
    outcome = carrying.from_annotated(old, shown, pages)
    after = outcome.extractor
    if not (found := [name for name in outcome.wanted if after.labels.get(name)]):
        raise LearningError(NOTHING_FITS)
    labels = {name: some or before.labels.get(name, ()) for name, some in after.labels.items()}
    outcome = replace(
        outcome,
        extractor=replace(after, labels={**before.labels, **labels}),
        notes={name: outcome.notes[name] for name in found},
        wanted=found,
        problems=_unplaced(outcome),
    )
    template = _surveyed(attempt, after, pages, drafts.options(old))
    template.why_learnt = drafts.why_learnt(old)
    message = f"Labelled {_count(len(found), 'field')} from {_count(len(shown), 'page')}"
    _save(attempt, old, template, outcome, shown, message)


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _unplaced(outcome: Outcome) -> list[str]:
    return [
        f"No group was found for the field {name!r}. Give it one yourself."
        for name in sorted(outcome.wanted)
        if not outcome.extractor.labels.get(name)
    ]


def _surveyed(
    attempt: Attempt, extractor: Extractor, pages: Sequence[Page], options: Mapping[str, Any]
) -> Template:
    attempt.report(LABELLED, "Collecting each group's values")
    return groups.surveyed(_page_set(attempt), extractor.template, pages, options)


def _save(
    attempt: Attempt,
    old: Draft | None,
    template: Template,
    outcome: Outcome,
    shown: Sequence[examples.Example],
    message: str,
) -> None:
    page_set = _page_set(attempt)
    with (
        attempt.succeeding(message, outcome.problems + _unplaced(outcome)),
        history.step(page_set, attempt.job.author, old.revision if old else None, message) as draft,
    ):
        template.save()
        draft.template = template
        draft.picks = old.picks if old else {}
        draft.labels = drafts.labels_by_key(page_set, outcome.extractor.labels)
        draft.row = outcome.extractor.row or ""
        draft.labelled_from = [*draft.labelled_from, *(page.sha256 for page, _ in shown)]
        evidence.store(draft, outcome.notes)
        proposing.keep_settings(draft, outcome.extractor)
