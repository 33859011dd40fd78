"""Which runs enter a site's table, and when.

Runs that end together make one comparison, so a list and its detail pages are judged as one. A run
that has drifted is held back until someone accepts it. A chore finds the runs that wait, so it does
not matter what started them.
"""

from collections.abc import Iterator, Sequence
from datetime import datetime
from enum import StrEnum
from typing import cast

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from studio.activity.services import record
from studio.api.errors import ConflictError
from studio.changes import keys
from studio.changes.models import Comparison, Intake, JobKind
from studio.changes.reading import IS_HELD, sound_runs
from studio.changes.sites import root_of, sets_of
from studio.jobs import services as jobs
from studio.jobs.models import UNFINISHED, Job, JobState
from studio.pagesets.models import PageSet
from studio.pagesets.reports import count_pages
from studio.runs.models import Run

# A new key gives a history to this many of the runs before it. Each costs a pass over the table.
REPLAYED = 30

_LOST = (JobState.FAILED, JobState.CANCELLED)
# A comparison may be given to a job just as that ends.
_LACKS_A_JOB = Q(job=None) | Q(job__state=JobState.SUCCEEDED)


class State(StrEnum):
    NO_KEY = "no_key"
    UNFINISHED = "unfinished"
    HELD = "held"
    WAITING = "waiting"
    FAILED = "failed"
    COMPARED = "compared"


def latest(root: PageSet) -> Comparison | None:
    """The comparison that the table stands as."""
    return root.table_comparisons.exclude(finished_at=None).first()


def is_held(run: Run) -> bool:
    return Run.objects.filter(IS_HELD, pk=run.pk).exists()


def comparison_of(run: Run) -> Comparison | None:
    return Comparison.objects.filter(intakes__run=run).select_related("job").first()


def _state(comparison: Comparison | None) -> State:
    if comparison and comparison.finished_at:
        return State.COMPARED
    is_lost = comparison and comparison.job and comparison.job.state in _LOST
    return State.FAILED if is_lost else State.WAITING


def state_of(run: Run) -> State:
    if not run.finished_at:
        return State.UNFINISHED
    if is_held(run):
        return State.HELD
    return _state(comparison_of(run)) if keys.key_of(run.page_set.project) else State.NO_KEY


def state_of_table(root: PageSet) -> State:
    if not keys.key_of(root.project):
        return State.NO_KEY
    last = root.table_comparisons.select_related("job").first()
    if _waiting().filter(page_set__in=sets_of(root)).exists():
        return State.WAITING
    return _state(last) if last else State.UNFINISHED


def held_runs(root: PageSet) -> list[Run]:
    """Of each of the site's sets the latest run, if that is held back."""
    last = (each.runs.exclude(finished_at=None).first() for each in sets_of(root))
    return [run for run in last if run and is_held(run)]


@transaction.atomic
def accept(run: Run, user: User) -> None:
    """Let a drifted run into the table as it is. Its pages in doubt still prove no change."""
    if not run.finished_at:
        raise ConflictError(f"Run {run.number} has not ended.", "unfinished")
    if is_held(run):
        Intake.objects.update_or_create(
            run=run, defaults={"is_accepted": True, "accepted_by": user}
        )
        summary = f"Accepted run {run.number}, which has drifted, into the table"
        record(run.page_set.project, user, "changed", summary, run.page_set)
        start(root_of(run.page_set), user)


@transaction.atomic
def give_up(root: PageSet, user: User, pages: Sequence[str]) -> None:
    """From the next comparison, these lost pages keep no record from going, until they are back."""
    PageSet.objects.select_for_update(no_key=True).get(pk=root.pk)
    last = latest(root)
    if state_of_table(root) is State.WAITING:
        raise ConflictError("The records are being compared. Try again in a moment.")
    if last is None or not last.lost.keys() >= set(pages):
        raise ConflictError("The table does not wait for that page. Look at it again.")
    last.given_up += pages
    last.save(update_fields=["given_up"])
    summary = f"Stopped waiting for {count_pages(len(pages))} of {root.name}"
    record(root.project, user, "changed", summary, root)


def _waiting() -> QuerySet[Run]:
    return sound_runs().filter(intake__comparison=None).order_by("finished_at", "pk")


def _ended(run: Run) -> datetime:
    return cast(datetime, run.finished_at)


def _together(runs: Sequence[Run], after: datetime | None) -> Iterator[list[Run]]:
    """In turns of at most one run of each set. Those older than the table are one turn."""
    turn: list[Run] = []
    for run in runs:
        is_past = after is not None and _ended(run) <= after
        if not is_past and any(each.page_set_id == run.page_set_id for each in turn):
            yield turn
            turn = []
        turn.append(run)
    if turn:
        yield turn


@transaction.atomic
def start(root: PageSet, user: User | None = None, *, again: bool = False) -> Job | None:
    """Compare the site's runs that wait, once all have ended. Gives the job, if there is one.

    With `again`, compare even if none waits, since pages or joins have changed.
    """
    PageSet.objects.select_for_update(no_key=True).get(pk=root.pk)
    sets = sets_of(root)
    if not keys.key_of(root.project) or root_of(root) != root:
        return None
    last = root.table_comparisons.first()
    if not Run.objects.filter(page_set__in=sets, finished_at=None, job__state__in=UNFINISHED):
        waiting = _waiting().filter(page_set__in=sets).only("page_set", "finished_at", "author")
        turns = list(_together(list(waiting), last.moment if last else None))
        turns[: -REPLAYED + 1] = filter(
            None, [[r for turn in turns[: -REPLAYED + 1] for r in turn]]
        )
        for turn in turns:
            moment = max(_ended(turn[-1]), last.moment) if last else _ended(turn[-1])
            last, user = _add(root, last, moment), user or turn[-1].author
            for run in turn:
                Intake.objects.update_or_create(run=run, defaults={"comparison": last})
        if again and last and last.finished_at:
            _add(root, last, timezone.now())
    unfinished = root.table_comparisons.filter(finished_at=None)
    job = Job.objects.filter(pk__in=unfinished.values("job"), state__in=UNFINISHED).first()
    if job is None and (unfinished if again else unfinished.filter(_LACKS_A_JOB)).exists():
        kind = JobKind.COMPARE_RECORDS
        job = jobs.start(kind, root.project_id, root.pk, user, {}, exclusive=False)
    if job:
        unfinished.update(job=job)
    return job


def _add(root: PageSet, last: Comparison | None, moment: datetime) -> Comparison:
    return root.table_comparisons.create(number=last.number + 1 if last else 1, moment=moment)


def compare_new_runs() -> None:
    """A chore."""
    keyed = Q(page_set__project__record_key__isnull=False, page_set__project__importing_at=None)
    jobless = Comparison.objects.filter(keyed, _LACKS_A_JOB, finished_at=None)
    due = Q(pk__in=_waiting().filter(keyed).values("page_set")) | Q(
        pk__in=jobless.values("page_set")
    )
    for root in dict.fromkeys(map(root_of, PageSet.objects.filter(due).select_related("project"))):
        start(root)
