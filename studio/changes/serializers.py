from collections.abc import Mapping
from itertools import zip_longest
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from studio.changes.intake import State
from studio.changes.models import Comparison, Entry, Kind
from studio.changes.records import Cells, Record, shown
from studio.pagesets.reports import Notes
from studio.pagesets.serializers import id_field
from studio.pagesets.upload_serializers import FileNotesSerializer
from studio.runs.serializers import TableOptionsSerializer

Serializer = serializers.Serializer[Any]

MOST_KEY_FIELDS = 5


def _names(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)


class KeyInputSerializer(Serializer):
    fields = _names(max_length=MOST_KEY_FIELDS, help_text="Names. None removes the key.")  # type: ignore[assignment]


class KeySerializer(Serializer):
    fields = _names(help_text="Empty if the project has no key.")  # type: ignore[assignment]


class KeyFitSerializer(Serializer):
    fields = _names()  # type: ignore[assignment]
    tried = serializers.IntegerField(help_text="How many records were looked at.")
    empty = serializers.IntegerField()
    repeated = serializers.IntegerField()


class KeySuggestionSerializer(Serializer):
    suggestion = KeyFitSerializer(allow_null=True)
    alone = KeyFitSerializer(many=True, help_text="How each field would do by itself.")


class JoinInputSerializer(Serializer):
    field = serializers.CharField(help_text="The name of the field that holds the link.")
    target = id_field(help_text="The page set that has the linked pages.")


class JoinSerializer(Serializer):
    page_set = serializers.IntegerField(source="page_set_id")
    field = serializers.CharField(source="field.name")
    target = serializers.IntegerField(source="target_id")
    target_name = serializers.CharField(source="target.name")


class JoinCandidateSerializer(Serializer):
    field = serializers.CharField(source="field.name")
    target = serializers.IntegerField(source="target.pk")
    target_name = serializers.CharField(source="target.name")
    found = serializers.IntegerField(help_text="How many of the records tried link to its pages.")
    tried = serializers.IntegerField()


class CompareAgainSerializer(Serializer):
    give_up = serializers.ListField(
        child=serializers.CharField(trim_whitespace=False),
        required=False,
        help_text="Of the comparison's `lost` pages, those to stop waiting for. Records that no "
        "other page has are then gone.",
    )


class TableComparisonSerializer(serializers.ModelSerializer[Comparison]):
    lost = _names(help_text="The list's pages that could not be read, and keep records from going.")
    given_up = _names(help_text="Those that still cannot be read, and are no longer waited for.")
    repeated = serializers.SerializerMethodField(help_text="Keys that came more than once.")
    keyless = serializers.SerializerMethodField(help_text="Records with no key, by their pages.")
    warnings = _names()

    class Meta:
        model = Comparison
        fields = [
            *("page_set", "number", "moment", "record_count", "new", "changed", "gone"),
            *("withheld", "repeated", "keyless", "lost", "given_up", "warnings"),
        ]
        read_only_fields = fields

    @extend_schema_field(FileNotesSerializer)
    def get_repeated(self, comparison: Comparison) -> object:
        return comparison.repeated or vars(Notes())

    @extend_schema_field(FileNotesSerializer)
    def get_keyless(self, comparison: Comparison) -> object:
        return comparison.keyless or vars(Notes())


class StandingSerializer(Serializer):
    state = serializers.ChoiceField(list(map(str, State)))
    error = serializers.CharField(help_text="Why comparing failed.")
    comparison = TableComparisonSerializer(allow_null=True)


class HeldRunSerializer(Serializer):
    id = serializers.IntegerField()
    number = serializers.IntegerField()
    page_set = serializers.IntegerField(source="page_set_id")
    name = serializers.CharField(source="page_set.name", help_text="The page set's.")


class SiteTableSerializer(StandingSerializer):
    page_set = serializers.IntegerField(
        help_text="The root: the set that the others are joined to."
    )
    name = serializers.CharField()
    columns = _names()
    joins = JoinSerializer(many=True)
    held = HeldRunSerializer(many=True, help_text="The latest runs that have drifted.")


class TableRootSerializer(Serializer):
    page_set = serializers.IntegerField(source="pk")
    name = serializers.CharField()


class RowValueSerializer(Serializer):
    text = serializers.CharField(help_text="As the page has it.")
    shown = serializers.CharField(help_text="As a table has it: typed, if it fits its type.")
    typed = serializers.JSONField(allow_null=True)


def _cells_field(**options: Any) -> serializers.DictField:
    return serializers.DictField(child=RowValueSerializer(many=True), **options)


def _cells(cells: Cells, names: Mapping[str, str]) -> dict[str, list[dict[str, object]]]:
    return {
        name: [
            {"text": text, "shown": label, "typed": typed}
            for text, label, typed in zip_longest(cell[0], shown(cell), cell[1] or ())
        ]
        for key, name in names.items()
        if (cell := cells.get(key))
    }


class TableRowSerializer(Serializer):
    number = serializers.IntegerField(help_text="It names the record for good. 0 with no key.")
    key = serializers.CharField()
    page_name = serializers.CharField()
    url = serializers.CharField()
    cells = _cells_field()
    doubted = _names()
    reason = serializers.CharField(help_text="Why they are doubted.")
    offered = _cells_field(help_text="What a page in doubt has in place of the values that stand.")


def describe(record: Record, names: Mapping[str, str], entry: Entry | None) -> dict[str, object]:
    return {
        "number": entry.number if entry else 0,
        "key": entry.key if entry else "",
        "page_name": record.page,
        "url": record.url,
        "cells": _cells(record.cells, names),
        "doubted": [name for key, name in names.items() if key in record.doubted],
        "reason": record.reason * bool(record.doubted),
        "offered": _cells(record.offered, names),
    }


class TableChangeSerializer(TableRowSerializer):
    """`cells` has the record after the change, or as it last was if it is gone."""

    kind = serializers.ChoiceField(Kind.values)
    comparison = serializers.IntegerField(help_text="Its number in the site's table.")
    moment = serializers.DateTimeField()
    changed = _names(help_text="The fields that changed.")
    old = _cells_field(help_text="What those had before.")


def describe_change(
    entry: Entry, old: Record | None, names: Mapping[str, str]
) -> dict[str, object]:
    changed = {key: name for key, name in names.items() if key in entry.fields.split()}
    return {
        **describe(Record.loads(entry.data), names, entry),
        "kind": entry.kind,
        "comparison": entry.since.number,
        "moment": entry.since.moment,
        "changed": list(changed.values()),
        "old": _cells(old.cells, changed) if old else {},
    }


class RowFilterSerializer(Serializer):
    search = serializers.CharField(required=False, allow_blank=True, help_text="Part of a value.")
    has_doubt = serializers.BooleanField(default=False)


class ChangeFilterSerializer(Serializer):
    search = serializers.CharField(required=False, allow_blank=True, help_text="Part of a value.")
    kind = serializers.ChoiceField(Kind.values, required=False)
    field = serializers.CharField(required=False, help_text="The name of a field that changed.")


class HistoryFilterSerializer(ChangeFilterSerializer):
    key = serializers.CharField(required=False, help_text="The history of the record of this key.")
    row = serializers.IntegerField(
        required=False, min_value=1, max_value=2**31 - 1, help_text="Or of that of this `number`."
    )
    comparison = serializers.IntegerField(required=False, min_value=1, max_value=2**31 - 1)


class SinceSerializer(TableOptionsSerializer):
    comparison = serializers.IntegerField(
        required=False, min_value=1, max_value=2**31 - 1, help_text="By default the latest."
    )
    after = serializers.IntegerField(
        required=False,
        min_value=0,
        max_value=2**31 - 1,
        help_text="The number of the comparison to set it against. By default the one before.",
    )
