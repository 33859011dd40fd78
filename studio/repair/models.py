from django.conf import settings
from django.db import models

from studio.pagesets.models import PageSet
from studio.runs.models import Run, Version


class JobKind(models.TextChoices):
    REPAIR = "repair", "Repairing"


class Proposal(models.Model):
    """A repair that waits for approval. Its fields have the names that they have in `version`."""

    page_set = models.OneToOneField(PageSet, models.CASCADE, related_name="repair")
    version = models.ForeignKey(Version, models.CASCADE, related_name="+")
    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    created_at = models.DateTimeField(auto_now_add=True)
    in_draft = models.BooleanField(default=False, help_text="Whether the draft now stands for it.")
    before = models.JSONField(help_text="The version's counts on the changed pages.")
    after = models.JSONField(help_text="The repaired extractor's.")
    confused = models.PositiveIntegerField(help_text="Pages misread if both designs are served.")
    placements = models.JSONField()
    changed = models.JSONField(help_text="The hashes of the pages that show the new design.")
    file = models.TextField(help_text="The repaired extractor, with the older layouts.")

    def __str__(self) -> str:
        return f"A repair of {self.version}"
