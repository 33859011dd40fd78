from typing import Any

from rest_framework import serializers

from studio.engine.evidence import KINDS, MAX_KIND_SIZE
from studio.extractors.serializers import SpanSerializer
from studio.jobs.serializers import JobSerializer
from studio.pagesets.serializers import MOST_CHOSEN, PageChoiceSerializer, id_field
from studio.projects.models import NAME_LENGTH
from studio.projects.serializers import FieldSerializer
from studio.runs.checks import Verdict
from studio.runs.serializers import RunChangesSerializer
from studio.sites.actions import ACTIONS
from studio.sites.grid import CellState, State
from studio.sites.moving import SPLITS

Serializer = serializers.Serializer[Any]

SITE_STATES = [state.value for state in State]
CELL_STATES = [state.value for state in CellState]


class SampleSerializer(Serializer):
    page = serializers.IntegerField()
    text = serializers.CharField(help_text="As a table has it, cut short. Empty for no value.")
    span = SpanSerializer(allow_null=True)


class SiteCellSerializer(Serializer):
    field = serializers.CharField()
    state = serializers.ChoiceField(CELL_STATES)
    is_proposed = serializers.BooleanField(help_text="Whether its label waits to be accepted.")
    reason = serializers.CharField(help_text="Why that was proposed, or why nothing was.")
    doubt = serializers.CharField(help_text="The reason for doubting the first sample, if any.")
    doubted_record = serializers.IntegerField(allow_null=True, help_text="Its index in its page.")
    unread = serializers.CharField(help_text="A value map's entry for a text that was not read.")
    records = serializers.IntegerField(help_text="How many the pages that were read have.")
    filled = serializers.IntegerField(help_text="How many of them have the field.")
    samples = SampleSerializer(many=True)
    others = SampleSerializer(many=True, help_text="Other readings. A pick takes one.")


class LastRunSerializer(Serializer):
    id = serializers.IntegerField()
    number = serializers.IntegerField()
    finished_at = serializers.DateTimeField()
    verdict = serializers.ChoiceField([verdict.value for verdict in Verdict])
    record_count = serializers.IntegerField()
    rejected = serializers.IntegerField()
    doubts = serializers.IntegerField()
    changes = RunChangesSerializer(allow_null=True, help_text="Against the table before it.")


class RejectedPageSerializer(Serializer):
    page = serializers.IntegerField()


class SiteSettingsSerializer(Serializer):
    runs_on_upload = serializers.BooleanField(
        help_text="Whether the current version runs on each new batch."
    )


class SiteDetailSerializer(SiteSettingsSerializer):
    looks_like = serializers.CharField(
        allow_null=True, help_text="The kind that its pages suggest."
    )
    project_kind = serializers.CharField(allow_null=True)


class SiteSerializer(SiteSettingsSerializer):
    page_set = serializers.IntegerField()
    name = serializers.CharField()
    page_count = serializers.IntegerField()
    revision = serializers.IntegerField(allow_null=True, help_text="The draft's.")
    version = serializers.IntegerField(allow_null=True, help_text="The current one's number.")
    state = serializers.ChoiceField(SITE_STATES)
    actions = serializers.ListField(
        child=serializers.ChoiceField(list(ACTIONS)), help_text="Those that apply to it now."
    )
    job = JobSerializer(allow_null=True, help_text="Its latest job, if under way or failed.")
    is_stale = serializers.BooleanField(help_text="It has changed since it was read. Ask again.")
    pages_read = serializers.IntegerField(help_text="How many pages the cells are from.")
    rejected = RejectedPageSerializer(many=True, help_text="Those of them that were rejected.")
    cells = SiteCellSerializer(many=True, help_text="What the draft gives, in the fields' order.")
    last_run = LastRunSerializer(allow_null=True)


class SiteGridSerializer(Serializer):
    is_working = serializers.BooleanField(help_text="Whether a job of the project is under way.")
    kind = serializers.CharField(allow_null=True, help_text="The project's.")
    project_fields = FieldSerializer(many=True)
    sites = SiteSerializer(many=True, help_text="The worst first.")


class SiteChoiceSerializer(Serializer):
    page_sets = serializers.ListField(
        child=id_field(), required=False, max_length=MOST_CHOSEN, help_text="By default all."
    )
    revisions = serializers.DictField(
        child=id_field(),
        required=False,
        help_text="By page set, the revision that you saw. A draft that has changed is skipped.",
    )


class SiteNameSerializer(Serializer):
    page_set = serializers.IntegerField()
    name = serializers.CharField()


class SiteDoneSerializer(SiteNameSerializer):
    job = JobSerializer(allow_null=True)


class SiteSkippedSerializer(SiteNameSerializer):
    reason = serializers.CharField()


class SitesOutcomeSerializer(Serializer):
    done = SiteDoneSerializer(many=True)
    skipped = SiteSkippedSerializer(many=True)


class KindSerializer(Serializer):
    name = serializers.CharField()
    field_names = serializers.ListField(child=serializers.CharField())
    file = serializers.CharField(help_text="The text of its file, to copy and change.")


class KindChoiceSerializer(Serializer):
    name = serializers.CharField(required=False, help_text=f"One of {', '.join(KINDS)}.")
    file = serializers.CharField(
        max_length=MAX_KIND_SIZE, required=False, help_text="Or the text of a kind's file."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if len(attrs) != 1:
            raise serializers.ValidationError("Give either `name` or `file`.")
        return attrs


class PageMoveSerializer(PageChoiceSerializer):
    page_set = id_field(required=False, help_text="The page set that takes them.")
    name = serializers.CharField(
        max_length=NAME_LENGTH, required=False, help_text="Or the name of a new page set."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("page_set" in attrs) == ("name" in attrs):
            raise serializers.ValidationError("Give either `page_set` or `name`.")
        return super().validate(attrs)


class PartSerializer(Serializer):
    page_set = serializers.IntegerField(allow_null=True, help_text="Null until it is made.")
    name = serializers.CharField()
    page_count = serializers.IntegerField()


class MovedPagesSerializer(PartSerializer):
    page_set = serializers.IntegerField()


class SplitSerializer(Serializer):
    by = serializers.ChoiceField(list(SPLITS), default="site")
    preview = serializers.BooleanField(default=False, help_text="Only say what the parts would be.")


class PartsSerializer(Serializer):
    parts = PartSerializer(many=True, help_text="The first stays in the page set.")
