"""Updates that no schedule asks for: what people and uploads do is delivered too."""

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce

from studio.changes import intake, joins
from studio.changes.models import Comparison
from studio.pagesets.models import PageSet
from studio.projects.services import lock
from studio.runs import versions
from studio.runs.models import Run
from studio.schedules import updates
from studio.schedules.models import UNDER_WAY, Destination, Update, UpdateState


def notice() -> None:
    _notice_remedies()
    _notice_tables()


def _notice_remedies() -> None:
    """A site that is held back goes on when a version is published, or nothing is held any more."""
    later = Update.objects.filter(page_set=OuterRef("page_set"), pk__gt=OuterRef("pk"))
    held = Update.objects.filter(~Exists(later), state=UpdateState.HELD)
    for update in held.select_related("page_set__project"):
        runs = intake.held_runs(update.page_set)
        published = [
            version
            for run in runs
            if (version := versions.current(run.page_set)) and version.pk != run.version_id
        ]
        if runs and not published:
            continue
        with transaction.atomic():
            lock(update.page_set.project)
            if not held.filter(pk=update.pk).exists():
                continue
            if published:
                updates.ask(update.page_set, published[0].author, str(published[0]))
            else:
                _deliver(update.page_set)


def _notice_tables() -> None:
    """A set's last run that is no update's, or a table that has changed without one."""
    heard = Destination.objects.filter(is_paused=False).values("project")
    if not heard.exists():
        return
    of_set = {"page_set": OuterRef("pk"), "finished_at__isnull": False}
    comparisons = Comparison.objects.filter(**of_set)
    page_sets = PageSet.objects.filter(project__in=heard).alias(
        last_run=Subquery(Run.objects.filter(**of_set).values("pk")[:1]),
        compared=Subquery(comparisons.values("pk")[:1]),
        compared_at=Subquery(comparisons.values("finished_at")[:1]),
    )
    claimed = Update.runs.through.objects.filter(run=OuterRef("last_run"))
    stopped = Update.objects.filter(
        page_set=OuterRef("pk"),
        state__in=[UpdateState.FAILED, UpdateState.CANCELLED],
        finished_at__gte=OuterRef("compared_at"),
    )
    noticed = page_sets.filter(
        Q(~Exists(claimed), last_run__isnull=False)
        | Q(~Exists(stopped), compared__gt=Coalesce("cursor__comparison", 0))
    )
    for site in dict.fromkeys(map(joins.root_of, noticed)):
        under_way = site.updates.filter(state__in=UNDER_WAY)
        if under_way.exists():  # Looking needs no write lock.
            continue
        with transaction.atomic():
            lock(site.project)
            if not under_way.exists():
                _deliver(site)


def _deliver(site: PageSet) -> None:
    runs = updates.unclaimed_runs(site)
    cause = str(runs[0]) if runs else "A change to the table"
    site.updates.create(state=UpdateState.COMPARING, cause=cause).runs.set(runs)
