import time

from django.conf import settings
from django.db import models

from studio.pagesets.models import Page, PageSet


class State(models.TextChoices):
    STARTED = "started"
    CONFIRMED = "confirmed"
    APPROVED = "approved"
    RETURNED = "returned"


TRUE_STATES = (State.CONFIRMED, State.APPROVED)
"""Only these are scored against and learnt from."""
ANNOTATION = "annotation"
"""What the history calls a page's annotation, beside its assignment and its opinions."""


def fresh_revision() -> int:
    """From the clock, so that one deleted and made anew is never taken for the old one."""
    return time.time_ns() // 1000


class Records(models.Model):
    """What a person says a page holds. It refers to fields by key and never to groups."""

    records = models.JSONField(default=list, help_text="For each record, the values by field key.")
    anchors = models.JSONField(default=list, help_text="Empty, or shaped like the records.")
    checked = models.JSONField(default=list, help_text="The keys of the fields that were checked.")
    state = models.CharField(max_length=20, choices=State, default=State.STARTED)
    revision = models.PositiveBigIntegerField(default=fresh_revision)
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        abstract = True


class Annotation(Records):
    """A page's true records, once they are confirmed."""

    page = models.OneToOneField(Page, models.CASCADE, related_name="annotation")
    edited_by = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        default=None,
        related_name="+",
        help_text="Who wrote last, unless that was the author.",
    )
    reviewer = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    comment = models.TextField(blank=True, help_text="What the reviewer said.")

    class Meta:
        ordering = ["page__sort_key"]

    def __str__(self) -> str:
        return f"Annotation of {self.page}"


class Opinion(Records):
    """A second person's records for a page. They are compared with its annotation, never scored."""

    page = models.ForeignKey(Page, models.CASCADE, related_name="opinions")
    agreement = models.JSONField(
        default=dict,
        help_text="By field key: the values that both, this and the other gave at first.",
    )
    compared_with = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        default=None,
        related_name="+",
        help_text="The author of the annotation that `agreement` was measured with.",
    )
    differences = models.PositiveIntegerField(
        null=True, help_text="Null until both this and the annotation are confirmed."
    )
    settled = models.BooleanField(default=False, help_text="Once it is, nothing here changes.")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["page", "author"], name="one_opinion_each")]

    def __str__(self) -> str:
        return f"Second opinion on {self.page}"

    @property
    def compared(self) -> bool:
        return bool(self.agreement) or self.differences is not None

    @property
    def project_id(self) -> int:
        return self.page.project_id


class Assignment(models.Model):
    """Who is to write a page's annotation. An empty `Opinion` asks a second person."""

    page = models.OneToOneField(Page, models.CASCADE, related_name="assignment")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"{self.page} for {self.user}"

    @property
    def project_id(self) -> int:
        return self.page.project_id


class Step(models.Model):
    """One action on a page set's annotations, which is undone as one."""

    page_set = models.ForeignKey(PageSet, models.CASCADE, related_name="annotation_steps")
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    ability = models.CharField(max_length=20, help_text="What it needed, and so its undo needs.")
    verb = models.CharField(max_length=50, help_text="What the activity log calls it.")
    summary = models.TextField()
    new_fields = models.JSONField(default=dict, help_text="By key, the fields that it created.")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.summary

    @property
    def project_id(self) -> int:
        return self.page_set.project_id


class Change(models.Model):
    """What a step did to a page's annotation, to its assignment or to one opinion."""

    step = models.ForeignKey(Step, models.CASCADE, related_name="changes")
    page = models.ForeignKey(Page, models.CASCADE, related_name="annotation_changes")
    subject = models.CharField(max_length=40)
    other = models.JSONField(
        null=True,
        help_text="The row before the step, or while it is undone, after. Null if there is none.",
    )
    undone = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Change of the {self.subject} of {self.page}"
