"""Making versions: from the draft, from an extractor file, or from an earlier version.

Each is first prepared as a `Candidate`, which is the slow part. A request then publishes that at
once, or a job does.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import TextChoices
from rest_framework.exceptions import APIException

from studio.activity.services import record
from studio.api.errors import ConflictError
from studio.engine import Extractor, LimitError, StudioError
from studio.engine.limits import MB
from studio.extractors import drafts, editing, history, naming, proposing
from studio.extractors.shared import update_page_set
from studio.jobs import services as jobs
from studio.jobs.models import Job
from studio.jobs.running import Attempt
from studio.pagesets import services as pages
from studio.pagesets.models import PageSet
from studio.projects.services import ensure_fields, field_names, lock
from studio.runs import baselines, running, scores, versions
from studio.runs.baselines import Choice
from studio.runs.models import Origin, Version
from studio.runs.progress import Progress, part, unwatched

LARGEST_FILE_MB = 50
# The share of a job's progress that scoring stands for. Trying the pages is the rest.
SCORING = 0.3


@dataclass(frozen=True)
class Candidate:
    """All that is slow is worked out before the transaction, which SQLite runs alone."""

    page_set: PageSet
    follows: Version | None
    extractor: Extractor
    """Under the names that its file will have. The baseline is that of `choice`."""
    seen: Collection[str]
    scores: scores.Summary | None
    fall: str
    """How F1 falls from the version that it follows, if it does."""
    choice: Choice
    note: str = ""
    origin: Origin = Origin.DRAFT
    names: dict[str, str] | None = None
    """The file's field names by key, if they are not today's."""
    change_draft: Callable[[], object] = lambda: None
    """Called in the transaction that saves the version."""

    @property
    def number(self) -> int:
        return self.follows.number + 1 if self.follows else 1

    @property
    def worse(self) -> list[str]:
        return [*filter(None, [self.fall]), *self.choice.losses, *self.choice.strays]


def examine(
    page_set: PageSet,
    extractor: Extractor,
    labelled_from: Collection[str],
    accepted: Sequence[int] = (),
    *,
    only_accepted: bool = False,
    progress: Progress = unwatched,
) -> Candidate:
    """`extractor` has today's field names. `accepted` are pages that someone has looked at."""
    if not extractor.is_labelled:
        raise StudioError("No group of this extractor has a field. Label at least one first.")
    follows, seen = versions.current(page_set), {*extractor.template.learnt_from, *labelled_from}
    fall = scores.fall(follows, extractor, part(progress, 0, SCORING)) if follows else ""
    summary = scores.headline(page_set, extractor, seen, part(progress, SCORING, SCORING))
    choice = baselines.choose(
        page_set,
        extractor,
        labelled_from,
        accepted,
        only_accepted=only_accepted,
        progress=part(progress, SCORING, 1),
    )
    return Candidate(page_set, follows, extractor, seen, summary, fall, choice)


def from_draft(
    page_set: PageSet,
    author: User,
    progress: Progress = unwatched,
    *,
    note: str = "",
    revision: int | None = None,
    baseline_batch: int | None = None,
    baseline_run: int | None = None,
    keep_layouts: bool = True,
    accepted: Sequence[int] = (),
) -> Candidate:
    draft = drafts.draft_of(page_set)
    if revision not in (None, draft.revision):
        raise ConflictError("The draft was changed meanwhile. Look at it, then publish.")
    waiting = ", ".join(drafts.proposed(draft, field_names(page_set.project)))
    if not proposing.drop(draft).labels and waiting:
        raise StudioError("All of the draft's labels are proposals. Look at them, and accept them.")
    extractor = drafts.served(draft) if keep_layouts else drafts.to_engine(draft)
    chosen = _chosen_pages(page_set, baseline_batch, baseline_run)

    def change_draft() -> None:
        if draft.older_id and not keep_layouts:
            with history.step(page_set, author, draft.revision, "Gave up the older designs") as new:
                new.older = None

    candidate = examine(
        page_set,
        extractor,
        draft.labelled_from,
        chosen or accepted,
        only_accepted=bool(chosen),
        progress=progress,
    )
    if waiting:
        candidate.choice.notes.append(f"It leaves out proposals that nobody accepted: {waiting}.")
    return replace(candidate, note=note, change_draft=change_draft)


def _chosen_pages(page_set: PageSet, batch: int | None, run: int | None) -> list[int]:
    if not (batch or run):
        return []
    chosen = pages.ids(running.batch_of(page_set, batch).pages.all()) if batch else []
    chosen += pages.ids(page_set.captures.filter(results__run=run)) if run else []
    if not chosen:
        raise StudioError("None of the pages that were to be the baseline is in this page set.")
    return chosen


def read_file(path: Path) -> str:
    """An uploaded extractor file, checked."""
    if path.stat().st_size > LARGEST_FILE_MB * MB:
        raise LimitError(f"An extractor file may have at most {LARGEST_FILE_MB} MB.")
    return Extractor.load(path).dumps()


def from_file(
    page_set: PageSet, author: User, progress: Progress = unwatched, *, file: str, note: str = ""
) -> Candidate:
    """The file keeps its own baseline: nothing says that this set's pages are good ones."""
    extractor = Extractor.loads(file)
    known = {name.casefold(): name for name in field_names(page_set.project).values()}
    names = {name: known.get(name.casefold(), name) for name in extractor.columns}
    if len({name.casefold() for name in names}) < len(names):
        raise StudioError("Two of the file's fields have names that differ only in letter case.")
    today = naming.renamed(extractor, names)

    def change_draft() -> None:
        for name in ("locale", "address"):
            if (value := getattr(extractor, name)) and not getattr(page_set, name):
                update_page_set(page_set, author, **{name: value})
        summary = "Took the draft from an extractor file"
        editing.adopt(page_set, today, author, summary, with_settings=True)

    candidate = examine(page_set, today, (), progress=progress)
    if extractor.baseline:
        choice = Choice(extractor.baseline, losses=candidate.choice.losses)
        candidate = replace(candidate, extractor=extractor, choice=choice)
    return replace(candidate, note=note, origin=Origin.IMPORT, change_draft=change_draft)


def from_version(
    page_set: PageSet,
    author: User,
    progress: Progress = unwatched,
    *,
    number: int,
    keep_draft: bool = False,
) -> Candidate:
    """History only grows: the old extractor, with its baseline, gets the next number."""
    version, follows = versions.numbered(page_set, number), versions.current(page_set)
    old = Extractor.loads(version.whole or version.file)
    today = naming.renamed(old, versions.todays_names(version, field_names(page_set.project)))
    if version == follows:
        raise ConflictError(f"Version {number} is the current one already.")
    if not today.is_labelled:
        raise StudioError(f"Every field of version {number} has been deleted since.")
    note = f"Rolled back to version {number}"

    def change_draft() -> None:
        if not keep_draft:
            editing.adopt(page_set, today, author, note, version.pages_seen, with_settings=True)

    candidate = examine(page_set, today, version.pages_seen, progress=progress)
    # Going back is what one does in a hurry, so what it loses is said, and not asked about.
    losses = [*filter(None, [candidate.fall]), *candidate.choice.losses]
    return replace(
        candidate,
        extractor=old,
        fall="",
        choice=Choice(old.baseline, version.baseline_pages, notes=losses),
        note=note,
        origin=Origin.ROLLBACK,
        names=version.field_names,
        change_draft=change_draft,
    )


Prepare = Callable[..., Candidate]
"""Takes a page set, the author and a `Progress`, then a request's own options by name."""


def publish(
    prepare: Prepare, page_set: PageSet, author: User, *, accept_worse: bool = False, **options: Any
) -> Version:
    """Within a request. Only a fall in F1 stops it; the version says what else got worse."""
    candidate = prepare(page_set, author, **options)
    if candidate.fall and not accept_worse:
        raise ConflictError(candidate.fall, "scores_worse")
    return _save(candidate, author)


def start(kind: TextChoices, page_set: PageSet, author: User, options: Mapping[str, Any]) -> Job:
    return jobs.start(kind, page_set.project_id, page_set.pk, author, options, exclusive=False)


def publish_in_job(prepare: Prepare, attempt: Attempt) -> None:
    """Anything that got worse stops it, and is left in the job's warnings for someone to accept."""
    job, options = attempt.job, dict(attempt.job.parameters)
    if job.page_set is None or job.author is None:
        raise StudioError("The account that asked for this has been deleted.")
    accept_worse = options.pop("accept_worse", False)
    try:
        candidate = prepare(job.page_set, job.author, attempt.report, **options)
        if candidate.worse and not accept_worse:
            attempt.fail("Some things got worse, so nothing was published.", candidate.worse)
        else:
            with attempt.succeeding(f"Published version {candidate.number}"):
                _save(candidate, job.author)
    except APIException as refusal:
        attempt.fail(str(refusal.detail))
    # They may hold a whole extractor file, which an ended job has no use for.
    Job.objects.filter(pk=job.pk, finished_at__isnull=False).update(parameters={})


@transaction.atomic
def _save(candidate: Candidate, author: User) -> Version:
    page_set, extractor, choice = candidate.page_set, candidate.extractor, candidate.choice
    lock(page_set.project)  # Changing the draft takes this lock, so any other could deadlock.
    if versions.current(page_set) != candidate.follows:
        raise ConflictError("Another version was published meanwhile. Look at it, then try again.")
    candidate.change_draft()
    if (names := candidate.names) is None:
        fields = ensure_fields(page_set.project, extractor.columns)
        names = {field.key: name for name, field in fields.items()}
    number, note = candidate.number, candidate.note
    summary = f"Published version {number}" + (f": {note}" if note else "")
    record(page_set.project, author, "published", summary, page_set)
    extractor = replace(extractor, version=number, baseline=choice.baseline)
    file, whole = extractor.lean().dumps(), extractor.dumps()
    return page_set.versions.create(
        number=number,
        author=author,
        note=note,
        origin=candidate.origin,
        columns=extractor.columns,
        labelled=versions.filled_columns(extractor),
        field_names=names,
        layout_count=1 + len(extractor.layouts),
        scores=candidate.scores,
        warnings=[*candidate.worse, *choice.notes],
        pages_seen=sorted(candidate.seen),
        baseline_pages=choice.pages,
        file=file,
        whole="" if whole == file else whole,
    )
