from django.db import models

from studio.pagesets.models import Page, PageSet


class JobKind(models.TextChoices):
    PROPOSE = "propose", "Proposing labels"
    COMPARE = "compare", "Comparing learners"


class Proposal(models.Model):
    """The labels that the annotations point to. The draft changes only when they are accepted."""

    page_set = models.OneToOneField(PageSet, models.CASCADE, related_name="proposal")
    draft_revision = models.PositiveIntegerField(help_text="Of the draft that it was made for.")
    extractor = models.TextField(help_text="The extractor file.")
    survey = models.JSONField(null=True, help_text="Of its template, unless that is the draft's.")
    labelled_from = models.JSONField(help_text="The hashes of the pages that it was made from.")
    summary = models.JSONField(help_text="Each field's groups, samples and scores.")

    def __str__(self) -> str:
        return f"Labels proposed for {self.page_set}"


class Comparison(models.Model):
    """The latest trial of every learner on a page set's annotations."""

    page_set = models.OneToOneField(PageSet, models.CASCADE, related_name="comparison")
    results = models.JSONField()
    created_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"Learners compared on {self.page_set}"


class Finding(models.Model):
    """A page's score or appraisal under one extractor. It can always be worked out again."""

    page_set = models.ForeignKey(PageSet, models.CASCADE, related_name="+", db_index=False)
    stamp = models.CharField(max_length=64, help_text="A hash of all that it follows from.")
    page = models.ForeignKey(Page, models.CASCADE, related_name="+")
    value = models.TextField(help_text="JSON, which may hold a NUL.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["page_set", "stamp", "page"], name="one_finding_a_page")
        ]

    def __str__(self) -> str:
        return f"Finding on {self.page}"
