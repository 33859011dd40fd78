from django.db import models
from django.utils import timezone

from studio.pagesets.models import PageSet


class Glance(models.Model):
    """Something slow that the grid says of a page set. It can always be worked out again."""

    page_set = models.ForeignKey(PageSet, models.CASCADE, related_name="glances")
    subject = models.CharField(max_length=20, help_text="See glances.py.")
    stamp = models.CharField(max_length=64, help_text="A hash of all that it follows from.")
    value = models.JSONField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["page_set", "subject"], name="one_glance_a_subject")
        ]

    def __str__(self) -> str:
        return f"The {self.subject} of {self.page_set}"


class RunOnUpload(models.Model):
    """Says that a page set runs its current version on each new batch."""

    page_set = models.OneToOneField(PageSet, models.CASCADE, related_name="run_on_upload")
    since = models.DateTimeField(default=timezone.now, help_text="Later batches are still to run.")

    def __str__(self) -> str:
        return f"Runs of {self.page_set} on upload"
