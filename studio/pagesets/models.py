import zlib

from django.db import models

from studio.engine import page as engine
from studio.projects.models import NAME_LENGTH, Project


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
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class Page(models.Model):
    page_set = models.ForeignKey(PageSet, models.CASCADE, related_name="pages")
    name = models.TextField(help_text="The path within its folder or archive.")
    sort_key = models.BinaryField(help_text="Bytes, which every database sorts alike.")
    blob = models.ForeignKey(Blob, models.PROTECT, related_name="pages")
    size = models.PositiveIntegerField(help_text="In bytes.")
    url = models.TextField(blank=True, default="", help_text="Where the page came from, if known.")
    encoding = models.CharField(
        max_length=40, blank=True, default="", help_text="Overrides what the page declares."
    )
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["sort_key"]
        indexes = [models.Index(fields=["page_set", "sort_key"])]
        constraints = [models.UniqueConstraint(fields=["page_set", "name"], name="one_page_a_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def project_id(self) -> int:
        return self.page_set.project_id

    def to_engine(self) -> engine.Page:
        return engine.Page(
            self.blob.read(), self.name, encoding=self.encoding or None, url=self.url or None
        )


class Asset(models.Model):
    """A style sheet, image or font that came with the pages. Only the preview reads it."""

    page_set = models.ForeignKey(PageSet, models.CASCADE, related_name="assets")
    name = models.TextField()
    blob = models.ForeignKey(Blob, models.PROTECT, related_name="assets")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["page_set", "name"], name="one_asset_a_name")
        ]

    def __str__(self) -> str:
        return self.name
