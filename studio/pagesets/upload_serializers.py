from dataclasses import asdict
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from studio.engine.page import ADVICE
from studio.jobs.serializers import JobSerializer
from studio.pagesets.models import Arrival, Batch, Namesakes, Upload, UploadState
from studio.pagesets.piles import MOST_PILES
from studio.pagesets.reports import Report
from studio.pagesets.serializers import EncodingField, id_field
from studio.projects.models import NAME_LENGTH

MOST_PARTS = 1_000_000
# Besides the piles of templates, there is one of strays and one of shells.
_PILES = MOST_PILES + 2

Serializer = serializers.Serializer[Any]


class UploadOptionsSerializer(Serializer):
    name = serializers.CharField(
        max_length=NAME_LENGTH, required=False, help_text="The batch's name. By default a file's."
    )
    encoding = EncodingField(required=False)
    sort = serializers.BooleanField(
        default=False, help_text="Wait for `confirm/` if the pages are of other templates."
    )
    namesakes = serializers.ChoiceField(
        Namesakes.values,
        required=False,
        help_text="For files that have the names of the set's pages, other bytes and no address. "
        "By default they are new captures if their titles or their texts show it, and else pages "
        "of their own.",
    )


class UploadStartSerializer(UploadOptionsSerializer):
    page_set = id_field(required=False, help_text="Without it, the pages are always sorted.")


class FilesSerializer(Serializer):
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
        paths = attrs.pop("paths", None) or [file.name for file in attrs["files"]]
        if len(paths) != len(attrs["files"]):
            raise serializers.ValidationError({"paths": "Give one path for each file, or none."})
        files = [(name, file.path) for name, file in zip(paths, attrs["files"], strict=True)]
        return {**attrs, "files": files}


class WholeUploadSerializer(FilesSerializer, UploadOptionsSerializer):
    pass


class UploadPartSerializer(FilesSerializer):
    number = serializers.IntegerField(min_value=0, max_value=MOST_PARTS, help_text="From 0.")
    continued = serializers.BooleanField(
        default=False, help_text="Its first file is more of the last file of the part before."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["continued"] and not attrs["number"]:
            raise serializers.ValidationError({"continued": "The first part continues nothing."})
        return super().validate(attrs)


class UploadFinishSerializer(Serializer):
    parts = serializers.IntegerField(
        min_value=1, max_value=MOST_PARTS, help_text="How many parts were sent."
    )


class PlacementSerializer(Serializer):
    piles = serializers.ListField(
        child=serializers.IntegerField(min_value=0), allow_empty=False, max_length=_PILES
    )
    page_set = id_field(required=False, help_text="The page set that takes them.")
    name = serializers.CharField(
        max_length=NAME_LENGTH, required=False, help_text="Or the name of a new page set."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("page_set" in attrs) == ("name" in attrs):
            raise serializers.ValidationError("Give either `page_set` or `name`.")
        return attrs


class UploadConfirmSerializer(Serializer):
    placements = serializers.ListField(
        child=PlacementSerializer(), max_length=_PILES, help_text="Other piles are discarded."
    )


class UploadAnswerSerializer(Serializer):
    same_pages = serializers.BooleanField(
        help_text="Whether the namesakes are new captures of the set's pages, or other pages."
    )


class NamesakeSerializer(Serializer):
    name = serializers.CharField()
    arrival = serializers.IntegerField()
    title = serializers.CharField(help_text="The uploaded file's.")
    page = serializers.IntegerField(help_text="The set's page of that name.")
    page_title = serializers.CharField()


class QuestionSerializer(Serializer):
    count = serializers.IntegerField(help_text="How many files may be either.")
    examples = NamesakeSerializer(many=True)


class FileNoteSerializer(Serializer):
    name = serializers.CharField()
    reason = serializers.CharField()


class FileNotesSerializer(Serializer):
    count = serializers.IntegerField()
    files = FileNoteSerializer(many=True, help_text="The first hundred.")


class UploadReportSerializer(Serializer):
    added = serializers.IntegerField(help_text="How many pages were added.")
    updated = serializers.IntegerField(help_text="How many pages got a new capture.")
    gone = serializers.IntegerField(help_text="How many of the set's pages it found gone.")
    namesakes = FileNotesSerializer(help_text="Pages added beside one of the same name.")
    outdated = FileNotesSerializer(help_text="Pages of a crawl that is older than the set's own.")
    assets = serializers.IntegerField(help_text="Styles and images kept for the preview.")
    duplicates = FileNotesSerializer(
        help_text="Pages already there are not added again; copies under a new name are."
    )
    skipped = FileNotesSerializer()
    failed = FileNotesSerializer()
    shells = FileNotesSerializer(help_text="Pages that only scripts would give content.")
    advice = serializers.CharField(help_text="What to do about the shells, if there are any.")


def _report(stored: dict[str, Any], *, has_shells: bool = False) -> dict[str, Any]:
    report = Report.of(stored)
    return {**asdict(report), "advice": ADVICE if has_shells or report.shells.count else ""}


class PileExampleSerializer(Serializer):
    name = serializers.CharField()
    title = serializers.CharField(help_text="Empty if the page has none.")


class PileSerializer(Serializer):
    number = serializers.IntegerField()
    kind = serializers.ChoiceField(["template", "strays", "shells"])
    name = serializers.CharField(help_text="A name for a new page set.")
    page_count = serializers.IntegerField()
    examples = PileExampleSerializer(many=True, required=False, help_text="A few of its pages.")
    fits = serializers.IntegerField(allow_null=True, help_text="A page set of the same template.")


class PlacedSerializer(Serializer):
    batch = serializers.IntegerField(source="pk")
    page_set = serializers.IntegerField(source="page_set_id")
    name = serializers.CharField(source="page_set.name", help_text="The page set's.")
    added = serializers.IntegerField(source="report.added")
    updated = serializers.IntegerField(source="report.updated", default=0)


class UploadSerializer(UploadReportSerializer):
    id = serializers.IntegerField()
    project = serializers.IntegerField(source="project_id")
    page_set = serializers.IntegerField(source="page_set_id", allow_null=True)
    name = serializers.CharField()
    author = serializers.CharField(allow_null=True)
    state = serializers.ChoiceField(UploadState.values)
    error = serializers.CharField(help_text="Why it failed.")
    job = JobSerializer(allow_null=True, help_text="The job that unpacks a large upload.")
    batch = serializers.IntegerField(allow_null=True, help_text="The batch in its own page set.")
    placed = PlacedSerializer(many=True, help_text="Its batch in each page set.")
    piles = PileSerializer(many=True, help_text="The page sets proposed for a mixed upload.")
    question = QuestionSerializer(allow_null=True, help_text="What `answer/` is to answer.")
    created_at = serializers.DateTimeField()

    def to_representation(self, instance: Upload) -> dict[str, Any]:
        instance.follow_job()
        own = (
            each.pk for each in instance.batches.all() if each.page_set_id == instance.page_set_id
        )
        has_shells = any(pile["kind"] == "shells" for pile in instance.piles)
        return super().to_representation(
            {
                **vars(instance),
                **_report(instance.report, has_shells=has_shells),
                "author": instance.author,
                "job": instance.job,
                "batch": next(own, None),
                "placed": instance.batches.all(),
            }
        )


class UploadFilterSerializer(Serializer):
    page_set = id_field(required=False)
    under_way = serializers.BooleanField(default=False, help_text="Only those that have not ended.")


class ArrivalFilterSerializer(Serializer):
    pile = serializers.IntegerField(min_value=0, max_value=_PILES, required=False)


class ArrivalSerializer(serializers.ModelSerializer[Arrival]):
    class Meta:
        model = Arrival
        fields = ["id", "name", "url", "size", "pile"]
        read_only_fields = fields


class LackedSerializer(Serializer):
    count = serializers.IntegerField(help_text="How many pages it, and every later batch, lacks.")


class BatchSerializer(serializers.ModelSerializer[Batch]):
    page_count = serializers.IntegerField(read_only=True)
    author = serializers.CharField(source="upload.author", allow_null=True, read_only=True)
    report = serializers.SerializerMethodField()

    class Meta:
        model = Batch
        fields = ["id", "page_set", "name", "page_count", "author", "report", "created_at"]
        read_only_fields = fields

    @extend_schema_field(UploadReportSerializer)
    def get_report(self, batch: Batch) -> dict[str, Any]:
        return _report(batch.report)
