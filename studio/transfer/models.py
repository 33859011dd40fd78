from django.db import models

from studio.jobs.models import Job
from studio.projects.models import Project


class JobKind(models.TextChoices):
    IMPORT_PROJECT = "import_project", "Importing"


class Import(models.Model):
    """An archive that a job imports. The job belongs to no project, since there is none yet."""

    job = models.OneToOneField(Job, models.CASCADE, null=True, help_text="Null while it arrives.")
    name = models.TextField(help_text="The name of the project in the archive.")
    project = models.ForeignKey(
        Project, models.CASCADE, null=True, related_name="+", help_text="Null until it is whole."
    )
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"import of {self.name}"


class Piece(models.Model):
    """A stretch of an archive's bytes. A worker may share nothing but the database."""

    archive = models.ForeignKey(Import, models.CASCADE, related_name="pieces")
    content = models.BinaryField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"piece {self.pk}"
