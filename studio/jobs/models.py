from django.conf import settings
from django.db import models
from django.utils import timezone

from studio.projects.models import Project


class JobState(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    CANCELLED = "cancelled"


UNFINISHED = [JobState.QUEUED, JobState.RUNNING]


class Job(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    page_set = models.ForeignKey("pagesets.PageSet", models.CASCADE, null=True, related_name="jobs")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    kind = models.CharField(max_length=50, help_text="The name of the task, such as `learn`.")
    title = models.CharField(max_length=50, help_text="The kind, ready to show: `Learning`.")
    parameters = models.JSONField(default=dict)
    state = models.CharField(max_length=20, choices=JobState, default=JobState.QUEUED)
    progress = models.FloatField(default=0, help_text="From 0 to 1.")
    message = models.TextField(blank=True, help_text="What the job is doing, or what it did.")
    error = models.TextField(blank=True, help_text="Why the job failed.")
    warnings = models.JSONField(default=list)
    attempt = models.PositiveIntegerField(default=0)
    cancel_requested = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    seen_at = models.DateTimeField(
        default=timezone.now, help_text="When the job was last sent, or last gave a heartbeat."
    )
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["state", "seen_at"])]

    def __str__(self) -> str:
        return f"{self.kind} job {self.pk}"
