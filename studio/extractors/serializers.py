"""Learning, the draft, and the changes that can be made to it."""

from typing import Any

from rest_framework import serializers

from studio.engine import Span
from studio.extractors.doubts import ANSWERS
from studio.pagesets.serializers import PageSetInputSerializer
from studio.projects.models import NAME_LENGTH
from studio.projects.serializers import FieldInputSerializer, FieldSerializer, SiteFieldSerializer

MAX_CHOSEN_PAGES = 500
MAX_TOKENS = 10_000_000

Serializer = serializers.Serializer[Any]


def strings(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)


def _page_ids(help_text: str) -> serializers.ListField:
    return serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=2**63 - 1),
        required=False,
        max_length=MAX_CHOSEN_PAGES,
        help_text=help_text,
    )


class LearnersSerializer(Serializer):
    learners = strings()
    default = serializers.CharField()


class OptionsSerializer(Serializer):
    """The parameters of the learners that work on tokens."""

    min_size = serializers.IntegerField(min_value=1, max_value=MAX_TOKENS, required=False)
    max_size = serializers.IntegerField(
        min_value=1, max_value=MAX_TOKENS, required=False, help_text="Automatic if left out."
    )
    tags = serializers.ChoiceField(["name", "class", "full"], required=False)
    text = serializers.ChoiceField(["run", "word"], required=False)
    formatting_as_text = serializers.BooleanField(required=False)


class LearnSerializer(Serializer):
    learner = serializers.CharField(required=False, help_text="One of /learners/.")
    options = OptionsSerializer(required=False)
    pages = _page_ids("The pages to learn from. By default, a varied sample.")


class LabelSerializer(Serializer):
    pages = _page_ids("The annotated pages to label from. By default some are kept for scoring.")


class RowChoiceSerializer(Serializer):
    name = serializers.CharField()
    description = serializers.CharField()


class SettingsSerializer(PageSetInputSerializer):
    """How the page set's values are read."""

    class Meta(PageSetInputSerializer.Meta):
        fields = ["locale", "address"]


class DraftSerializer(Serializer):
    page_set = serializers.IntegerField()
    revision = serializers.IntegerField()
    template = serializers.UUIDField(help_text="Changes whenever the groups do.")
    groups_stamp = serializers.CharField(help_text="Changes when groups come or go.")
    learner = serializers.CharField()
    options = OptionsSerializer()
    learning_page_count = serializers.IntegerField()
    undo = serializers.CharField(allow_null=True, help_text="The change that undo takes back.")
    redo = serializers.CharField(allow_null=True, help_text="The change that redo makes again.")
    labels = serializers.DictField(child=strings(), help_text="Group names by field name.")
    proposed = serializers.DictField(
        child=serializers.CharField(),
        help_text="By field, the reason for each label that waits to be accepted.",
    )
    row = serializers.CharField(allow_null=True, help_text="Null when the labels decide.")
    effective_row = serializers.CharField()
    row_choices = RowChoiceSerializer(many=True)
    columns = strings(help_text="The fields; with no label at all, the groups that vary.")
    settings = SettingsSerializer()
    site_fields = serializers.DictField(
        child=SiteFieldSerializer(), help_text="By field name, this page set's own settings."
    )
    project_fields = FieldSerializer(many=True, help_text="Labels and undo can change them.")


class RevisionSerializer(Serializer):
    revision = serializers.IntegerField(
        required=False, help_text="The revision that you edited; 409 if it is not the latest."
    )


class AcceptSerializer(RevisionSerializer):
    names = strings(required=False, help_text="The fields. By default all that have a proposal.")


class TravelSerializer(RevisionSerializer):
    anyones = serializers.BooleanField(
        required=False, help_text="Without it, someone else's step is refused: 409 `not_yours`."
    )


class FieldChangeSerializer(FieldInputSerializer):
    class Meta(FieldInputSerializer.Meta):
        extra_kwargs = {**FieldInputSerializer.Meta.extra_kwargs, "name": {"required": False}}


class SwitchSerializer(Serializer):
    field = serializers.CharField()
    name = serializers.CharField(help_text="One of /pages/{id}/witnesses/.")
    off = serializers.BooleanField()


class RelabelSerializer(Serializer):
    groups = strings(min_length=1)
    field = serializers.CharField(max_length=NAME_LENGTH)


class DraftInputSerializer(RevisionSerializer):
    relabel = RelabelSerializer(
        required=False,
        help_text="In place of `labels`: these groups feed just this field. If they are all of "
        "another field that nothing else uses, that one is renamed.",
    )
    labels = serializers.DictField(
        child=strings(), required=False, help_text="All labels. A new name creates its field."
    )
    row = serializers.CharField(required=False, allow_null=True)
    field_changes = serializers.DictField(
        child=FieldChangeSerializer(),
        required=False,
        help_text="By field name. Unlike a change at /fields/, it can be undone.",
    )
    site_changes = serializers.DictField(
        child=SiteFieldSerializer(),
        required=False,
        help_text="By field name: settings for this page set alone.",
    )
    new_field = serializers.CharField(
        required=False, max_length=NAME_LENGTH, help_text="The name of a field to add."
    )
    settings = SettingsSerializer(required=False)
    witness = SwitchSerializer(required=False, help_text="A witness to switch off, or on again.")


class SpanSerializer(Serializer):
    """In code points of the page's source."""

    start = serializers.IntegerField(min_value=0)
    end = serializers.IntegerField(min_value=0)

    def validate(self, attrs: dict[str, int]) -> Span:
        return Span(**attrs)


class PickSerializer(RevisionSerializer):
    page = serializers.IntegerField(min_value=1, max_value=2**63 - 1)
    field = serializers.CharField(help_text="A new name creates its field.")
    right = SpanSerializer(required=False, help_text="A value that belongs to the field.")
    wrong = SpanSerializer(required=False, help_text="An extracted value that does not.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not attrs.keys() & {"right", "wrong"}:
            raise serializers.ValidationError("Give a right value, a wrong one, or both.")
        return attrs


class AnswerSerializer(RevisionSerializer):
    page = serializers.IntegerField(min_value=1, max_value=2**63 - 1)
    answer = serializers.ChoiceField(
        ANSWERS, help_text="`no_record`: that row is none. `no_records`: the page has none."
    )
    field = serializers.CharField(required=False, help_text="The doubt's.")
    record = serializers.IntegerField(required=False, allow_null=True, help_text="The doubt's.")
    alternative = serializers.IntegerField(
        required=False, min_value=0, help_text="The index of the chosen one. By default the first."
    )
