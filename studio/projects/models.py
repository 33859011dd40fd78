from django.conf import settings
from django.db import models

from studio.engine import fields as engine

NAME_LENGTH = 200


class Role(models.TextChoices):
    """Each role may do all that those before it may."""

    VIEWER = "viewer"
    ANNOTATOR = "annotator"
    EDITOR = "editor"
    OWNER = "owner"


class Project(models.Model):
    name = models.CharField(max_length=NAME_LENGTH)
    created_at = models.DateTimeField(auto_now_add=True)
    importing_at = models.DateTimeField(
        null=True, help_text="When its import last wrote to it. Null once it is whole."
    )

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name

    @property
    def project_id(self) -> int:
        """As on everything within a project, so that access to all is decided alike."""
        return self.pk


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role_each")]

    def __str__(self) -> str:
        return f"{self.user}, {self.role} of {self.project}"


class Field(models.Model):
    """Labels and annotations store a field's `key`, so it can be renamed under them."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="fields")
    name = models.CharField(max_length=NAME_LENGTH)
    type = models.CharField(
        max_length=20,
        choices=[(kind.value, kind.value) for kind in engine.FieldType],
        default=engine.FieldType.TEXT.value,
    )
    cleanup = models.TextField(blank=True, default="")
    required = models.BooleanField(default=False)
    position = models.PositiveIntegerField()

    class Meta:
        ordering = ["position", "id"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_field_a_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def key(self) -> str:
        return str(self.pk)

    def to_engine(self) -> engine.Field:
        return engine.Field(self.name, engine.FieldType(self.type), self.cleanup, self.required)
