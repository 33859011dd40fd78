"""What a project's archive holds. docs/file-formats.md describes the file."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Field as Column
from django.db.models import Model, Q, QuerySet

from studio.activity.models import Activity
from studio.annotations.models import Annotation, Assignment, Opinion
from studio.changes import models as changes
from studio.extractors.models import Draft, OlderDesigns, ProjectKind, Step, Template
from studio.jobs.models import Job
from studio.pagesets.models import Asset, Batch, Page, PageSet, Upload, UploadState
from studio.projects.models import Field, Membership, Project, SiteField
from studio.repair.models import Proposal as Repair
from studio.review.models import Comparison, Proposal
from studio.runs.models import Result, Run, Version
from studio.schedules.models import Cursor, Destination, Lifetimes, Schedule
from studio.sites.models import RunOnUpload
from studio.sources.models import Fetch, Follow, Source

FORMAT = "trinity-studio-project"
FORMAT_VERSION = 1
MANIFEST = "project.json"


def file_path(sha256: str) -> str:
    return f"files/{sha256}"


@dataclass(frozen=True)
class Table:
    name: str
    model: type[Model]
    project: str
    """The lookup that leads from a row to its project."""
    without: tuple[str, ...] = ()
    only: Q | None = None
    at_once: int = 200
    """How many rows are held together, which is few where one may be megabytes."""

    @property
    def path(self) -> str:
        return f"tables/{self.name}.jsonl"

    @property
    def columns(self) -> list[Column[Any, Any]]:
        return [each for each in self.model._meta.concrete_fields if each.name not in self.without]

    def rows(self, project: Project) -> QuerySet[Any]:
        return self.model._default_manager.filter(self.only or Q(), **{self.project: project})


_IN_SET, _ON_PAGE = "page_set__project", "page__page_set__project"

# A table refers only to those before it. Batches come before assets, which are tidied away from an
# upload that has none.
TABLES = (
    Table("members", Membership, "project"),
    Table("fields", Field, "project"),
    Table("kinds", ProjectKind, "project"),
    Table("page_sets", PageSet, "project"),
    Table("site_fields", SiteField, _IN_SET),
    Table("uploads", Upload, "project", ("job", "piles", "question"), Q(state=UploadState.DONE)),
    Table("batches", Batch, _IN_SET),
    Table("assets", Asset, "upload__project", only=Q(upload__state=UploadState.DONE)),
    Table("pages", Page, _IN_SET, ("sort_key",)),
    Table("batch_pages", Batch.pages.through, _ON_PAGE, at_once=1000),
    Table("annotations", Annotation, _ON_PAGE),
    Table("opinions", Opinion, _ON_PAGE),
    Table("assignments", Assignment, _ON_PAGE),
    Table("templates", Template, _IN_SET, at_once=1),
    Table("older_designs", OlderDesigns, _IN_SET, at_once=1),
    Table("drafts", Draft, _IN_SET),
    Table("steps", Step, "draft__page_set__project"),
    Table("proposals", Proposal, _IN_SET, at_once=1),
    Table("comparisons", Comparison, _IN_SET),
    Table("versions", Version, _IN_SET, at_once=1),
    Table("jobs", Job, "project", ("parameters",), Q(run__isnull=False)),
    Table("runs", Run, _IN_SET),
    Table("results", Result, "run__page_set__project"),
    Table("keys", changes.Key, "project"),
    Table("joins", changes.Join, _IN_SET),
    Table("table_comparisons", changes.Comparison, _IN_SET, ("job",)),
    Table("intakes", changes.Intake, "run__page_set__project"),
    Table("entries", changes.Entry, _IN_SET, at_once=500),
    Table("repairs", Repair, _IN_SET, at_once=1),
    Table("runs_on_upload", RunOnUpload, _IN_SET),
    Table("sources", Source, _IN_SET, ("secrets",)),
    Table("follows", Follow, _IN_SET),
    Table("fetches", Fetch, "source__page_set__project", ("job",)),
    Table("fetch_batches", Fetch.batches.through, "batch__page_set__project"),
    Table("schedules", Schedule, "project", ("next_at",)),
    Table("schedule_sites", Schedule.page_sets.through, "schedule__project"),
    Table("cursors", Cursor, _IN_SET),
    Table("destinations", Destination, "project", ("url", "secret", "studio_url", "job")),
    Table("lifetimes", Lifetimes, "project"),
    Table("activity", Activity, "project"),
)
