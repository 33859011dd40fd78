"""Running a page set's current version on each upload.

A chore looks for new batches, so it does not matter which request or job made them, nor whether
that lived to say so.
"""

from contextlib import suppress

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F

from studio.activity.services import record
from studio.engine import StudioError
from studio.pagesets.models import Batch, PageSet
from studio.runs import running, versions
from studio.sites.models import RunOnUpload


@transaction.atomic
def set_running(page_set: PageSet, user: User, *, is_wanted: bool) -> None:
    if is_wanted:
        _, has_changed = RunOnUpload.objects.get_or_create(page_set=page_set)
    else:
        has_changed = bool(RunOnUpload.objects.filter(page_set=page_set).delete()[0])
    if has_changed:
        summary = f"Turned {'on' if is_wanted else 'off'} the run on each upload to {page_set.name}"
        record(page_set.project, user, "changed", summary, page_set)


def run_new_batches() -> None:
    new = Batch.objects.filter(
        created_at__gt=F("page_set__run_on_upload__since"),
        page_set__project__importing_at=None,
    )
    unfinished = new.filter(fetches__isnull=False, fetches__finished_at=None)
    whole = new.exclude(pk__in=unfinished.values("pk"))
    for batch in whole.select_related("page_set", "upload__author").order_by("created_at"):
        with transaction.atomic():
            waiting = RunOnUpload.objects.filter(
                page_set=batch.page_set, since__lt=batch.created_at
            )
            if waiting.update(since=batch.created_at):  # Of several processes, one gets it.
                _run(batch)


def _run(batch: Batch) -> None:
    version, author = versions.current(batch.page_set), batch.upload.author
    if version and author and not batch.runs.exists():
        with suppress(StudioError):  # It brought only styles and images.
            running.start(version, author, batch)
