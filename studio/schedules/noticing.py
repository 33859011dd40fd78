"""Updates that no schedule asks for: what people and uploads do is delivered too."""

from django.db import transaction
from django.db.models import Exists, OuterRef, Q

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
    """A site that is held back goes on when its run is accepted, or a version is published."""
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
                updates.release(update)


def _notice_tables() -> None:
    """A run that is no update's, or a table that has changed without one, as by a new key."""
    heard = Destination.objects.filter(is_paused=False).values("project")
    strays = Run.objects.filter(
        page_set__project__in=heard, updates=None, finished_at__isnull=False
    )
    # An update that ended after the comparison has delivered it, or was not meant to.
    since = Update.objects.filter(
        page_set=OuterRef("page_set"), finished_at__gte=OuterRef("finished_at")
    )
    undelivered = Comparison.objects.filter(
        ~Exists(since), page_set__project__in=heard, finished_at__isnull=False
    )
    noticed = Q(pk__in=strays.values("page_set")) | Q(pk__in=undelivered.values("page_set"))
    for site in dict.fromkeys(map(joins.root_of, PageSet.objects.filter(noticed))):
        if site.updates.filter(state__in=UNDER_WAY).exists():
            continue
        with transaction.atomic():
            lock(site.project)
            if not site.updates.filter(state__in=UNDER_WAY).exists():
                runs = list(strays.filter(page_set__in=joins.sets_of(site)))
                cause = str(runs[0]) if runs else "A change to the table"
                site.updates.create(state=UpdateState.COMPARING, cause=cause).runs.set(runs)
