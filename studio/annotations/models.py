from django.conf import settings
from django.db import models

from studio.pagesets.models import Page


class Annotation(models.Model):
    """A page's true records. It refers to fields by key and never to groups."""

    page = models.OneToOneField(Page, models.CASCADE, related_name="annotation")
    records = models.JSONField(help_text="For each record, the values by field key.")
    anchors = models.JSONField(default=list, help_text="Empty, or shaped like the records.")
    checked = models.JSONField(help_text="The keys of the fields that were checked.")
    revision = models.PositiveIntegerField(default=1)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["page__sort_key"]

    def __str__(self) -> str:
        return f"Annotation of {self.page}"
