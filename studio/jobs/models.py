from django.conf import settings
from django.db import models
from django.db.models.functions import Now

from studio.projects.models import Project


class JobState(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    CANCELLED = "cancelled"


UNFINISHED = [JobState.QUEUED, JobState.RUNNING]


class Job(models.Model):
    project = models.ForeignKey(
        Project,
        models.CASCADE,
        null=True,
        related_name="jobs",
        help_text="Null in a job that makes a project.",
    )
    page_set = models.ForeignKey("pagesets.PageSet", models.CASCADE, null=True, related_name="jobs")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    kind = models.CharField(max_length=50, help_text="The name of the task, such as `learn`.")
    title = models.CharField(max_length=50, help_text="The kind, ready to show: `Learning`.")
    exclusive = models.BooleanField(
        default=True, help_text="A page set has one such job under way at a time."
    )
    parameters = models.JSONField(default=dict)
    state = models.CharField(max_length=20, choices=JobState, default=JobState.QUEUED)
    progress = models.FloatField(default=0, help_text="From 0 to 1.")
    message = models.TextField(blank=True, help_text="What the job is doing, or what it did.")
    error = models.TextField(blank=True, help_text="Why the job failed.")
    warnings = models.JSONField(default=list)
    attempt = models.PositiveIntegerField(default=0)
    cancel_requested = models.BooleanField(default=False)
    items_total = models.PositiveIntegerField(null=True, help_text="Set once it is in chunks.")
    items_done = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)
    # Heartbeats go by the database's clock, the only one that all machines share.
    seen_at = models.DateTimeField(
        db_default=Now(), help_text="When the job was last sent, or last gave a heartbeat."
    )
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["state", "seen_at"])]
        constraints = [
            models.UniqueConstraint(
                fields=["page_set"],
                condition=models.Q(exclusive=True, state__in=UNFINISHED),
                name="one_exclusive_job_a_page_set",
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind} job {self.pk}"


class Chunk(models.Model):
    """A part of a job that is still to do. It is deleted as its results are saved."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="chunks")
    number = models.PositiveIntegerField()
    items = models.JSONField(null=True, help_text="None in the step that finishes the job.")
    attempt = models.PositiveIntegerField(default=0)
    seen_at = models.DateTimeField(null=True, help_text="The last heartbeat; none while it waits.")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["job", "number"], name="one_chunk_a_number")]

    def __str__(self) -> str:
        return f"chunk {self.number} of job {self.job_id}"


class Worker(models.Model):
    """A worker that is running, or was at `seen_at`."""

    name = models.TextField(primary_key=True)
    slots = models.PositiveIntegerField(help_text="How many jobs or chunks it runs at once.")
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name
