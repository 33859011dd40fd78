from typing import Any

from rest_framework import serializers

from studio.annotations.models import State
from studio.engine import Span
from studio.projects.models import NAME_LENGTH

MAX_ID = 2**63 - 1

Serializer = serializers.Serializer[Any]


def person(**options: Any) -> serializers.CharField:
    return serializers.CharField(allow_null=True, read_only=True, **options)


def read_revision(**options: Any) -> serializers.IntegerField:
    help_text = "The revision that you read; 409 if it is not the latest."
    return serializers.IntegerField(help_text=help_text, **options)


def interval() -> serializers.ListField:
    return serializers.ListField(
        child=serializers.FloatField(), allow_null=True, help_text="The 95% interval: low, high."
    )


def record(**options: Any) -> serializers.DictField:
    texts = serializers.ListField(child=serializers.CharField(allow_blank=True))
    return serializers.DictField(child=texts, **options)


class AnchorField(serializers.ListField):
    def __init__(self, **options: Any) -> None:
        offset = serializers.IntegerField(min_value=0, max_value=2**31)
        options.setdefault("allow_null", True)
        options.update(child=offset, min_length=2, max_length=2)
        super().__init__(**options)

    def to_internal_value(self, data: Any) -> Any:
        span = Span(*super().to_internal_value(data))
        if span.start > span.end:
            raise serializers.ValidationError("An anchor is [start, end].")
        return span


def _anchors(help_text: str, **options: Any) -> serializers.ListField:
    cell = serializers.ListField(child=AnchorField())
    record = serializers.DictField(child=cell)
    return serializers.ListField(child=record, help_text=help_text, **options)


class SuggestionSerializer(Serializer):
    records = serializers.ListField(
        child=record(),
        help_text="Each record's values by field name. Empty if the page has no records.",
    )
    anchors = _anchors("Empty, or shaped like the records: each value's [start, end], or null.")
    checked = serializers.ListField(
        child=serializers.CharField(),
        help_text="The fields that were checked on this page. Others are not scored here.",
    )


class AnnotationSerializer(SuggestionSerializer):
    page = serializers.IntegerField(read_only=True)
    revision = serializers.IntegerField(help_text="0 if there is none yet.")
    state = serializers.ChoiceField(
        State.values, allow_null=True, help_text="Only the confirmed and approved count as truth."
    )
    author = person()
    reviewer = person()
    comment = serializers.CharField(help_text="What the reviewer said.")


class PlacedAnnotationSerializer(AnnotationSerializer):
    places = _anchors("Each value's anchor, or else its likeliest place. Null if it has none.")


class AnnotationInputSerializer(Serializer):
    records = serializers.ListField(
        child=record(),
        help_text="Each record's values by field name. A new name creates its field, unless "
        "`checked` is given.",
    )
    anchors = _anchors("Shaped like the records: [start, end] or null.", required=False)
    checked = serializers.ListField(
        child=serializers.CharField(max_length=NAME_LENGTH),
        required=False,
        help_text="By default, all of the project's fields.",
    )
    revision = read_revision(required=False)
    confirmed = serializers.BooleanField(
        required=False, help_text="False saves work that does not count as truth yet."
    )


class RevisionSerializer(Serializer):
    revision = read_revision(required=False)


class AnnotationFileSerializer(Serializer):
    file = serializers.FileField(help_text="JSONL, or a table with a row for each record.")
    keep = serializers.BooleanField(
        required=False, help_text="Keep the annotations that the file would replace."
    )


class RowProblemSerializer(Serializer):
    row = serializers.IntegerField(help_text="The line or row of the file.")
    message = serializers.CharField()


class ImportReportSerializer(Serializer):
    imported = serializers.IntegerField(help_text="How many pages are now as the file has them.")
    replaced = serializers.IntegerField(help_text="How many of them had another annotation.")
    kept = serializers.IntegerField(help_text="How many keep an annotation unlike the file's.")
    new_fields = serializers.ListField(child=serializers.CharField())
    problems = RowProblemSerializer(many=True)
