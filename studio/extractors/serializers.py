from typing import Any

from rest_framework import serializers

from studio.engine import Span, Status, Value
from studio.engine.fields import FieldType, typed_text
from studio.extractors.doubts import ANSWERS
from studio.jobs.serializers import JobSerializer
from studio.pagesets.serializers import PageSetInputSerializer
from studio.projects.models import NAME_LENGTH
from studio.projects.serializers import FieldInputSerializer, FieldSerializer, SiteFieldSerializer

PIECE_KINDS = ["literal", "group", "operator", "skip"]
MAX_CHOSEN_PAGES = 500
LONGEST_SEARCH = 500
MAX_TOKENS = 10_000_000

Serializer = serializers.Serializer[Any]


def _names(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)


def _page_ids(help_text: str) -> serializers.ListField:
    return serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=2**63 - 1),
        required=False,
        max_length=MAX_CHOSEN_PAGES,
        help_text=help_text,
    )


class LearnersSerializer(Serializer):
    learners = _names()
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
    labels = serializers.DictField(child=_names(), help_text="Group names by field name.")
    proposed = serializers.DictField(
        child=serializers.CharField(),
        help_text="By field, the reason for each label that waits to be accepted.",
    )
    row = serializers.CharField(allow_null=True, help_text="Null when the labels decide.")
    effective_row = serializers.CharField()
    row_choices = RowChoiceSerializer(many=True)
    columns = _names(help_text="The fields; with no label at all, the groups that vary.")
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
    names = _names(required=False, help_text="The fields. By default all that have a proposal.")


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
    groups = _names(min_length=1)
    field = serializers.CharField(max_length=NAME_LENGTH)


class DraftInputSerializer(RevisionSerializer):
    relabel = RelabelSerializer(
        required=False,
        help_text="In place of `labels`: these groups feed just this field. If they are all of "
        "another field that nothing else uses, that one is renamed.",
    )
    labels = serializers.DictField(
        child=_names(), required=False, help_text="All labels. A new name creates its field."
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


class GroupSerializer(Serializer):
    name = serializers.CharField()
    samples = _names()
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
    twins = _names(help_text="If it has only some records of a list: all groups of its column.")


class LinesQuerySerializer(Serializer):
    show = serializers.CharField(
        default="", allow_blank=True, help_text="Further groups to unfold, separated by commas."
    )


class SignSerializer(Serializer):
    kind = serializers.ChoiceField([*PIECE_KINDS, "fold"])
    text = serializers.CharField(help_text="Of a fold, only if it holds no group.")
    groups = _names(help_text="A group and its twins, or a fold's likeliest groups.")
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
    field_names = _names(source="fields")


class ExpressionSerializer(Serializer):
    pieces = PieceSerializer(many=True, help_text="Their texts, joined, are the notation.")


class PatternSerializer(Serializer):
    pattern = serializers.CharField(help_text="For `regex.fullmatch` on the raw page.")


class OutlineNodeSerializer(Serializer):
    depth = serializers.IntegerField()
    text = serializers.CharField()
    groups = _names()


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


class ValueSerializer(Serializer):
    text = serializers.CharField()
    span = SpanSerializer()
    group = serializers.CharField()
    confidence = serializers.FloatField()
    raw = serializers.CharField(help_text="The text before clean-up, where that changed it.")
    typed = serializers.JSONField(allow_null=True, help_text="The value under its field's type.")
    shown = serializers.SerializerMethodField(help_text="The value as a table has it.")
    problem = serializers.CharField(help_text="Why the value fails its type or clean-up.")

    def get_shown(self, value: Value) -> str:
        return typed_text(value)


class GroupValueSerializer(Serializer):
    group = serializers.CharField()
    text = serializers.CharField()
    span = SpanSerializer()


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
