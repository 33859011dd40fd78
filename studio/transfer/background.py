"""Importing a project as a job. The archive waits in the database until that job has ended."""

from datetime import timedelta
from pathlib import Path
from tempfile import NamedTemporaryFile

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from studio.engine import StudioError
from studio.engine.limits import MB
from studio.jobs import services as jobs
from studio.jobs.models import Job
from studio.jobs.running import Attempt
from studio.pagesets.writing import delete_in_turns, turn
from studio.transfer import importing
from studio.transfer.archive import opened
from studio.transfer.models import Import, JobKind, Piece

PIECE_BYTES = 4 * MB
# Long enough for whoever left during an import to come back and read how it ended.
LISTED_FOR = timedelta(days=7)


def start(path: Path, owner: User) -> Import:
    """A file that is no archive at all is refused at once."""
    with opened(path) as archive:
        waiting = Import.objects.create(name=importing.from_manifest(archive, "name"))
    with path.open("rb") as file:
        while content := file.read(PIECE_BYTES):
            with turn():
                waiting.pieces.create(content=content)
    with transaction.atomic():
        waiting.job = jobs.start(JobKind.IMPORT_PROJECT, None, None, owner, {})
        waiting.save()
    return waiting


def recent(owner: User) -> QuerySet[Import]:
    return Import.objects.filter(job__author=owner).select_related("job")


def run_import(attempt: Attempt) -> None:
    waiting, owner = Import.objects.get(job=attempt.job), attempt.job.author
    if owner is None:
        raise StudioError("The account that began this import is gone.")

    def succeed(imported: importing.Imported) -> None:
        with attempt.succeeding(f"Imported {imported.project.name}.", imported.notes):
            waiting.project = imported.project
            waiting.save()

    with NamedTemporaryFile(prefix="studio-import-") as file:
        for key in list(waiting.pieces.values_list("pk", flat=True)):
            attempt.report(0, "Reading the archive")
            file.write(Piece.objects.get(pk=key).content)
        file.flush()
        importing.import_project(
            Path(file.name),
            owner,
            with_members=owner.is_superuser,
            report=attempt.report,
            when_whole=succeed,
        )


def tidy_archives() -> None:
    now = timezone.now()
    cut_off = Q(job=None, created_at__lt=now - importing.ABANDONED_AFTER)
    ended = Import.objects.filter(cut_off | Q(job__finished_at__isnull=False))
    delete_in_turns(Piece.objects.filter(archive__in=ended), at_once=4)
    for leftovers in (
        Import.objects.filter(cut_off),
        Job.objects.filter(kind=JobKind.IMPORT_PROJECT, finished_at__lt=now - LISTED_FOR),
    ):
        if leftovers.exists():  # Looking needs no write lock.
            leftovers.delete()
