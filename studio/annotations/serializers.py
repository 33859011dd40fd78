from typing import Any

from rest_framework import serializers

from studio.annotations.files import PAGES_LISTED, Outcome
from studio.annotations.models import State
from studio.engine import Span
from studio.projects.models import NAME_LENGTH
from studio.projects.serializers import FieldSerializer

MAX_ID = 2**63 - 1

Serializer = serializers.Serializer[Any]


def person(**options: Any) -> serializers.CharField:
    return serializers.CharField(allow_null=True, read_only=True, **options)


def read_revision(**options: Any) -> serializers.IntegerField:
    help_text = "The revision that you read; 409 if it is not the latest."
    return serializers.IntegerField(help_text=help_text, **options)


def interval() -> serializers.ListField:
    return serializers.ListField(
        child=serializers.FloatField(), allow_null=True, help_text="The 95% interval: low, high."
    )


def record(**options: Any) -> serializers.DictField:
    texts = serializers.ListField(child=serializers.CharField(allow_blank=True))
    return serializers.DictField(child=texts, **options)


class AnchorField(serializers.ListField):
    def __init__(self, **options: Any) -> None:
        offset = serializers.IntegerField(min_value=0, max_value=2**31)
        options.setdefault("allow_null", True)
        options.update(child=offset, min_length=2, max_length=2)
        super().__init__(**options)

    def to_internal_value(self, data: Any) -> Any:
        span = Span(*super().to_internal_value(data))
        if span.start > span.end:
            raise serializers.ValidationError("An anchor is [start, end].")
        return span


def _anchors(help_text: str, **options: Any) -> serializers.ListField:
    cell = serializers.ListField(child=AnchorField())
    record = serializers.DictField(child=cell)
    return serializers.ListField(child=record, help_text=help_text, **options)


class SuggestionSerializer(Serializer):
    records = serializers.ListField(
        child=record(),
        help_text="Each record's values by field name. Empty if the page has no records.",
    )
    anchors = _anchors("Empty, or shaped like the records: each value's [start, end], or null.")
    checked = serializers.ListField(
        child=serializers.CharField(),
        help_text="The fields that were checked on this page. Others are not scored here.",
    )
    project_fields = FieldSerializer(many=True, help_text="As they were named for this answer.")


class AnnotationSerializer(SuggestionSerializer):
    page = serializers.IntegerField(read_only=True)
    revision = serializers.IntegerField(help_text="0 if there is none yet.")
    state = serializers.ChoiceField(
        State.values, allow_null=True, help_text="Only the confirmed and approved count as truth."
    )
    author = person(help_text="Who began it. An edit by someone else does not change that.")
    edited_by = person(help_text="Who wrote last, unless that was the author.")
    reviewer = person()
    comment = serializers.CharField(help_text="What the reviewer said.")
    places = _anchors("Each value's anchor, or else its likeliest place. Null if it has none.")
    undo = serializers.CharField(allow_null=True, help_text="Your change that undo takes back.")
    redo = serializers.CharField(allow_null=True, help_text="Your change that redo makes again.")


class AnnotationInputSerializer(Serializer):
    records = serializers.ListField(
        child=record(),
        help_text="Each record's values by field name. A new name creates its field, unless "
        "`checked` is given.",
    )
    anchors = _anchors("Shaped like the records: [start, end] or null.", required=False)
    checked = serializers.ListField(
        child=serializers.CharField(max_length=NAME_LENGTH),
        required=False,
        help_text="By default, all of the project's fields.",
    )
    by_id = serializers.BooleanField(
        required=False,
        help_text="Fields are given by their ids in place of their names, so that renaming one "
        "meanwhile does no harm.",
    )
    revision = read_revision(required=False)
    confirmed = serializers.BooleanField(
        required=False, help_text="False saves work that does not count as truth yet."
    )


class ReadRevisionSerializer(Serializer):
    revision = read_revision(required=False)


class AnnotationFileSerializer(Serializer):
    file = serializers.FileField(help_text="JSONL, or a table with a row for each record.")
    keep = serializers.BooleanField(
        required=False, help_text="Change no field that a page has checked. Others are added."
    )
    empty_rows = serializers.BooleanField(
        required=False, help_text="Take a row with only its page to say that it has no records."
    )
    preview = serializers.BooleanField(
        required=False, help_text="Report what would change, and change nothing."
    )
    stamp = serializers.CharField(
        required=False, help_text="A preview's. 409 if its pages or the fields have changed since."
    )


class RowProblemSerializer(Serializer):
    row = serializers.IntegerField(help_text="The line or row of the file.")
    message = serializers.CharField()


class ImportedPageSerializer(Serializer):
    page = serializers.IntegerField()
    name = serializers.CharField()
    outcome = serializers.ChoiceField([each.value for each in Outcome])
    removed = record(help_text="The values that go, by field.")
    added = record(help_text="The values that come, by field.")


def _pages(which: str) -> serializers.IntegerField:
    return serializers.IntegerField(help_text=f"How many pages {which}.")


class ImportReportSerializer(Serializer):
    imported = _pages("are now as the file has them")
    new = _pages("of those had no annotation")
    extended = _pages("of those gained fields or were confirmed, and lost nothing")
    replaced = _pages("of those had other values")
    same = _pages("of those were so already")
    kept = _pages("keep an annotation unlike the file's")
    changed = _pages("were changed at all")
    approvals_lost = _pages("need approving again")
    unfilled = _pages("the file lists with nothing filled in")
    new_fields = serializers.ListField(child=serializers.CharField())
    pages = ImportedPageSerializer(
        many=True, help_text=f"Up to {PAGES_LISTED} that differ from the file, the replaced first."
    )
    problems = RowProblemSerializer(many=True)
    stamp = serializers.CharField()
    step = serializers.IntegerField(allow_null=True, help_text="To undo. Null if nothing changed.")


class HistoryFilterSerializer(Serializer):
    page = serializers.IntegerField(min_value=1, max_value=MAX_ID, required=False)


class StepSerializer(Serializer):
    id = serializers.IntegerField()
    author = person()
    summary = serializers.CharField()
    created_at = serializers.DateTimeField()
    can_undo = serializers.BooleanField()
    can_redo = serializers.BooleanField()


class MovedSerializer(Serializer):
    changed = _pages("were changed")
    kept = _pages("stay as they are, as they have changed since")
