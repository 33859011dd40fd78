from typing import Any

from rest_framework import serializers

from studio.projects.models import NAME_LENGTH


class AnnotationSerializer(serializers.Serializer[Any]):
    page = serializers.IntegerField(read_only=True)
    records = serializers.ListField(
        child=serializers.DictField(child=serializers.ListField(child=serializers.CharField())),
        help_text="Each record's values by field name. Empty if the page has no records.",
    )
    checked = serializers.ListField(
        child=serializers.CharField(),
        help_text="The fields that were checked on this page. Others are not scored here.",
    )
    revision = serializers.IntegerField(help_text="0 if the page has no annotation.")


class AnnotationInputSerializer(serializers.Serializer[Any]):
    records = serializers.ListField(
        child=serializers.DictField(
            child=serializers.ListField(child=serializers.CharField(allow_blank=True))
        ),
        help_text="Each record's values by field name. A new name creates its field.",
    )
    checked = serializers.ListField(
        child=serializers.CharField(max_length=NAME_LENGTH),
        required=False,
        help_text="By default, all of the project's fields.",
    )
    revision = serializers.IntegerField(
        required=False, help_text="The revision that you edited; 409 if it is not the latest."
    )


class AnnotationFileSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(help_text="JSONL, or a table with a row for each record.")


class RowProblemSerializer(serializers.Serializer[Any]):
    row = serializers.IntegerField(help_text="The line or row of the file.")
    message = serializers.CharField()


class ImportReportSerializer(serializers.Serializer[Any]):
    imported = serializers.IntegerField(help_text="How many pages were annotated.")
    replaced = serializers.IntegerField(help_text="How many of them had an annotation before.")
    new_fields = serializers.ListField(child=serializers.CharField())
    problems = RowProblemSerializer(many=True)
