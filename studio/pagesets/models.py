import zlib

from django.conf import settings
from django.db import models
from django.db.models.functions import Length
from django.db.models.lookups import LessThanOrEqual
from django.utils import timezone

from studio import engine
from studio.jobs.models import Job, JobState
from studio.projects.models import NAME_LENGTH, Project

# PostgreSQL indexes no value of over 2,700 bytes, and a name may be a URL of any length. So the
# database guards the short names alone. An upload gives no name twice, however long.
_SHORT_NAME = 600
_HAS_SHORT_NAME = models.Q(LessThanOrEqual(Length("name"), _SHORT_NAME))


def named(name: str) -> models.Q:
    """A filter for the page or asset of this name, which lets the database use its index."""
    return models.Q(name=name) & (_HAS_SHORT_NAME if len(name) <= _SHORT_NAME else models.Q())


class Blob(models.Model):
    """A file's bytes, compressed, and stored once however many pages or assets have them."""

    sha256 = models.CharField(max_length=64, primary_key=True)
    compressed = models.BinaryField()

    def __str__(self) -> str:
        return self.sha256

    def read(self) -> bytes:
        return zlib.decompress(self.compressed)


class PageSet(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="page_sets")
    name = models.CharField(max_length=NAME_LENGTH)
    locale = models.CharField(
        max_length=35, blank=True, default="", help_text="How numbers and dates read: de_DE."
    )
    address = models.CharField(
        max_length=2000, blank=True, default="", help_text="For the links of pages with no URL."
    )
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    @property
    def pages(self) -> "models.QuerySet[Page]":
        """The newest capture of each page that is not gone. `captures` has them all."""
        return self.captures.filter(ended_at=None)


class PageFile(models.Model):
    """What is known of a page as it arrives."""

    name = models.TextField(help_text="The path within its folder or archive.")
    sort_key = models.BinaryField(help_text="Bytes, which every database sorts alike.")
    blob = models.ForeignKey(Blob, models.PROTECT, related_name="%(class)ss")
    size = models.PositiveIntegerField(help_text="In bytes.")
    url = models.TextField(blank=True, default="", help_text="Where the page came from, if known.")
    encoding = models.CharField(
        max_length=40, blank=True, default="", help_text="Overrides what the page declares."
    )
    served_encoding = models.CharField(
        max_length=40, blank=True, default="", help_text="What its capture's headers declared."
    )
    is_shell = models.BooleanField(default=False, help_text="Only scripts would give it content.")
    heading = models.CharField(
        max_length=16, blank=True, default="", help_text="A hash of its title and first heading."
    )
    seen_at = models.DateTimeField(
        null=True, default=None, help_text="When the site last gave these bytes, if that is known."
    )

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    def to_engine(self) -> engine.Page:
        return engine.Page(
            self.blob.read(), self.name, encoding=self.encoding or None, url=self.url or None
        )


class Page(PageFile):
    """One capture of a page. Its bytes never change, so what is said of it stays true."""

    page_set = models.ForeignKey(PageSet, models.CASCADE, related_name="captures")
    created_at = models.DateTimeField(auto_now_add=True)
    ended_at = models.DateTimeField(
        null=True, default=None, help_text="When a newer capture came, or the page went."
    )
    is_gone = models.BooleanField(default=False, help_text="The site no longer had the page.")

    class Meta:
        ordering = ["sort_key", "id"]
        indexes = [models.Index(fields=["page_set", "sort_key"])]
        constraints = [
            models.UniqueConstraint(
                fields=["page_set", "name"],
                condition=_HAS_SHORT_NAME & models.Q(ended_at=None),
                name="one_page_a_name",
            )
        ]

    @property
    def project_id(self) -> int:
        return self.page_set.project_id

    @property
    def chosen_encoding(self) -> str:
        """What someone set in place of what was declared. The next capture inherits it."""
        return self.encoding if self.encoding != self.served_encoding else ""


class Namesakes(models.TextChoices):
    """What to make of files that have the names of the set's pages, but other bytes."""

    ASK = "ask"
    CAPTURES = "captures"
    PAGES = "pages"


class UploadState(models.TextChoices):
    RECEIVING = "receiving"
    UNPACKING = "unpacking"
    SORTED = "sorted"
    ASKING = "asking"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


WAITING = [UploadState.SORTED, UploadState.ASKING]
UNDER_WAY = [UploadState.RECEIVING, UploadState.UNPACKING, *WAITING]


class Upload(models.Model):
    """Files on their way to becoming batches. No page set sees any of them until all are read."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="uploads")
    page_set = models.ForeignKey(PageSet, models.SET_NULL, null=True, related_name="uploads")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    name = models.CharField(max_length=NAME_LENGTH, blank=True, default="")
    encoding = models.CharField(
        max_length=40, blank=True, default="", help_text="Overrides what the pages declare."
    )
    sort = models.BooleanField(
        default=False, help_text="If the pages are of several templates, wait for their placing."
    )
    namesakes = models.CharField(max_length=10, choices=Namesakes, blank=True, default="")
    state = models.CharField(max_length=20, choices=UploadState, default=UploadState.RECEIVING)
    error = models.TextField(blank=True, default="", help_text="Why the upload failed.")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    report = models.JSONField(default=dict)
    piles = models.JSONField(default=list)
    question = models.JSONField(
        null=True, default=None, help_text="The namesakes in doubt, and the placements that wait."
    )
    created_at = models.DateTimeField(auto_now_add=True)
    seen_at = models.DateTimeField(default=timezone.now, help_text="When its latest part came.")

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name

    def follow_job(self) -> None:
        """End as the job did, if that failed or was cancelled. A killed worker cannot say so."""
        job = self.job
        is_lost = job is not None and job.state in (JobState.FAILED, JobState.CANCELLED)
        if job and is_lost and self.state == UploadState.UNPACKING:
            self.state, self.error = job.state, job.error


class Chunk(models.Model):
    """A stretch of an uploaded file. It waits here because workers share no disk with the web."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="chunks")
    part = models.PositiveIntegerField(help_text="The number of the request that brought it.")
    position = models.PositiveIntegerField(help_text="Within its part.")
    ends_part = models.BooleanField()
    path = models.TextField(blank=True, help_text="Empty if it goes on from the chunk before it.")
    size = models.PositiveIntegerField()
    content = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["upload", "part", "position"], name="one_chunk_a_place")
        ]

    def __str__(self) -> str:
        return f"chunk {self.position} of part {self.part}"


class Arrival(PageFile):
    """A page that has been read from an upload, and is in no page set yet."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="arrivals")
    number = models.PositiveIntegerField(help_text="The same however often the upload is read.")
    pile = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["upload", "number"], name="one_arrival_a_number")
        ]

    @property
    def project_id(self) -> int:
        return self.upload.project_id


class Batch(models.Model):
    """The pages that one upload brought to a page set, with those of them that it had already."""

    page_set = models.ForeignKey(PageSet, models.CASCADE, related_name="batches")
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="batches")
    name = models.CharField(max_length=NAME_LENGTH)
    pages = models.ManyToManyField(Page, related_name="batches")
    report = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name

    @property
    def project_id(self) -> int:
        return self.page_set.project_id


class Asset(models.Model):
    """A style sheet, image or font that came with the pages. Only the preview reads it."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="assets")
    name = models.TextField()
    blob = models.ForeignKey(Blob, models.PROTECT, related_name="assets")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["upload", "name"], condition=_HAS_SHORT_NAME, name="one_asset_a_name"
            )
        ]

    def __str__(self) -> str:
        return self.name
