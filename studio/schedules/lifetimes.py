"""Deleting old captures and runs, in the projects that ask for it."""

from datetime import datetime, timedelta
from itertools import chain

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from studio.activity.services import record
from studio.changes import intake, joins
from studio.extractors import drafts
from studio.extractors.models import Step
from studio.jobs.models import UNFINISHED
from studio.pagesets import captures
from studio.pagesets.models import PageSet
from studio.pagesets.writing import delete_in_turns, turn
from studio.projects.models import Project
from studio.repair.models import Proposal
from studio.runs import downloads
from studio.runs.models import Run
from studio.schedules.models import Delivery, JobKind, Lifetimes, Update


@transaction.atomic
def set_days(
    project: Project, user: User, capture_days: int | None, run_days: int | None
) -> Lifetimes:
    days = {"capture_days": capture_days, "run_days": run_days}
    captures_kept, runs_kept = (f"for {n:,} days" if n else "for ever" for n in days.values())
    record(project, user, "changed", f"Set to keep old captures {captures_kept}, runs {runs_kept}")
    return Lifetimes.objects.update_or_create(project=project, defaults=days)[0]


def delete_expired() -> None:
    now = timezone.now()
    for lifetimes in Lifetimes.objects.filter(project__importing_at=None).select_related("project"):
        project = lifetimes.project
        # A site that is held back lives on its older runs, and its repair reads older pages.
        sound = (site for site in joins.roots(project) if not intake.held_runs(site))
        page_sets = [each for site in sound for each in joins.sets_of(site)]
        if lifetimes.run_days:
            _delete_runs(project, page_sets, now - timedelta(lifetimes.run_days))
            _delete_logs(project, now - timedelta(lifetimes.run_days))
        if lifetimes.capture_days:
            for page_set in page_sets:
                _delete_captures(page_set, now - timedelta(lifetimes.capture_days))


def _delete_captures(page_set: PageSet, before: datetime) -> None:
    """A capture's age counts from when a newer one replaced it, or its page was gone."""
    old = captures.expendable(page_set).filter(ended_at__lt=before)
    if old.exists() and not page_set.jobs.filter(state__in=UNFINISHED).exists():
        delete_in_turns(old.exclude(blob__in=_learnt_from(page_set)))


def _learnt_from(page_set: PageSet) -> set[str]:
    """The hashes of the pages that learning again, a repair or a roll-back would read."""
    versions, draft = page_set.versions, drafts.find_draft(page_set)
    lists = chain(
        versions.values_list("pages_seen", flat=True),
        versions.values_list("baseline_pages", flat=True),
        [draft.labelled_from, drafts.template_of(draft).learnt_from] if draft else [],
        Step.objects.filter(draft__page_set=page_set).values_list("labelled_from", flat=True),
        Proposal.objects.filter(page_set=page_set).values_list("changed", flat=True),
    )
    return set(chain.from_iterable(lists))


def _delete_runs(project: Project, page_sets: list[PageSet], before: datetime) -> None:
    """A run stays while it is the latest of some page, since the project's table reads it."""
    later = Run.objects.filter(page_set=OuterRef("page_set"), pk__gt=OuterRef("pk"))
    old = Run.objects.filter(Exists(later), page_set__in=page_sets, created_at__lt=before)
    old = old.exclude(job__state__in=UNFINISHED)
    if not old.exists():
        return
    in_use = [run.pk for run in downloads.project_runs(project, latest_only=False)]
    for run in old.exclude(pk__in=in_use):
        if intake.state_of(run) != intake.State.WAITING:
            with turn():
                run.delete()


def _delete_logs(project: Project, before: datetime) -> None:
    later = Update.objects.filter(page_set=OuterRef("page_set"), pk__gt=OuterRef("pk"))
    updates = Update.objects.filter(Exists(later), page_set__project=project, runs=None)
    delete_in_turns(updates.filter(finished_at__lt=before))
    delete_in_turns(Delivery.objects.filter(destination__project=project, sent_at__lt=before))
    delete_in_turns(project.jobs.filter(kind__in=JobKind.values, finished_at__lt=before))
