import uuid

from django.db import models

from studio.pagesets.models import PageSet


class JobKind(models.TextChoices):
    LEARN = "learn", "Learning"
    LABEL = "label", "Labelling"


class Template(models.Model):
    """What a learner returned. It never changes, so processes cache it by its id."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    page_set = models.ForeignKey(PageSet, models.CASCADE, related_name="templates")
    tree = models.TextField(help_text="The engine's template, as JSON.")
    groups = models.JSONField(help_text="A summary of each group, likeliest data first.")
    options = models.JSONField(help_text="The learner's parameters.")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Template of {self.page_set}"


class Draft(models.Model):
    """The extractor that a page set's editors are working on."""

    page_set = models.OneToOneField(PageSet, models.CASCADE, related_name="draft")
    template = models.ForeignKey(Template, models.RESTRICT, related_name="drafts")
    labels = models.JSONField(default=dict, help_text="Group names by field key.")
    row = models.TextField(blank=True, help_text="Empty when the labels decide.")
    labelled_from = models.JSONField(
        default=list, help_text="The hashes of the pages whose annotations chose the labels."
    )
    revision = models.PositiveIntegerField(default=1)
    updated_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"Draft of {self.page_set}"
