import uuid

from django.conf import settings
from django.db import models

from studio.jobs.models import Job
from studio.pagesets.models import PageSet
from studio.projects.models import Project


class JobKind(models.TextChoices):
    LEARN = "learn", "Learning"
    LABEL = "label", "Labelling"
    TALLY = "tally", "Checking all pages"


class ProjectKind(models.Model):
    """The kind from which labels are proposed, as a project's page sets are learnt."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="kind")
    name = models.TextField()
    file = models.TextField(blank=True, help_text="Empty for a kind that comes with the studio.")
    field_names = models.JSONField(help_text="The kind's field names, by field key.")

    def __str__(self) -> str:
        return self.name


class Template(models.Model):
    """What a learner returned. It never changes, so a desk keeps it by its id."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    page_set = models.ForeignKey(PageSet, models.CASCADE, related_name="templates")
    tree = models.TextField(help_text="The engine's template, as JSON.")
    groups = models.JSONField(help_text="A summary of each group, likeliest data first.")
    options = models.JSONField(help_text="The learner's parameters.")
    why_learnt = models.TextField(
        blank=True, default="", help_text="Why it was learnt from just those pages."
    )
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Template of {self.page_set}"


class OlderDesigns(models.Model):
    """Earlier designs of the site, which a draft reads beside its own. They never change."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    page_set = models.ForeignKey(PageSet, models.CASCADE, related_name="older_designs")
    field_names = models.JSONField(help_text="The file's field names, by field key.")
    file = models.TextField(help_text="An extractor file, whose `layouts` they are.")

    def __str__(self) -> str:
        return f"Older designs of {self.page_set}"


class Labelling(models.Model):
    """All that undo restores."""

    template = models.ForeignKey(Template, models.RESTRICT, related_name="%(class)ss")
    older = models.ForeignKey(
        OlderDesigns, models.RESTRICT, null=True, default=None, related_name="%(class)ss"
    )
    labels = models.JSONField(default=dict, help_text="Group names by field key.")
    row = models.TextField(blank=True, help_text="Empty when the labels decide.")
    labelled_from = models.JSONField(
        default=list, help_text="The hashes of the pages that chose the labels."
    )
    picks = models.JSONField(
        default=dict, help_text="By field key, what people have said of it: see evidence.py."
    )

    class Meta:
        abstract = True


class Draft(Labelling):
    """The extractor that a page set's editors are working on."""

    page_set = models.OneToOneField(PageSet, models.CASCADE, related_name="draft")
    revision = models.PositiveIntegerField(default=1)
    step = models.PositiveIntegerField(default=0, help_text="Where it stands in its history.")
    updated_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"Draft of {self.page_set}"


class Step(Labelling):
    """A draft as one change left it."""

    draft = models.ForeignKey(Draft, models.CASCADE, related_name="steps")
    number = models.PositiveIntegerField()
    summary = models.TextField()
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    field_changes = models.JSONField(
        default=dict, help_text="By key, a field before (null if it was new) and after."
    )
    setting_changes = models.JSONField(
        default=dict, help_text="The page set's locale and address, each before and after."
    )
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["draft", "number"], name="one_step_each")]

    def __str__(self) -> str:
        return self.summary


class Tally(models.Model):
    """What a draft gives on all pages of its set. It can always be counted again."""

    page_set = models.OneToOneField(PageSet, models.CASCADE, related_name="tally")
    stamp = models.CharField(max_length=64, help_text="A hash of the extractor and the pages.")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    counts = models.JSONField(null=True, help_text="Null until the job has ended.")

    def __str__(self) -> str:
        return f"Tally of {self.page_set}"
