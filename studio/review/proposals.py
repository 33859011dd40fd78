"""Labelling from annotations, in two steps: a job proposes, and a person accepts."""

from collections.abc import Collection
from itertools import islice
from typing import Any

from django.contrib.auth.models import User

from studio.annotations.services import true_annotations
from studio.api.errors import ConflictError
from studio.engine import Extractor, StudioError
from studio.engine.scoring import score
from studio.extractors import carrying, drafts, evidence, examples, groups, history
from studio.extractors.models import Draft
from studio.jobs import services as jobs
from studio.jobs.models import Job
from studio.jobs.running import Attempt
from studio.pagesets.models import PageSet
from studio.review.models import JobKind, Proposal

SAMPLES = 3


def start(page_set: PageSet, author: User) -> Job:
    drafts.draft_of(page_set)
    if not true_annotations(page_set).exists():
        raise StudioError("No page has a confirmed annotation yet. Annotate one, or import some.")
    return jobs.start(JobKind.PROPOSE, page_set.project_id, page_set.pk, author, {})


def run(attempt: Attempt) -> None:
    attempt.report(0.1, "Looking for the annotated values")
    page_set = PageSet.objects.get(jobs=attempt.job)
    draft = drafts.draft_of(page_set)
    before = drafts.to_engine(draft)
    shown = examples.annotated(page_set, drafts.pages_seen(draft), chosen=())
    learning_pages = examples.learning_pages(page_set, before.template.learnt_from)
    outcome = carrying.from_annotated(draft, shown, learning_pages)
    after, wanted = outcome.extractor, outcome.wanted

    attempt.report(0.8, "Checking the groups against the annotations")
    extractions = [(annotation, after.extract(page)) for page, annotation in shown]
    now = score((annotation, before.extract(page)) for page, annotation in shown).fields
    then = score(extractions).fields

    def samples(name: str) -> list[str]:
        rows = (row for _, extraction in extractions for row in extraction.rows)
        return list(islice(dict.fromkeys(v.text for r in rows for v in r.get(name, ())), SAMPLES))

    summary = [
        {
            "field": name,
            "groups": after.labels.get(name, ()),
            "current_groups": before.labels.get(name, ()),
            "samples": samples(name),
            "score": then[name].to_dict(),
            "current_score": now[name].to_dict(),
        }
        for name in (field.name for field in before.fields if field.name in wanted)
    ]
    refined = groups.surveyed(page_set, after.template, learning_pages, drafts.options(draft))
    proposal = {
        "survey": refined.groups,
        "draft_revision": draft.revision,
        "extractor": after.dumps(),
        "labelled_from": sorted({page.sha256 for page, _ in shown}),
        "summary": summary,
    }
    with attempt.succeeding("Labels are proposed. They change nothing until you accept them."):
        Proposal.objects.filter(page_set=page_set).delete()
        Proposal.objects.create(page_set=page_set, **proposal)


def latest(page_set: PageSet) -> dict[str, Any] | None:
    found = Proposal.objects.defer("extractor", "survey").filter(page_set=page_set).first()
    if found is None:
        return None
    return {"id": found.pk, "pages": len(found.labelled_from), "by_field": found.summary}


def accept(page_set: PageSet, user: User, proposal: int, names: Collection[str]) -> Draft:
    """Give these fields their proposed groups. Other fields keep theirs."""
    found = Proposal.objects.filter(page_set=page_set, pk=proposal).first()
    draft = drafts.draft_of(page_set)
    if found is None or found.draft_revision != draft.revision:
        raise ConflictError("The labels were changed meanwhile. Ask for a new proposal.")
    before, proposed = drafts.to_engine(draft), Extractor.loads(found.extractor)
    for name in names:
        if not proposed.labels.get(name) or name not in (field.name for field in before.fields):
            raise StudioError(f"No group is proposed for a field named {name!r}.")
    summary = f"Labelled {', '.join(names)} from annotations"
    with history.step(page_set, user, found.draft_revision, summary) as draft:
        if found.survey is not None:
            options = drafts.options(draft)
            draft.template = drafts.new_template(page_set, proposed.template, found.survey, options)
            draft.template.save()
        labels = drafts.labels_by_key(page_set, {name: proposed.labels[name] for name in names})
        draft.labels = {**draft.labels, **labels}
        evidence.store(draft, carrying.annotated_notes(draft, names))
        draft.row = proposed.row or ""
        draft.labelled_from = sorted({*draft.labelled_from, *found.labelled_from})
        found.delete()
    return draft
