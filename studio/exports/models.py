from django.db import models

from studio.jobs.models import Job
from studio.pagesets.models import PageSet


class JobKind(models.TextChoices):
    EXPORT = "export", "Exporting"


class Export(models.Model):
    """An extractor, written in one form and checked by a job. It can always be made again."""

    page_set = models.ForeignKey(PageSet, models.CASCADE, related_name="exports")
    stamp = models.CharField(max_length=64, help_text="A hash of the form, extractor and pages.")
    job = models.OneToOneField(Job, models.CASCADE, related_name="+")
    result = models.JSONField(null=True, help_text="Null until the job has ended.")

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"An export of {self.page_set}"
