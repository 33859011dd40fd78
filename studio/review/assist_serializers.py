from typing import Any

from rest_framework import serializers

from studio.annotations.serializers import MAX_ID, Serializer
from studio.review.offers import ORDERS
from studio.review.serializers import CountsSerializer


def _texts(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)


class OfferQuerySerializer(Serializer):
    order = serializers.ChoiceField(ORDERS, required=False)
    skip = serializers.RegexField(
        r"^[0-9]{1,18}(,[0-9]{1,18}){0,199}$", required=False, help_text="Page ids: `4,17`."
    )

    def validate_skip(self, skip: str) -> list[int]:
        return [int(pk) for pk in skip.split(",")]


class OfferSerializer(Serializer):
    page = serializers.IntegerField(allow_null=True)
    reason = serializers.CharField(help_text="Why this page, or why none.")


class ProposedFieldSerializer(Serializer):
    field = serializers.CharField()
    groups = _texts(help_text="Empty if no group gives its values.")
    current_groups = _texts()
    samples = _texts()
    score = CountsSerializer(help_text="On the pages that it was made from.")
    current_score = CountsSerializer()


class ProposalSerializer(Serializer):
    id = serializers.IntegerField()
    pages = serializers.IntegerField(help_text="How many annotated pages it was made from.")
    by_field = ProposedFieldSerializer(many=True)


class LatestProposalSerializer(Serializer):
    proposal = ProposalSerializer(allow_null=True)


class AcceptanceSerializer(Serializer):
    proposal = serializers.IntegerField(min_value=1, max_value=MAX_ID)
    names = _texts(allow_empty=False, help_text="The fields whose groups are accepted.")
