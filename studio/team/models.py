from django.conf import settings
from django.db import models

from studio.projects.models import NAME_LENGTH, Project, Role


class Invitation(models.Model):
    """A link that lets one person into a project. Using it deletes it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    role = models.CharField(max_length=20, choices=Role)
    note = models.CharField(max_length=NAME_LENGTH, blank=True, help_text="Whom it is for.")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Invitation to {self.project}"
