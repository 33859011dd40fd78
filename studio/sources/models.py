from django.conf import settings
from django.db import models
from django.utils import timezone

from studio.jobs.models import Job, JobState
from studio.net import visits
from studio.net.crawler import MAX_PAGES
from studio.pagesets.models import Batch, PageSet
from studio.projects.models import Field


class JobKind(models.TextChoices):
    FETCH = "fetch", "Fetching"


class Source(models.Model):
    """Where a fetch starts. Sets that only links lead to have none."""

    page_set = models.OneToOneField(PageSet, models.CASCADE, related_name="source")
    addresses = models.JSONField()
    is_sitemap = models.BooleanField(default=False, help_text="The addresses are sitemaps.")
    follows_next = models.BooleanField(
        default=False, help_text="Each page's link to the next page is found and followed."
    )
    max_pages = models.PositiveIntegerField(default=10_000, help_text="In one fetch, in all sets.")
    delay = models.FloatField(
        default=0, help_text="Seconds between requests, if more than the studio's own delay."
    )
    header_names = models.JSONField(default=list)
    secrets = models.JSONField(default=dict, help_text="The headers, with the origin they are for.")
    changed_at = models.DateTimeField(
        default=timezone.now, help_text="What was fetched before this says nothing of the source."
    )

    def __str__(self) -> str:
        return f"the source of {self.page_set}"

    @property
    def limit(self) -> int:
        return int(min(self.max_pages, MAX_PAGES.value))


class Follow(models.Model):
    """A labelled link field whose pages are fetched: into another set, or into its own."""

    page_set = models.ForeignKey(PageSet, models.CASCADE, related_name="follows")
    field = models.ForeignKey(Field, models.CASCADE, related_name="+")
    target = models.ForeignKey(PageSet, models.CASCADE, related_name="followed_from")

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["page_set", "field"], name="one_follow_a_field")
        ]

    def __str__(self) -> str:
        return f"{self.field} of {self.page_set}"

    @property
    def project_id(self) -> int:
        return self.page_set.project_id


class Fetch(models.Model):
    """One pass over a source. It gets a new job each time that it is resumed."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="fetches")
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="fetch")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    batches = models.ManyToManyField(Batch, related_name="fetches")
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True, help_text="When no address was left.")
    known = models.PositiveIntegerField(default=0, help_text="The pages that it has heard of.")
    done = models.PositiveIntegerField(default=0, help_text="Those that no longer wait.")
    fetched = models.PositiveIntegerField(default=0)
    unchanged = models.PositiveIntegerField(default=0, help_text="Of those that were fetched.")
    shells = models.PositiveIntegerField(default=0, help_text="Of those that were fetched.")
    gone = models.PositiveIntegerField(default=0)
    failed = models.PositiveIntegerField(default=0, help_text="Forbidden ones and sitemaps too.")
    unread = models.PositiveIntegerField(
        default=0, help_text="Pages and sitemaps whose links are missing or in doubt."
    )
    is_cut = models.BooleanField(default=False, help_text="It met the limit on pages.")
    has_moved = models.BooleanField(default=False, help_text="A list changed while it was fetched.")
    is_tidied = models.BooleanField(default=False, help_text="It keeps only what it did not get.")

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"fetch {self.pk}"

    @property
    def project_id(self) -> int:
        return self.source.page_set.project_id

    @property
    def state(self) -> str:
        """Its job and its addresses do not travel in an archive."""
        if self.job:
            return self.job.state
        return JobState.SUCCEEDED if self.finished_at else JobState.CANCELLED


WHOLE = models.Q(finished_at__isnull=False, fetched__gt=0)
"""A fetch that came to its end, and got pages."""
LOST = (visits.State.FAILED, visits.State.FORBIDDEN)


class Address(models.Model):
    """A row of a fetch's frontier. `net.visits.Visit` explains its columns."""

    fetch = models.ForeignKey(Fetch, models.CASCADE, related_name="addresses", db_index=False)
    page_set = models.ForeignKey(PageSet, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=10, choices=[(k.value, k.value) for k in visits.Kind])
    url = models.TextField()
    lane = models.TextField(help_text="The origin that it waits for. Empty once it does not.")
    location = models.TextField(blank=True, default="")
    redirects = models.PositiveIntegerField(default=0)
    tries = models.PositiveIntegerField(default=0)
    due = models.FloatField(default=0)
    state = models.CharField(
        max_length=10,
        choices=[(state.value, state.value) for state in visits.State],
        default=visits.State.WAITING.value,
    )
    reason = models.TextField(blank=True, default="")
    copy = models.JSONField(null=True, help_text="What it last gave, in this fetch or before.")
    is_revisit = models.BooleanField(default=False, help_text="Only an earlier fetch led to it.")
    digest = models.CharField(max_length=64, blank=True, help_text="Of a list page's records.")

    class Meta:
        ordering = ["id"]
        indexes = [
            models.Index(fields=["fetch", "lane", "due", "id"]),
            models.Index(fields=["fetch", "digest"]),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["fetch", "kind", "url", "page_set"], name="one_visit_an_address"
            )
        ]

    def __str__(self) -> str:
        return self.url


class Host(models.Model):
    """When a host may next be asked, by any worker for any project."""

    name = models.TextField(primary_key=True)
    free_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name
