"""What a draft gives on pages: records, doubts, witnesses and their counts."""

from typing import Any

from rest_framework import serializers

from studio.engine import Status, Value
from studio.engine.fields import typed_text
from studio.extractors.serializers import Serializer, SpanSerializer
from studio.jobs.serializers import JobSerializer


class ValueSerializer(Serializer):
    text = serializers.CharField()
    span = SpanSerializer()
    group = serializers.CharField()
    confidence = serializers.FloatField()
    raw = serializers.CharField(help_text="The text before clean-up, where that changed it.")
    typed = serializers.JSONField(allow_null=True, help_text="The value under its field's type.")
    shown = serializers.CharField(read_only=True, help_text="The value as a table has it.")
    problem = serializers.CharField(help_text="Why the value fails its type or clean-up.")

    def to_representation(self, value: Value) -> dict[str, Any]:
        """Without a call for each field, since a table has thousands of values."""
        plain = ("text", "group", "confidence", "raw", "typed", "problem")
        made = {"span": value.span._asdict(), "shown": typed_text(value)}
        return {name: getattr(value, name) for name in plain} | made


class GroupValueSerializer(Serializer):
    group = serializers.CharField()
    text = serializers.CharField()
    span = SpanSerializer()


class DraftDoubtSerializer(Serializer):
    field = serializers.CharField()
    record = serializers.IntegerField(
        allow_null=True, help_text="The record's index. Null for the field on the whole page."
    )
    kind = serializers.CharField(help_text="`type` and `required` follow from a field's settings.")
    reason = serializers.CharField()
    alternatives = serializers.ListField(
        child=ValueSerializer(many=True), help_text="Other readings of the cell, the best first."
    )


class WitnessSerializer(Serializer):
    field = serializers.CharField()
    name = serializers.CharField(source="witness.name")
    part = serializers.CharField(
        source="witness.source", help_text="`page`, `head`, `json-ld` or `script`."
    )
    place = serializers.CharField(source="witness.place")
    off = serializers.BooleanField(source="witness.standing.off")
    values = GroupValueSerializer(many=True)
    agrees = serializers.BooleanField(allow_null=True, help_text="Null if it has no value here.")


class PageWitnessesSerializer(Serializer):
    page = serializers.IntegerField()
    witnesses = WitnessSerializer(many=True)


class DataLineSerializer(Serializer):
    depth = serializers.IntegerField()
    key = serializers.CharField()
    text = serializers.CharField(help_text="Empty on a line that heads others.")
    span = SpanSerializer(allow_null=True)


class PageDataSerializer(Serializer):
    page = serializers.IntegerField()
    lines = DataLineSerializer(many=True)


class RecordsQuerySerializer(Serializer):
    likely = serializers.BooleanField(
        default=False, help_text="With no labels: only the likely groups, under suggested names."
    )


class ExtractionSerializer(Serializer):
    page = serializers.IntegerField(source="page.pk")
    page_name = serializers.CharField(source="page.name")
    status = serializers.ChoiceField([kind.value for kind in Status], source="extraction.status")
    reason = serializers.CharField(allow_null=True, source="extraction.reason")
    older_design = serializers.BooleanField(
        source="extraction.layout", help_text="Whether one that the current version keeps read it."
    )
    records = serializers.ListField(
        child=serializers.DictField(child=ValueSerializer(many=True)),
        source="extraction.whole_rows",
    )
    doubts = DraftDoubtSerializer(many=True, source="extraction.doubted")


class PageValuesSerializer(Serializer):
    page = serializers.IntegerField()
    values = GroupValueSerializer(many=True)


def _some_pages(help_text: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.IntegerField(), help_text=help_text)


class FieldCountsSerializer(Serializer):
    records = serializers.IntegerField(help_text="The records that have the field.")
    flagged = serializers.IntegerField(help_text="Its values that fail their type or clean-up.")
    lacking_pages = _some_pages("The first pages on which a record lacks it.")
    flagged_pages = _some_pages("The first pages with a flagged value.")


class StatusCountsSerializer(Serializer):
    count = serializers.IntegerField()
    pages = _some_pages("The first pages with the status.")


class DoubtPlaceSerializer(Serializer):
    page = serializers.IntegerField()
    field = serializers.CharField()
    record = serializers.IntegerField(allow_null=True)


class RecordCountsSerializer(Serializer):
    records = serializers.IntegerField()
    by_status = serializers.DictField(child=StatusCountsSerializer())
    by_field = serializers.DictField(child=FieldCountsSerializer())
    doubts = serializers.IntegerField()
    next_doubts = DoubtPlaceSerializer(many=True, help_text="The most instructive first.")


class RecordsTallySerializer(Serializer):
    job = JobSerializer(allow_null=True)
    counts = RecordCountsSerializer(allow_null=True, help_text="Null until the job has ended.")
