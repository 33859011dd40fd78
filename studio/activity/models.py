from django.conf import settings
from django.db import models


class Activity(models.Model):
    """One change. It outlives its user and its page set, so `summary` names what was changed."""

    project = models.ForeignKey("projects.Project", models.CASCADE, related_name="activities")
    page_set = models.ForeignKey(
        "pagesets.PageSet", models.SET_NULL, null=True, related_name="activities"
    )
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    verb = models.CharField(max_length=50, help_text="The kind of change, such as `published`.")
    summary = models.TextField(help_text="The change in a sentence, as plain text.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.summary
