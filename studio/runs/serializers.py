from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from studio.engine import Status
from studio.extractors.serializers import SpanSerializer
from studio.formats.tables import DELIMITER_NAMES, LIST_STYLES
from studio.jobs.models import JobState
from studio.jobs.serializers import JobSerializer
from studio.runs.checks import Check, Verdict
from studio.runs.models import Run, Version

NOTE_LENGTH = 2000
EXAMPLE_PAGES = 3
STATUSES = [status.value for status in Status]
VERDICTS = [verdict.value for verdict in Verdict]
HEALTH_STATES = ["unpublished", "not_run", "outdated", "failed", *VERDICTS]

Serializer = serializers.Serializer[Any]


def _number(help_text: str, *, required: bool = False) -> serializers.IntegerField:
    return serializers.IntegerField(
        min_value=1, max_value=2**31 - 1, required=required, help_text=help_text
    )


def _texts(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)


def _author() -> serializers.CharField:
    return serializers.CharField(source="author.username", allow_null=True, read_only=True)


class SharesSerializer(Serializer):
    precision = serializers.FloatField(allow_null=True)
    recall = serializers.FloatField(allow_null=True)
    f1 = serializers.FloatField(allow_null=True)


class FieldSharesSerializer(SharesSerializer):
    field = serializers.CharField()


class VersionScoresSerializer(SharesSerializer):
    pages = serializers.IntegerField(help_text="How many annotated pages were scored.")
    unseen = serializers.BooleanField(help_text="Whether none was used to learn or label.")
    by_field = FieldSharesSerializer(many=True)


class VersionSerializer(serializers.ModelSerializer[Version]):
    author = _author()
    columns = _texts(read_only=True)
    scores = VersionScoresSerializer(allow_null=True, read_only=True, help_text="When published.")
    warnings = _texts(read_only=True, help_text="What got worse, and what the baseline leaves out.")

    class Meta:
        model = Version
        fields = [
            "id",
            "page_set",
            "number",
            "author",
            "note",
            "origin",
            "columns",
            "layout_count",
            "scores",
            "warnings",
            "created_at",
        ]
        read_only_fields = fields


class BackgroundSerializer(Serializer):
    background = serializers.BooleanField(
        default=False,
        help_text="Answer 202 with a job. Without `accept_worse`, that job fails if anything got "
        "worse, and its `warnings` say what.",
    )


class PublishSerializer(BackgroundSerializer):
    note = serializers.CharField(default="", allow_blank=True, max_length=NOTE_LENGTH)
    accept_worse = serializers.BooleanField(
        default=False, help_text="Without it, a fall in F1 gets 409 with the code `scores_worse`."
    )


class PublishDraftSerializer(PublishSerializer):
    revision = _number("The draft's revision that you saw; 409 if it is not the latest.")
    baseline_batch = _number("The id of a batch whose records are right, to be the whole baseline.")
    baseline_run = _number("The same for the pages of a run, by its id.")
    keep_layouts = serializers.BooleanField(
        default=True, help_text="Go on reading the older layouts that the draft reads."
    )


class ImportVersionSerializer(PublishSerializer):
    file = serializers.FileField(help_text="An extractor file.")


class RollBackSerializer(BackgroundSerializer):
    keep_draft = serializers.BooleanField(default=False, help_text="Leave the draft as it is.")


class DraftStandingSerializer(Serializer):
    state = serializers.ChoiceField(["not_learnt", "unlabelled", "unpublished", "published"])
    revision = serializers.IntegerField(allow_null=True)
    older_designs = serializers.IntegerField(help_text="How many it reads beside its own.")


class SidesSerializer(Serializer):
    old = _number("A version's number.", required=True)
    new = _number("A version's number. The draft, if left out.")


class InDesignSerializer(Serializer):
    design = serializers.CharField(help_text="Which, if either side reads several. Else empty.")


class ExpressionPartSerializer(InDesignSerializer):
    kind = serializers.ChoiceField(["same", "removed", "added"])
    text = serializers.CharField()


class SettingChangeSerializer(InDesignSerializer):
    name = serializers.CharField()
    is_field = serializers.BooleanField()
    old = serializers.CharField(allow_null=True)
    new = serializers.CharField(allow_null=True)


class VersionComparisonSerializer(Serializer):
    """Fields go by today's names, and both sides are scored on all of today's annotations."""

    expression = ExpressionPartSerializer(many=True)
    settings = SettingChangeSerializer(many=True)
    old_scores = VersionScoresSerializer(allow_null=True)
    new_scores = VersionScoresSerializer(allow_null=True)


class ComparisonJobSerializer(Serializer):
    job = JobSerializer()
    comparison = VersionComparisonSerializer(allow_null=True, help_text="Null until the job ends.")


class CellChangeSerializer(Serializer):
    record = serializers.IntegerField(help_text="From 0.")
    field = serializers.CharField()
    old = _texts()
    new = _texts()


class PageChangesSerializer(Serializer):
    page = serializers.IntegerField()
    page_name = serializers.CharField()
    old_status = serializers.ChoiceField(STATUSES)
    new_status = serializers.ChoiceField(STATUSES)
    cells = CellChangeSerializer(many=True)


class FindingSerializer(Serializer):
    kind = serializers.CharField(help_text="`rejected`, `fill`, `shape` and so on.")
    field = serializers.CharField(allow_null=True)
    message = serializers.CharField(help_text="What changed and by how much, ready to show.")
    before = serializers.FloatField(help_text="The share in the baseline.")
    after = serializers.FloatField(help_text="The share in this run.")
    examples_before = _texts()
    examples_after = _texts()
    example_pages = serializers.SerializerMethodField(
        help_text="Filter the run's records by `finding` for more."
    )

    def get_example_pages(self, finding: dict[str, Any]) -> list[str]:
        return list(finding["pages"][:EXAMPLE_PAGES])


class FiguresSerializer(Serializer):
    pages = serializers.IntegerField()
    matched = serializers.IntegerField()
    partial = serializers.IntegerField()  # type: ignore[assignment]
    rejected = serializers.IntegerField()
    records = serializers.IntegerField()
    fill_rates = serializers.ListField(child=serializers.FloatField(), help_text="By column.")


class RunMeasuresSerializer(Serializer):
    conclusive = serializers.BooleanField(help_text="False if there are too few pages to judge.")
    baseline = FiguresSerializer()
    run = FiguresSerializer()


class CheckSerializer(Serializer):
    verdict = serializers.ChoiceField(VERDICTS)
    warnings = _texts(help_text="Why the records may be wrong or incomplete. Empty if healthy.")
    doubts = serializers.DictField(
        child=serializers.IntegerField(), help_text="How many, by field."
    )


class RunChangesSerializer(Serializer):
    new = serializers.IntegerField()
    changed = serializers.IntegerField()
    gone = serializers.IntegerField()


class RunSerializer(serializers.ModelSerializer[Run]):
    author = _author()
    version_number = serializers.IntegerField(source="version.number", read_only=True)
    columns = _texts(source="version.columns", read_only=True)
    labelled = _texts(source="version.labelled", read_only=True, help_text="The columns it fills.")
    state = serializers.ChoiceField(JobState.choices, read_only=True)
    job = JobSerializer(allow_null=True, read_only=True)
    drift = FindingSerializer(
        many=True,
        allow_null=True,
        read_only=True,
        help_text="Empty if nothing drifted. Null until the run ends, or if there is no baseline.",
    )
    measures = RunMeasuresSerializer(allow_null=True, read_only=True)
    doubts = serializers.DictField(
        child=serializers.IntegerField(), read_only=True, help_text="How many there are, by field."
    )
    check = serializers.SerializerMethodField(help_text="Null until the run ends.")
    changes = serializers.SerializerMethodField(
        help_text="How many records it changed in its site's table. Null until it is compared."
    )

    @extend_schema_field(RunChangesSerializer(allow_null=True))
    def get_changes(self, run: Run) -> object:
        found = run.intake.comparison if hasattr(run, "intake") else None
        return RunChangesSerializer(found).data if found and found.finished_at else None

    @extend_schema_field(CheckSerializer(allow_null=True))
    def get_check(self, run: Run) -> object:
        return CheckSerializer(Check.of(run)).data if run.finished_at else None

    class Meta:
        model = Run
        fields = [
            "id",
            "page_set",
            "number",
            "version",
            "version_number",
            "columns",
            "labelled",
            "author",
            "batch",
            "batch_name",
            "state",
            "job",
            "page_count",
            "matched",
            "partial",
            "rejected",
            "record_count",
            "doubts",
            "check",
            "changes",
            "drift",
            "measures",
            "created_at",
            "finished_at",
        ]
        read_only_fields = fields


class StartRunSerializer(Serializer):
    version = _number("A version's number. The current one, if left out.")
    batch = _number("A batch's id. All the set's pages, if left out.")


class RecordFilterSerializer(Serializer):
    status = serializers.ChoiceField(STATUSES, required=False)
    search = serializers.CharField(
        required=False, allow_blank=True, max_length=200, help_text="In values and page names."
    )
    field = serializers.CharField(required=False, help_text="Search this field alone.")
    lacking = serializers.CharField(required=False, help_text="Records without this field.")
    has_doubt = serializers.BooleanField(required=False, help_text="Records with any doubt.")
    doubted = serializers.CharField(required=False, help_text="Records with a doubt in this field.")
    finding = serializers.IntegerField(
        required=False, min_value=0, help_text="The pages of one of `drift`, counted from 0."
    )


class StoredValueSerializer(Serializer):
    text = serializers.CharField(help_text="As the page shows it.")
    shown = serializers.CharField(help_text="As a table shows it: typed, if the field has a type.")
    failed = serializers.BooleanField(help_text="Whether it fails its field's type.")


class StoredRecordSerializer(Serializer):
    index = serializers.IntegerField(help_text="Its place among the page's records, from 0.")
    cells = serializers.DictField(child=StoredValueSerializer(many=True))


class StoredDoubtSerializer(Serializer):
    """As in a JSONL line."""

    field = serializers.CharField()
    reason = serializers.CharField()
    record = serializers.IntegerField(
        min_value=0, required=False, help_text="Its `index`. Left out if it holds for every record."
    )
    alternatives = serializers.ListField(
        child=_texts(), required=False, help_text="The cell's other readings, likeliest first."
    )


class RunPageSerializer(Serializer):
    id = serializers.IntegerField(source="row.pk")
    page = serializers.IntegerField(source="row.page_id", allow_null=True)
    page_name = serializers.CharField(source="row.name")
    url = serializers.CharField(source="row.url")
    status = serializers.ChoiceField(STATUSES, source="row.status")
    reason = serializers.CharField(source="row.reason")
    doubts = StoredDoubtSerializer(many=True)


class RunResultSerializer(RunPageSerializer):
    records = StoredRecordSerializer(many=True, help_text="Those that pass the filters.")


class PlacesQuerySerializer(Serializer):
    record = serializers.IntegerField(
        min_value=0, required=False, help_text="Its `index`. Without it, `values` is empty."
    )


class PlacedValueSerializer(Serializer):
    field = serializers.CharField()
    index = serializers.IntegerField(help_text="Its place in its cell, from 0.")
    text = serializers.CharField()
    span = SpanSerializer()
    problem = serializers.CharField()


class RecordPlacesSerializer(RunPageSerializer):
    values = PlacedValueSerializer(many=True)


class TableOptionsSerializer(Serializer):
    delimiter = serializers.ChoiceField(list(DELIMITER_NAMES), default=",")
    lists = serializers.ChoiceField(
        LIST_STYLES, default="lines", help_text="How several values share a cell."
    )
    raw = serializers.BooleanField(
        default=False, help_text="CSV with no byte order mark and no guard against formulas."
    )
    typed = serializers.BooleanField(default=True, help_text="False shows the page's own text.")
    doubts = serializers.BooleanField(
        default=False, help_text="Add `_doubts`, the row's doubted fields. JSONL always has doubts."
    )
    url = serializers.BooleanField(default=False, help_text="Add `_url`.")
    version = serializers.BooleanField(default=False, help_text="Add `_version`.")


class ProjectRunsQuerySerializer(Serializer):
    latest_only = serializers.BooleanField(
        default=False, help_text="Each page set's last finished run, instead of every page run."
    )


class DraftTableOptionsSerializer(TableOptionsSerializer):
    all_groups = serializers.BooleanField(
        default=False, help_text="With no labels: every group that varies, not the likely ones."
    )


class ProjectTableOptionsSerializer(ProjectRunsQuerySerializer, TableOptionsSerializer):
    url = serializers.BooleanField(default=True, help_text="Add `_url`.")
    version = serializers.BooleanField(default=True, help_text="Add `_version`.")


class ProjectTableSerializer(Serializer):
    run_count = serializers.IntegerField(help_text="How many runs have a part in it.")
    warnings = _texts()


class HealthSerializer(Serializer):
    page_set = serializers.IntegerField()
    name = serializers.CharField()
    state = serializers.ChoiceField(HEALTH_STATES)
    run = serializers.IntegerField(allow_null=True, help_text="The id of the run that says so.")
    version = serializers.IntegerField(allow_null=True, help_text="The current one's number.")
    scores = VersionScoresSerializer(allow_null=True)
    runs = RunSerializer(many=True, help_text="The latest few, newest first.")
