from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from studio.engine.repair import Outcome
from studio.extractors.serializers import SpanSerializer
from studio.repair import proposals
from studio.repair.models import Proposal
from studio.runs.serializers import NOTE_LENGTH, STATUSES, BackgroundSerializer

Serializer = serializers.Serializer[Any]


def _id(help_text: str) -> serializers.IntegerField:
    return serializers.IntegerField(
        min_value=1, max_value=2**31 - 1, required=False, help_text=help_text
    )


class StartRepairSerializer(Serializer):
    run = _id("The id of the run whose pages show the new design. By default the latest.")


class SeenRepairSerializer(Serializer):
    proposal = _id("The id of the proposal that you saw. If another has replaced it, 409.")


class EmptyFieldSerializer(SeenRepairSerializer):
    field = serializers.CharField()
    empty = serializers.BooleanField(default=True, help_text="False takes the choice back.")


class ApproveRepairSerializer(SeenRepairSerializer, BackgroundSerializer):
    note = serializers.CharField(max_length=NOTE_LENGTH, allow_blank=True, required=False)
    keep_old = serializers.BooleanField(required=False, help_text="Go on reading the old design.")
    accept_worse = serializers.BooleanField(
        required=False, help_text="Publish even if it scores worse on the annotated pages."
    )


class RepairSideSerializer(Serializer):
    place = serializers.CharField(help_text="Where its first value stands.")
    filled = serializers.FloatField(help_text="The share of the records that have the field.")
    examples = serializers.ListField(child=serializers.CharField())


class PlacementSerializer(Serializer):
    field = serializers.CharField()
    outcome = serializers.ChoiceField([outcome.value for outcome in Outcome])
    before = RepairSideSerializer(help_text="On pages of the old design.")
    after = RepairSideSerializer(help_text="On the changed pages.")
    evidence = serializers.ListField(
        child=serializers.CharField(), help_text="What the two places have in common."
    )
    doubtful = serializers.BooleanField()
    left_empty = serializers.BooleanField(help_text="Someone says that the site no longer has it.")


class RepairCountsSerializer(Serializer):
    pages = serializers.IntegerField()
    matched = serializers.IntegerField()
    partial = serializers.IntegerField()  # type: ignore[assignment]
    rejected = serializers.IntegerField()
    records = serializers.IntegerField()


class RepairProposalSerializer(Serializer):
    id = serializers.IntegerField()
    author = serializers.CharField(source="author.username", allow_null=True)
    created_at = serializers.DateTimeField()
    version_number = serializers.IntegerField(source="version.number")
    run = serializers.IntegerField(source="run_id", allow_null=True)
    run_number = serializers.IntegerField(source="run.number", allow_null=True)
    batch = serializers.IntegerField(source="run.batch_id", allow_null=True)
    in_draft = serializers.SerializerMethodField(help_text="If so, approving publishes the draft.")
    before = RepairCountsSerializer(help_text="What the version gives on the changed pages.")
    after = RepairCountsSerializer(help_text="What the repair gives on them.")
    confused = serializers.IntegerField(help_text="Pages misread if both designs are served.")
    placements = serializers.SerializerMethodField()

    def get_in_draft(self, proposal: Proposal) -> bool:
        return proposals.is_in_draft(proposal)

    @extend_schema_field(PlacementSerializer(many=True))
    def get_placements(self, proposal: Proposal) -> list[dict[str, Any]]:
        return proposals.placements(proposal)


class RepairStandingSerializer(Serializer):
    proposal = RepairProposalSerializer(allow_null=True)


class RepairedValueSerializer(Serializer):
    record = serializers.IntegerField()
    field = serializers.CharField()
    text = serializers.CharField()
    span = SpanSerializer()


class RepairedPageSerializer(Serializer):
    page = serializers.IntegerField()
    page_name = serializers.CharField()
    status = serializers.ChoiceField(STATUSES)
    reason = serializers.CharField(allow_null=True)
    record_count = serializers.IntegerField()
    values = RepairedValueSerializer(
        many=True, help_text=f"Those of the first {proposals.RECORDS_SHOWN} records."
    )
