from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from studio.engine.typed.locales import conventions
from studio.jobs.serializers import JobSerializer
from studio.pagesets.models import Page, PageSet


class PageSetSerializer(serializers.ModelSerializer[PageSet]):
    page_count = serializers.IntegerField(read_only=True)
    annotation_count = serializers.IntegerField(read_only=True)
    has_draft = serializers.BooleanField(read_only=True)
    latest_job = serializers.SerializerMethodField()

    class Meta:
        model = PageSet
        fields = [
            "id",
            "project",
            "name",
            "locale",
            "page_count",
            "annotation_count",
            "has_draft",
            "latest_job",
            "created_at",
        ]
        read_only_fields = fields

    @extend_schema_field(JobSerializer(allow_null=True))
    def get_latest_job(self, page_set: Any) -> object:
        return JobSerializer(page_set.latest_jobs[0]).data if page_set.latest_jobs else None


class PageSetInputSerializer(serializers.ModelSerializer[PageSet]):
    class Meta:
        model = PageSet
        fields = ["name", "locale"]

    def validate_locale(self, locale: str) -> str:
        if locale:
            conventions(locale)  # Raises for one that is not known.
        return locale


class PageSerializer(serializers.ModelSerializer[Page]):
    sha256 = serializers.CharField(source="blob_id", read_only=True)
    annotated = serializers.BooleanField(read_only=True)

    class Meta:
        model = Page
        fields = ["id", "page_set", "name", "sha256", "size", "url", "encoding", "annotated"]
        read_only_fields = fields


class PageDetailSerializer(PageSerializer):
    position = serializers.SerializerMethodField(help_text="Its place in its set, from 0.")

    class Meta(PageSerializer.Meta):
        fields = [*PageSerializer.Meta.fields, "position"]

    def get_position(self, page: Page) -> int:
        return page.page_set.pages.filter(sort_key__lt=page.sort_key).count()


class PageFilterSerializer(serializers.Serializer[Any]):
    search = serializers.CharField(required=False, allow_blank=True, help_text="Part of a name.")
    annotated = serializers.BooleanField(required=False)


class PageSourceSerializer(serializers.Serializer[Any]):
    source = serializers.CharField(help_text="The decoded page. Spans count its code points.")  # type: ignore[assignment]


class UploadSerializer(serializers.Serializer[Any]):
    files = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True),
        allow_empty=False,
        help_text="HTML files, archives, or the files of a folder.",
    )
    paths = serializers.ListField(
        child=serializers.CharField(trim_whitespace=False, max_length=2000),
        required=False,
        help_text="For a folder: each file's path within it, without the folder's own name.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        paths = attrs.get("paths") or [file.name for file in attrs["files"]]
        if len(paths) != len(attrs["files"]):
            raise serializers.ValidationError({"paths": "Give one path for each file, or none."})
        return {"files": attrs["files"], "paths": paths}


class FileNoteSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    reason = serializers.CharField()


class FileNotesSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField()
    files = FileNoteSerializer(many=True, help_text="The first hundred.")


class UploadReportSerializer(serializers.Serializer[Any]):
    added = serializers.IntegerField(help_text="How many pages were added.")
    assets = serializers.IntegerField(help_text="Styles and images kept for the preview.")
    duplicates = FileNotesSerializer(
        help_text="Pages already there are left out; copies under a new name are added."
    )
    skipped = FileNotesSerializer()
    failed = FileNotesSerializer()
