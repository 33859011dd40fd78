from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from studio import engine
from studio.engine.fields import Locale, check_address
from studio.jobs.serializers import JobSerializer
from studio.pagesets.models import Page, PageSet

MOST_CHOSEN = 1000


def id_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=2**63 - 1, **options)


class PageSetSerializer(serializers.ModelSerializer[PageSet]):
    page_count = serializers.IntegerField(read_only=True)
    ended_count = serializers.IntegerField(
        read_only=True, help_text="Earlier captures, and those of pages that are gone."
    )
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
            "address",
            "page_count",
            "ended_count",
            "annotation_count",
            "has_draft",
            "latest_job",
            "created_at",
        ]
        read_only_fields = fields

    def to_representation(self, instance: Any) -> dict[str, Any]:
        """The job is read after the set, and may have made the draft in between.

        A screen stops asking once the job has ended, so it would never learn of that draft.
        """
        if not instance.has_draft and any(job.state == "succeeded" for job in instance.latest_jobs):
            instance.has_draft = hasattr(instance, "draft")
        return super().to_representation(instance)

    @extend_schema_field(JobSerializer(allow_null=True))
    def get_latest_job(self, page_set: Any) -> object:
        return JobSerializer(page_set.latest_jobs[0]).data if page_set.latest_jobs else None


class PageSetInputSerializer(serializers.ModelSerializer[PageSet]):
    class Meta:
        model = PageSet
        fields = ["name", "locale", "address"]

    def validate_locale(self, locale: str) -> str:
        if locale:
            Locale(locale)  # Raises for one that is not known.
        return locale

    def validate_address(self, address: str) -> str:
        if address:
            check_address(address)
        return address


class PageSerializer(serializers.ModelSerializer[Page]):
    sha256 = serializers.CharField(source="blob_id", read_only=True)
    annotated = serializers.BooleanField(read_only=True)
    annotated_earlier = serializers.BooleanField(read_only=True, help_text="On another capture.")
    capture_count = serializers.IntegerField(read_only=True, help_text="How many its page has.")

    class Meta:
        model = Page
        fields = [
            "id",
            "page_set",
            "name",
            "sha256",
            "size",
            "url",
            "encoding",
            "is_shell",
            "annotated",
            "annotated_earlier",
            "created_at",
            "seen_at",
            "ended_at",
            "is_gone",
            "capture_count",
        ]
        read_only_fields = fields


class PageDetailSerializer(PageSerializer):
    position = serializers.SerializerMethodField(help_text="Its place in its set, from 0.")

    class Meta(PageSerializer.Meta):
        fields = [*PageSerializer.Meta.fields, "position"]

    def get_position(self, page: Page) -> int:
        return page.page_set.pages.filter(sort_key__lt=page.sort_key).count()


class PageFilterSerializer(serializers.Serializer[Any]):
    search = serializers.CharField(
        required=False, allow_blank=True, help_text="Part of a name or URL."
    )
    annotated = serializers.BooleanField(required=False)
    is_shell = serializers.BooleanField(required=False)
    batch = id_field(required=False, help_text="Its captures, be they the newest or not.")
    ended = serializers.BooleanField(
        required=False, help_text="The earlier captures and those of gone pages, not the newest."
    )


class PageSourceSerializer(serializers.Serializer[Any]):
    source = serializers.CharField(help_text="The decoded page. Spans count its code points.")  # type: ignore[assignment]


class EncodingField(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        help_text = "Such as windows-1252. Empty for what each page declares."
        super().__init__(max_length=40, allow_blank=True, help_text=help_text, **options)

    def to_internal_value(self, data: Any) -> str:
        name = super().to_internal_value(data)
        if not name.isascii() or not name.isprintable():
            raise serializers.ValidationError("This is not the name of an encoding.")
        _ = engine.Page(b"", encoding=name or None).document  # Raises for one that is not known.
        return name


class PreviewQuerySerializer(serializers.Serializer[Any]):
    encoding = EncodingField(required=False)


class PageChoiceSerializer(PageFilterSerializer):
    """The pages that meet all that is given."""

    pages = serializers.ListField(child=id_field(), required=False, max_length=MOST_CHOSEN)
    all = serializers.BooleanField(default=False, help_text="Needed if `pages` is not given.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "pages" not in attrs and not attrs["all"]:
            raise serializers.ValidationError("Give `pages`, or set `all`.")
        return attrs


class PageEncodingSerializer(PageChoiceSerializer):
    encoding = EncodingField()


class PageCountSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField(help_text="How many pages were changed.")


class ShellsSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField()
    advice = serializers.CharField(help_text="What to do about them, if there are any.")
