from django.conf import settings
from django.db import models

from studio.extractors.models import OlderDesigns
from studio.pagesets.models import PageSet
from studio.runs.models import Run, Version


class JobKind(models.TextChoices):
    REPAIR = "repair", "Repairing"
    APPROVE_REPAIR = "approve_repair", "Publishing"


class Proposal(models.Model):
    """A repair that waits for approval. Its fields have the names that they have in `version`."""

    page_set = models.OneToOneField(PageSet, models.CASCADE, related_name="repair")
    version = models.ForeignKey(Version, models.CASCADE, related_name="+")
    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    created_at = models.DateTimeField(auto_now_add=True)
    # A draft keeps its older designs through every correction, and loses them when the taking is
    # undone. So it holds this repair exactly while it has these.
    older = models.ForeignKey(
        OlderDesigns,
        models.SET_NULL,
        null=True,
        default=None,
        related_name="+",
        help_text="Those that the draft got as it took the repair.",
    )
    left_empty = models.JSONField(default=list, help_text="Fields that someone says are gone.")
    before = models.JSONField(help_text="The version's counts on the changed pages.")
    after = models.JSONField(help_text="The repaired extractor's.")
    confused = models.PositiveIntegerField(help_text="Pages misread if both designs are served.")
    placements = models.JSONField()
    changed = models.JSONField(help_text="The hashes of the pages that show the new design.")
    file = models.TextField(help_text="The repaired extractor, with the older layouts.")

    def __str__(self) -> str:
        return f"A repair of {self.version}"
