"""Asking for updates, accepting and cancelling them, and how each site stands."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Prefetch, Q, QuerySet
from django.utils import timezone

from studio.activity.services import record
from studio.api.errors import ConflictError
from studio.changes import intake, joins
from studio.changes.reading import IS_HELD
from studio.engine import StudioError
from studio.jobs import services as jobs
from studio.pagesets.models import PageSet
from studio.projects.models import Project
from studio.projects.services import lock
from studio.runs.models import Run
from studio.schedules.models import AT_WORK, UNDER_WAY, Update, UpdateState

IS_BEHIND = Q(
    Exists(Update.objects.filter(page_set=OuterRef("page_set"), state__in=AT_WORK)),
    state=UpdateState.WAITING,
)


def described() -> QuerySet[Update]:
    runs = Run.objects.select_related("page_set").defer("drift", "measures").order_by("pk")
    runs = runs.annotate(is_held=Exists(Run.objects.filter(IS_HELD, pk=OuterRef("pk"))))
    return Update.objects.select_related("page_set", "job").prefetch_related(Prefetch("runs", runs))


def standing(project: Project) -> QuerySet[PageSet]:
    """An update that waits behind another does not hide it."""
    latest = described().exclude(IS_BEHIND)
    return (
        joins.roots(project)
        .annotate(
            delivered_at=F("cursor__delivered_at"),
            record_count=F("cursor__comparison__record_count"),
        )
        .prefetch_related(Prefetch("updates", latest[:1], to_attr="latest"))
    )


def sites(project: Project, chosen: Sequence[int] | None) -> list[PageSet]:
    """A set that is joined to another stands for that one's site."""
    if chosen is None:
        return list(joins.roots(project))
    page_sets = {each.pk: each for each in project.page_sets.all()}
    if unknown := set(chosen) - set(page_sets):
        raise StudioError(f"This project has no page set {min(unknown)}.")
    return list(dict.fromkeys(joins.root_of(page_sets[pk]) for pk in chosen))


def ask(site: PageSet, author: User | None, cause: str) -> None:
    """It begins once the site's last update has ended. Asking twice meanwhile makes one."""
    site.updates.get_or_create(
        state=UpdateState.WAITING, defaults={"author": author, "cause": cause}
    )


@transaction.atomic
def ask_now(project: Project, user: User, chosen: Sequence[int] | None) -> None:
    lock(project)
    for site in sites(project, chosen):
        ask(site, user, user.username)


def unclaimed_runs(site: PageSet) -> list[Run]:
    """Each set's last run, if a person or an upload started it and no update has taken it up."""
    last = (each.runs.exclude(finished_at=None).first() for each in joins.sets_of(site))
    return [run for run in last if run and not run.updates.exists()]


def end(update: Update, state: UpdateState, message: str) -> None:
    update.state, update.message, update.finished_at = state, message, timezone.now()
    update.save()


@transaction.atomic
def accept(update: Update, user: User) -> None:
    lock(update.page_set.project)
    update.refresh_from_db()
    if update.state != UpdateState.HELD or update != update.page_set.updates.first():
        raise ConflictError("This update is not held back, or a later one has begun.")
    for run in intake.held_runs(update.page_set):
        intake.accept(run, user)
    update.state, update.message, update.finished_at = UpdateState.COMPARING, "", None
    update.save()


@transaction.atomic
def cancel(update: Update, user: User) -> None:
    page_set = update.page_set
    lock(page_set.project)
    update.refresh_from_db()
    if update.state in UNDER_WAY:
        for job in filter(None, [update.job, *(run.job for run in update.runs.all())]):
            jobs.cancel(job)
        end(update, UpdateState.CANCELLED, f"Cancelled by {user.username}.")
        record(page_set.project, user, "changed", f"Cancelled an update of {page_set}", page_set)
