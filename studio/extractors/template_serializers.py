"""A template as people read it: its groups, its expression and the search through them."""

from rest_framework import serializers

from studio.engine.fields import FieldType
from studio.extractors.record_serializers import GroupValueSerializer
from studio.extractors.serializers import Serializer, strings

PIECE_KINDS = ["literal", "group", "operator", "skip"]
LONGEST_SEARCH = 500


class GroupSerializer(Serializer):
    name = serializers.CharField()
    samples = strings()
    pages = serializers.IntegerField(help_text="The surveyed pages on which it has a value.")
    surveyed = serializers.IntegerField()
    values = serializers.IntegerField()
    varies = serializers.BooleanField()
    type = serializers.ChoiceField([kind.value for kind in FieldType], source="kind")
    suggestion = serializers.CharField(allow_null=True, help_text="A name for its field.")
    attribute = serializers.CharField(help_text="The attribute that it reads. Empty for text.")
    folded = serializers.BooleanField(help_text="Navigation, tracking, constant or a duplicate.")
    likely = serializers.BooleanField(help_text="Whether it is probably the pages' data.")
    caption = serializers.CharField()
    place = serializers.CharField(help_text="The elements around it.")
    twins = strings(help_text="If it has only some records of a list: all groups of its column.")


class LinesQuerySerializer(Serializer):
    show = serializers.CharField(
        default="", allow_blank=True, help_text="Further groups to unfold, separated by commas."
    )


class SignSerializer(Serializer):
    kind = serializers.ChoiceField([*PIECE_KINDS, "fold"])
    text = serializers.CharField(help_text="Of a fold, only if it holds no group.")
    groups = strings(help_text="A group and its twins, or a fold's likeliest groups.")
    count = serializers.IntegerField(help_text="How many groups a fold holds.")


class LineSerializer(Serializer):
    depth = serializers.IntegerField()
    signs = SignSerializer(many=True)


class LinesSerializer(Serializer):
    lines = LineSerializer(many=True)


class LearningPageSerializer(Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()


class LearningPagesSerializer(Serializer):
    count = serializers.IntegerField()
    reason = serializers.CharField(help_text="Why these. Empty for a template from a file.")
    pages = LearningPageSerializer(many=True, help_text="Those that are still in the set.")


class ExpressionQuerySerializer(Serializer):
    simplified = serializers.BooleanField(default=False)


class PieceSerializer(Serializer):
    kind = serializers.ChoiceField(PIECE_KINDS)
    text = serializers.CharField()
    group = serializers.CharField(allow_null=True)
    field_names = strings(source="fields")


class ExpressionSerializer(Serializer):
    pieces = PieceSerializer(many=True, help_text="Their texts, joined, are the notation.")


class PatternSerializer(Serializer):
    pattern = serializers.CharField(help_text="For `regex.fullmatch` on the raw page.")


class OutlineNodeSerializer(Serializer):
    depth = serializers.IntegerField()
    text = serializers.CharField()
    groups = strings()


class SearchQuerySerializer(Serializer):
    text = serializers.CharField(max_length=LONGEST_SEARCH, default="", allow_blank=True)
    offset = serializers.IntegerField(min_value=0, default=0, help_text="The last `searched`.")


class HitSerializer(Serializer):
    page = serializers.IntegerField()
    page_name = serializers.CharField()
    value = GroupValueSerializer()


class SearchSerializer(Serializer):
    pages = serializers.IntegerField()
    searched = serializers.IntegerField(help_text="Ask again from here until it is `pages`.")
    hits = HitSerializer(many=True, help_text="Each group's first value that has the text.")
