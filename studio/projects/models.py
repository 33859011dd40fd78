from dataclasses import fields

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
    locale = models.CharField(
        max_length=35, blank=True, default="", help_text="For page sets that have no locale."
    )
    currency = models.CharField(
        max_length=3, blank=True, default="", help_text='For prices with none, or a mere "$".'
    )
    value_map = models.JSONField(blank=True, default=list)
    constant = models.TextField(
        blank=True, default="", help_text="Every record's value, where the field has no label."
    )
    split = models.BooleanField(
        default=False, help_text="Whether a price has two columns, amount and currency."
    )

    class Meta:
        ordering = ["position", "id"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_field_a_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def key(self) -> str:
        return str(self.pk)

    def to_engine(self) -> engine.Field:
        """With the project's settings. `services.fields_for` adds a site's own."""
        return engine.Field(
            **{each.name: getattr(self, each.name) for each in fields(engine.Field)}
        )


class SiteField(models.Model):
    """What one page set has in place of the project's settings for a field."""

    field = models.ForeignKey(Field, models.CASCADE, related_name="on_sites")
    page_set = models.ForeignKey("pagesets.PageSet", models.CASCADE, related_name="site_fields")
    settings = models.JSONField(help_text="Some of the engine's SITE_SETTINGS.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["page_set", "field"], name="one_site_field")]

    def __str__(self) -> str:
        return f"{self.field} on {self.page_set}"
