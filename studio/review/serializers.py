from typing import Any

from rest_framework import serializers

from studio.annotations.serializers import AnchorField, interval, read_revision
from studio.engine import Status
from studio.engine.scoring import MismatchKind
from studio.pagesets.serializers import id_field
from studio.review.scores import SCOPES

MISMATCH_KINDS = [kind.value for kind in MismatchKind]
STATUSES = [status.value for status in Status]

Serializer = serializers.Serializer[Any]


class CountsSerializer(Serializer):
    correct = serializers.IntegerField()
    extracted = serializers.IntegerField()
    expected = serializers.IntegerField()
    f1 = serializers.FloatField(allow_null=True)


class ScoreSerializer(CountsSerializer):
    """A share of nothing is null."""

    precision = serializers.FloatField(allow_null=True)
    recall = serializers.FloatField(allow_null=True)
    precision_interval = interval()
    recall_interval = interval()
    f1_interval = interval()


class FieldScoreSerializer(ScoreSerializer):
    field = serializers.CharField()


class RocPointSerializer(Serializer):
    threshold = serializers.FloatField()
    false_positive_rate = serializers.FloatField()
    true_positive_rate = serializers.FloatField()


class RocSerializer(Serializer):
    points = RocPointSerializer(many=True, help_text="From the highest confidence down.")
    area = serializers.FloatField()


class TotalsSerializer(Serializer):
    pages = serializers.IntegerField(help_text="How many annotated pages were scored.")
    values = ScoreSerializer()
    records = ScoreSerializer()
    by_field = FieldScoreSerializer(many=True)


class ScoresSerializer(TotalsSerializer):
    mismatch_count = serializers.IntegerField()
    roc = RocSerializer(allow_null=True, help_text="Null unless some values are right, some wrong.")


class QualitySerializer(Serializer):
    unseen = ScoresSerializer(help_text="Pages used for neither learning nor labelling.")
    sample = ScoresSerializer(help_text="Those of the unseen pages that form a random sample.")
    seen = ScoresSerializer(help_text="Pages used for learning or labelling.")
    all = ScoresSerializer()
    pending = serializers.IntegerField(help_text="Pages not scored yet. Ask again until it is 0.")


class ScopeSerializer(Serializer):
    scope = serializers.ChoiceField(SCOPES, default="all")


class PageScoreSerializer(Serializer):
    page = serializers.IntegerField()
    name = serializers.CharField(source="score.page")
    status = serializers.ChoiceField(STATUSES, source="score.status")
    by_field = serializers.DictField(
        child=CountsSerializer(), source="score.fields", help_text="The fields that were checked."
    )


class MismatchFilterSerializer(ScopeSerializer):
    field = serializers.CharField(required=False)
    kind = serializers.ChoiceField(MISMATCH_KINDS, required=False)
    after = id_field(required=False, help_text="Start after this page, and go round to it.")


class MismatchSerializer(Serializer):
    page = serializers.IntegerField()
    page_name = serializers.CharField()
    index = serializers.IntegerField(help_text="Its place among its page's mismatches.")
    seen = serializers.BooleanField(help_text="Whether the page was used to learn or label.")
    field = serializers.CharField()
    kind = serializers.ChoiceField(MISMATCH_KINDS)
    record = serializers.IntegerField(allow_null=True, help_text="Null for a row too many.")
    row = serializers.IntegerField(allow_null=True, help_text="Null for a record that was lost.")
    expected = serializers.CharField(allow_null=True)
    extracted = serializers.CharField(allow_null=True)
    true_field = serializers.CharField(
        allow_null=True, help_text="For a wrong field, the one that the value belongs to."
    )


class PlacedMismatchSerializer(MismatchSerializer):
    expected_at = AnchorField(help_text="[start, end] in the page's source.")
    extracted_at = AnchorField()
    records = serializers.IntegerField(help_text="How many records of the page have this fault.")


class PageMismatchesSerializer(Serializer):
    scored = serializers.BooleanField(help_text="Whether the page has a confirmed annotation.")
    seen = serializers.BooleanField(help_text="Whether the page was used to learn or label.")
    revision = serializers.IntegerField(help_text="The annotation's.")
    draft_revision = serializers.IntegerField()
    status = serializers.ChoiceField(STATUSES)
    reason = serializers.CharField(allow_null=True)
    mismatches = PlacedMismatchSerializer(many=True)


class ConcessionSerializer(Serializer):
    index = serializers.IntegerField(min_value=0)
    revision = read_revision()
    draft_revision = read_revision()


class TrialSerializer(Serializer):
    learner = serializers.CharField()
    scores = TotalsSerializer(allow_null=True)
    seconds = serializers.FloatField(allow_null=True, help_text="To learn and label.")
    error = serializers.CharField(help_text="Why the learner failed, if it did.")


class ComparisonSerializer(Serializer):
    learning_pages = serializers.IntegerField()
    labelling_pages = serializers.IntegerField()
    scored_pages = serializers.IntegerField(help_text="No learner saw any of these.")
    trials = TrialSerializer(many=True)
    created_at = serializers.DateTimeField()


class LatestComparisonSerializer(Serializer):
    comparison = ComparisonSerializer(allow_null=True)
