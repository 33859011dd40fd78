from django.conf import settings
from django.db import models

from studio.jobs.models import Job, JobState
from studio.pagesets.models import Batch, Page, PageSet


class JobKind(models.TextChoices):
    RUN = "run", "Running"
    PUBLISH = "publish", "Publishing"
    IMPORT_VERSION = "import_version", "Importing"
    ROLL_BACK = "roll_back", "Rolling back"
    COMPARE_VERSIONS = "compare_versions", "Comparing"


class Origin(models.TextChoices):
    DRAFT = "draft"
    IMPORT = "import"
    ROLLBACK = "rollback"
    REPAIR = "repair"


class Version(models.Model):
    """A published extractor. Its file never changes, and the highest number is the current one."""

    page_set = models.ForeignKey(PageSet, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    note = models.TextField(blank=True)
    origin = models.CharField(max_length=20, choices=Origin, default=Origin.DRAFT)
    created_at = models.DateTimeField(auto_now_add=True)
    columns = models.JSONField(help_text="The fields' names as they were, in order.")
    labelled = models.JSONField(help_text="Those that it fills. Other page sets fill the rest.")
    field_names = models.JSONField(help_text="Those names by field key, which a renaming keeps.")
    layout_count = models.PositiveIntegerField(default=1, help_text="The designs that it reads.")
    scores = models.JSONField(null=True, help_text="Null if no page was annotated.")
    warnings = models.JSONField(
        default=list, help_text="What got worse, and what the baseline leaves out."
    )
    last_run = models.PositiveIntegerField(
        default=0, help_text="The highest number of a run of it, even of one that was deleted."
    )
    pages_seen = models.JSONField(help_text="The hashes of the pages that it was made from.")
    baseline_pages = models.JSONField(default=list, help_text="The hashes of the baseline's pages.")
    file = models.TextField(help_text="The extractor file, with its baseline.")
    whole = models.TextField(
        default="", blank=True, help_text="With its unlabelled groups too, for a roll-back."
    )

    class Meta:
        ordering = ["-number"]
        constraints = [
            models.UniqueConstraint(fields=["page_set", "number"], name="one_version_a_number")
        ]

    def __str__(self) -> str:
        return f"Version {self.number} of {self.page_set}"

    @property
    def project_id(self) -> int:
        return self.page_set.project_id


class Run(models.Model):
    """A version applied to pages. Its counts grow with each chunk."""

    page_set = models.ForeignKey(PageSet, models.CASCADE, related_name="runs")
    number = models.PositiveIntegerField()
    version = models.ForeignKey(Version, models.CASCADE, related_name="runs")
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="run")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    batch = models.ForeignKey(Batch, models.SET_NULL, null=True, related_name="runs")
    batch_name = models.TextField(blank=True, help_text="Empty in a run on all the set's pages.")
    page_count = models.PositiveIntegerField()
    matched = models.PositiveIntegerField(default=0)
    partial = models.PositiveIntegerField(default=0)
    rejected = models.PositiveIntegerField(default=0)
    record_count = models.PositiveIntegerField(default=0)
    doubts = models.JSONField(default=dict, help_text="How many there are, by field.")
    drift = models.JSONField(null=True, help_text="The findings. Null until it is compared.")
    measures = models.JSONField(null=True, help_text="Its figures beside the baseline's.")
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True, help_text="Set once every page has its result.")

    class Meta:
        ordering = ["-number"]
        constraints = [
            models.UniqueConstraint(fields=["page_set", "number"], name="one_run_a_number")
        ]

    def __str__(self) -> str:
        return f"Run {self.number} of {self.page_set}"

    @property
    def project_id(self) -> int:
        return self.page_set.project_id

    @property
    def state(self) -> str:
        if self.finished_at:
            return JobState.SUCCEEDED
        return self.job.state if self.job else JobState.FAILED


class ChunkProfile(models.Model):
    """What one chunk showed of drift. These are merged, and deleted, as the run ends."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="profiles")
    profile = models.JSONField()

    def __str__(self) -> str:
        return f"A chunk of {self.run}"


class Result(models.Model):
    """What a run made of one page. It outlives the page.

    The long columns come last, so that SQLite filters by the others without reading them.
    """

    run = models.ForeignKey(Run, models.CASCADE, related_name="results", db_index=False)
    page = models.ForeignKey(
        Page, models.SET_NULL, null=True, related_name="results", db_index=False
    )
    position = models.PositiveIntegerField(help_text="The page's place in the run.")
    status = models.CharField(max_length=10)
    gaps = models.TextField(help_text="The columns that are lacking or doubted, for filters.")
    name = models.TextField()
    url = models.TextField(blank=True)
    reason = models.TextField(blank=True)
    words = models.TextField(help_text="The name and the values, folded for searching.")
    data = models.TextField(help_text="[records, typed, doubts] as JSON. jsonb alters numbers.")

    class Meta:
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint(fields=["run", "position"], name="one_result_a_position")
        ]
        indexes = [
            models.Index(fields=["run", "status", "position"]),
            # With an index on the page alone, SQLite reads a whole run to find one page in it.
            models.Index(fields=["page", "run"]),
        ]

    def __str__(self) -> str:
        return f"{self.name} in {self.run}"

    @property
    def project_id(self) -> int:
        return self.run.project_id


class Difference(models.Model):
    """Two extractors compared by a job. It can always be worked out again."""

    page_set = models.ForeignKey(PageSet, models.CASCADE, related_name="differences")
    stamp = models.CharField(max_length=64, help_text="A hash of the two, and of the annotations.")
    job = models.OneToOneField(Job, models.CASCADE, related_name="+")
    comparison = models.JSONField(null=True, help_text="Null until the job has ended.")

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"A comparison in {self.page_set}"
