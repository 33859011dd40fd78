from django.conf import settings
from django.db import models

from studio.jobs.models import Job
from studio.pagesets.models import PageSet
from studio.projects.models import Field, Project
from studio.runs.models import Run


class JobKind(models.TextChoices):
    COMPARE_RECORDS = "compare_records", "Comparing records"


class Key(models.Model):
    """The fields that identify a record from one run to the next."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="record_key")
    fields = models.JSONField(help_text="Their keys. Undoing a field's deletion mends this too.")

    def __str__(self) -> str:
        return f"The key of {self.project}"


class Join(models.Model):
    """Each record of `page_set` takes in the records of the page of `target` that it links to."""

    page_set = models.ForeignKey(PageSet, models.CASCADE, related_name="joins")
    field = models.ForeignKey(Field, models.CASCADE, related_name="joins")
    target = models.OneToOneField(PageSet, models.CASCADE, related_name="joined_by")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.target} joined to {self.page_set}"


class Comparison(models.Model):
    """A site's table as some runs left it, against the table before. Its set is the site's root."""

    page_set = models.ForeignKey(PageSet, models.CASCADE, related_name="table_comparisons")
    number = models.PositiveIntegerField()
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    moment = models.DateTimeField(help_text="When the last of its runs ended.")
    pages_at = models.DateTimeField(null=True, help_text="When the root's newest batch came.")
    fields = models.JSONField(default=dict, help_text="By field key, the set that fills it: 0, 1…")
    is_list = models.BooleanField(default=False, help_text="Whether records can change pages.")
    record_count = models.PositiveIntegerField(default=0)
    new = models.PositiveIntegerField(default=0)
    changed = models.PositiveIntegerField(default=0)
    gone = models.PositiveIntegerField(default=0)
    withheld = models.PositiveIntegerField(default=0, help_text="Changes that are not proven.")
    repeated = models.JSONField(default=dict, help_text="Notes on keys that came more than once.")
    keyless = models.JSONField(default=dict, help_text="Notes on records with no key to rely on.")
    lost = models.JSONField(
        default=dict,
        help_text="The pages that keep records from going. For each, since when it has been lost, "
        "or null if the table has rows from it.",
    )
    given_up = models.JSONField(default=list, help_text="The lost pages that no longer do.")
    warnings = models.JSONField(default=list)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Comparison {self.number} of {self.page_set}"


class Intake(models.Model):
    """A run's way into its site's table."""

    run = models.OneToOneField(Run, models.CASCADE, related_name="intake")
    comparison = models.ForeignKey(Comparison, models.SET_NULL, null=True, related_name="intakes")
    is_accepted = models.BooleanField(default=False, help_text="Although the run has drifted.")
    accepted_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)

    def __str__(self) -> str:
        return f"The intake of {self.run}"


class Kind(models.TextChoices):
    NEW = "new"
    CHANGED = "changed"
    GONE = "gone"


class Entry(models.Model):
    """A row of a site's table, from one change to the next.

    So the entries are at once the table, each comparison's changes, and each record's history. A
    comparison under way is not seen, since the table is read as of the last that has finished.
    """

    page_set = models.ForeignKey(PageSet, models.CASCADE, related_name="entries", db_index=False)
    number = models.PositiveIntegerField(help_text="The row's, which it keeps through changes.")
    kind = models.CharField(max_length=10, choices=Kind)
    since = models.ForeignKey(Comparison, models.CASCADE, related_name="entries")
    until = models.ForeignKey(Comparison, models.CASCADE, null=True, related_name="+")
    is_doubted = models.BooleanField(default=False)
    fields = models.TextField(blank=True, help_text="The keys of those that changed, in spaces.")
    key = models.TextField()
    words = models.TextField(help_text="The key and the values, folded for searching.")
    data = models.TextField(help_text="The record, as JSON.")

    class Meta:
        ordering = ["number", "since_id"]
        indexes = [models.Index(fields=["page_set", "number", "since"])]

    def __str__(self) -> str:
        return f"{self.key}, {self.kind} in {self.since}"
