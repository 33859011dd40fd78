from typing import Any

from rest_framework import serializers

from studio.annotations.models import State
from studio.annotations.serializers import (
    MAX_ID,
    Serializer,
    interval,
    person,
    read_revision,
    record,
)
from studio.annotations.work import STAGES

MAX_ASSIGNED = 1000
MAX_COMMENT = 2000


class VerdictSerializer(Serializer):
    revision = read_revision()
    state = serializers.ChoiceField([State.APPROVED.value, State.RETURNED.value])
    comment = serializers.CharField(required=False, allow_blank=True, max_length=MAX_COMMENT)


class FieldAgreementSerializer(Serializer):
    field = serializers.CharField()
    both = serializers.IntegerField(help_text="The values that both people gave.")
    first = serializers.IntegerField()
    second = serializers.IntegerField()
    agreement = serializers.FloatField(allow_null=True, help_text="2 x both / (first + second).")
    interval = interval()


class AgreementSerializer(Serializer):
    pages = serializers.IntegerField(help_text="How many pages two people have confirmed.")
    by_field = FieldAgreementSerializer(many=True)


class DifferenceSerializer(Serializer):
    field = serializers.CharField(allow_null=True, help_text="Null if only one has the record.")
    first_record = serializers.IntegerField(allow_null=True)
    second_record = serializers.IntegerField(allow_null=True)
    first = record()
    second = record()


class DisagreementSerializer(Serializer):
    id = serializers.IntegerField()
    first_author = person()
    second_author = person()
    revision = serializers.IntegerField(help_text="The annotation's.")
    opinion_revision = serializers.IntegerField()
    settled = serializers.BooleanField()
    can_settle = serializers.BooleanField(help_text="Both are confirmed, and it is not settled.")
    by_field = FieldAgreementSerializer(many=True)
    differences = DifferenceSerializer(many=True)


class SettlementSerializer(Serializer):
    revision = read_revision()
    opinion_revision = read_revision()
    take = serializers.ListField(
        child=serializers.IntegerField(min_value=0),
        help_text="The differences, by index, in which the second opinion is right.",
    )


class OpinionSummarySerializer(Serializer):
    id = serializers.IntegerField()
    author = person()
    state = serializers.ChoiceField(State.values)
    differences = serializers.IntegerField(allow_null=True, help_text="Null until both confirm.")
    compared = serializers.BooleanField(help_text="Both have confirmed, now or earlier.")
    settled = serializers.BooleanField()


class WorkSerializer(Serializer):
    page = serializers.IntegerField(source="pk")
    name = serializers.CharField()
    assignment = serializers.IntegerField(source="assignment.pk", allow_null=True)
    assignee = person(source="assignment.user")
    state = serializers.ChoiceField(State.values, source="annotation.state", allow_null=True)
    author = person(source="annotation.author")
    comment = serializers.CharField(source="annotation.comment", allow_null=True)
    opinions = OpinionSummarySerializer(many=True)


class WorkFilterSerializer(Serializer):
    stage = serializers.ChoiceField(STAGES, required=False)


class ProgressSerializer(Serializer):
    stages = serializers.DictField(child=serializers.IntegerField(), help_text="Pages by stage.")
    agreement = AgreementSerializer()


class AssignSerializer(Serializer):
    user = serializers.IntegerField(min_value=1, max_value=MAX_ID)
    pages = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=MAX_ID),
        required=False,
        max_length=MAX_ASSIGNED,
    )
    count = serializers.IntegerField(
        min_value=1, max_value=MAX_ASSIGNED, required=False, help_text="Pages drawn at random."
    )
    second_opinion = serializers.BooleanField(
        required=False, help_text="Pages that someone else annotates, to be done independently."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if bool(attrs.get("pages")) == ("count" in attrs):
            raise serializers.ValidationError("Give either pages or a count.")
        return attrs


class AssignedSerializer(Serializer):
    assigned = serializers.IntegerField(help_text="How many pages the member was given.")


class WaitingSerializer(Serializer):
    page_set = serializers.IntegerField()
    count = serializers.IntegerField(help_text="How many of its pages wait for you.")
    page = serializers.IntegerField(help_text="The first of them.")
