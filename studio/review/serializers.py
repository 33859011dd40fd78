from typing import Any

from rest_framework import serializers

from studio.engine.scoring import MismatchKind

MISMATCH_KINDS = [kind.value for kind in MismatchKind]

Serializer = serializers.Serializer[Any]


class ScoreSerializer(Serializer):
    """A share of nothing is null."""

    correct = serializers.IntegerField()
    extracted = serializers.IntegerField()
    expected = serializers.IntegerField()
    precision = serializers.FloatField(allow_null=True)
    recall = serializers.FloatField(allow_null=True)
    f1 = serializers.FloatField(allow_null=True)


class FieldScoreSerializer(ScoreSerializer):
    field = serializers.CharField()


class ScoresSerializer(Serializer):
    pages = serializers.IntegerField(help_text="How many annotated pages were scored.")
    values = ScoreSerializer()
    records = ScoreSerializer()
    by_field = FieldScoreSerializer(many=True)
    mismatch_count = serializers.IntegerField()


class QualitySerializer(Serializer):
    unseen = ScoresSerializer(help_text="Pages used for neither learning nor labelling.")
    seen = ScoresSerializer(help_text="Pages used for learning or labelling.")
    all = ScoresSerializer()


class MismatchFilterSerializer(Serializer):
    field = serializers.CharField(required=False)
    seen = serializers.BooleanField(required=False)


class MismatchSerializer(Serializer):
    page = serializers.IntegerField()
    page_name = serializers.CharField()
    seen = serializers.BooleanField(help_text="Whether the page was used to learn or label.")
    field = serializers.CharField()
    kind = serializers.ChoiceField(MISMATCH_KINDS)
    expected = serializers.CharField(allow_null=True)
    extracted = serializers.CharField(allow_null=True)
    true_field = serializers.CharField(
        allow_null=True, help_text="For a wrong field, the one that the value belongs to."
    )
