from typing import Any

from rest_framework import serializers

from studio.engine.export import WRITERS
from studio.exports.services import DIFFERENCES_LISTED
from studio.jobs.serializers import JobSerializer

Serializer = serializers.Serializer[Any]


class ExportQuerySerializer(Serializer):
    form = serializers.ChoiceField(list(WRITERS), default="python")


class ExportDifferenceSerializer(Serializer):
    page = serializers.IntegerField()
    page_name = serializers.CharField()
    field_names = serializers.ListField(
        child=serializers.CharField(),
        source="fields",
        help_text="Empty if the number of records differs.",
    )
    reason = serializers.CharField(help_text="The first thing that differs.")


class ExportResultSerializer(Serializer):
    text = serializers.CharField(help_text="The file.")
    table = serializers.ListField(
        child=serializers.ListField(child=serializers.CharField()),
        allow_null=True,
        help_text="The file's lines and cells, if it is a table.",
    )
    summary = serializers.CharField()
    page_count = serializers.IntegerField(help_text="How many pages it was run on.")
    differing_count = serializers.IntegerField()
    notes = serializers.ListField(child=serializers.CharField(), help_text="What it leaves out.")
    differences = ExportDifferenceSerializer(
        many=True, help_text=f"The first {DIFFERENCES_LISTED} pages that differ."
    )


class ExportSerializer(Serializer):
    job = JobSerializer()
    result = ExportResultSerializer(allow_null=True, help_text="Null until the job ends.")
