from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from studio.api.errors import ConflictError
from studio.api.responses import download
from studio.api.views import ApiView
from studio.changes import downloads, intake, joins, keys, table
from studio.changes import serializers as shapes
from studio.changes.models import Comparison, Entry, Join, Kind
from studio.changes.reading import last_read
from studio.changes.records import Record, shown
from studio.engine import StudioError
from studio.formats.tables import FORMATS
from studio.pagesets.models import PageSet
from studio.pagesets.views import PageSetView
from studio.projects.models import Field, Project
from studio.projects.services import field_names, fields_for
from studio.projects.views import ProjectView
from studio.runs.models import Run
from studio.runs.results import fold
from studio.runs.serializers import TableOptionsSerializer
from studio.runs.views.downloads import TABLE, table_options
from studio.runs.views.runs import RunView

# With no key, the table is read from the runs for each request, so the list stops here.
ROWS_WITHOUT_A_KEY = 1000
_NOT_COMPARED = {
    intake.State.NO_KEY: "Changes are found by the project's key. Choose one first.",
    intake.State.UNFINISHED: "There are no changes until a run has ended.",
    intake.State.HELD: "This run has drifted, and is held back. Repair the site, or accept it.",
    intake.State.WAITING: "The records have yet to be compared. Try again in a moment.",
    intake.State.FAILED: "Comparing the records failed. Compare them again.",
}


def _field(project: Project, name: str) -> Field:
    if field := project.fields.filter(name=name).first():
        return field
    raise StudioError(f"This project has no field named {name!r}.")


def _names(fields: Sequence[Field]) -> list[str]:
    return [field.name for field in fields]


class ProjectKey(ProjectView):
    @extend_schema(responses=shapes.KeySerializer)
    def get(self, request: Request, id: int) -> Response:
        """The fields that identify a record from one run to the next."""
        return Response({"fields": _names(keys.key_of(self.target))})

    @extend_schema(request=shapes.KeyInputSerializer, responses=shapes.KeySerializer)
    def put(self, request: Request, id: int) -> Response:
        """Names the key. Another key makes the tables anew, from the runs that are still kept."""
        names = self.read(shapes.KeyInputSerializer)["fields"]
        keys.set_key(self.target, [_field(self.target, name) for name in names], self.user)
        for root in joins.roots(self.target):
            intake.start(root, self.user)
        return self.get(request, id)


class KeySuggestion(ProjectView):
    @extend_schema(responses=shapes.KeySuggestionSerializer)
    def get(self, request: Request, id: int) -> Response:
        """The key that suits a sample of the latest runs' records."""
        sample = keys.Sample(self.target)

        def describe(fit: keys.Fit) -> dict[str, object]:
            return {**fit._asdict(), "fields": _names(fit.fields)}

        best, alone = sample.suggestion(), list(map(describe, sample.fits()))
        return Response({"suggestion": best and describe(best), "alone": alone})


class Tables(ProjectView):
    @extend_schema(responses=shapes.TableRootSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """The page sets that have a table of their own, not being joined to another."""
        return self.paged(shapes.TableRootSerializer, joins.roots(self.target))


def _standing(
    state: intake.State, last: Comparison | None, done: Comparison | None
) -> dict[str, Any]:
    error = last.job.error if last and last.job and state is intake.State.FAILED else ""
    return {"state": state, "error": error, "comparison": done}


def _site_table(page_set: PageSet) -> Response:
    root = joins.root_of(page_set)
    joined = Join.objects.filter(page_set__in=joins.sets_of(root)).select_related("field", "target")
    found = {
        **_standing(
            intake.state_of_table(root), root.table_comparisons.first(), intake.latest(root)
        ),
        "page_set": root.pk,
        "name": root.name,
        "columns": table.columns(root),
        "joins": joined,
        "held": intake.held_runs(root),
    }
    return Response(shapes.SiteTableSerializer(found).data)


class SiteTable(PageSetView):
    @extend_schema(responses=shapes.SiteTableSerializer)
    def get(self, request: Request, id: int) -> Response:
        """The table that the set is part of, with its latest comparison."""
        return _site_table(self.target)

    @extend_schema(request=shapes.CompareAgainSerializer, responses=shapes.SiteTableSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Compares again: after a failure, or after pages were deleted or marked as gone."""
        root = joins.root_of(self.target)
        if pages := self.read(shapes.CompareAgainSerializer).get("give_up"):
            intake.give_up(root, self.user, pages)
        intake.start(root, self.user, again=True)
        return _site_table(self.target)


class Joins(PageSetView):
    @extend_schema(responses=shapes.JoinCandidateSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """The joins that could be made: this set's fields that link to another set's pages."""
        return self.paged(shapes.JoinCandidateSerializer, joins.candidates(self.target))

    @extend_schema(request=shapes.JoinInputSerializer, responses={201: shapes.JoinSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Joins the records of `target` to the rows of this set that link to their pages."""
        body, project = self.read(shapes.JoinInputSerializer), self.target.project
        if (target := project.page_sets.filter(pk=body["target"]).first()) is None:
            raise StudioError(f"This project has no page set {body['target']}.")
        made = joins.join(self.target, _field(project, body["field"]), target, self.user)
        return Response(shapes.JoinSerializer(made).data, status.HTTP_201_CREATED)


class JoinedBy(PageSetView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Parts this set from the one that it is joined to. It has a table of its own again."""
        if join := Join.objects.filter(target=self.target).first():
            joins.unjoin(join, self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)


class Rows(PageSetView):
    @extend_schema(
        parameters=[shapes.RowFilterSerializer], responses=shapes.TableRowSerializer(many=True)
    )
    def get(self, request: Request, id: int) -> Response:
        """The rows of the table that the set is part of. With no key, up to 1,000 of them."""
        wanted, root = self.query(shapes.RowFilterSerializer), joins.root_of(self.target)
        search, names = fold(wanted.get("search", "")), field_names(root.project)
        if not keys.key_of(root.project):
            records = (
                each
                for each in last_read(root)
                if (each.doubted or not wanted["has_doubt"])
                and any(search in fold(" ".join(shown(cell))) for cell in each.cells.values())
            )
            some = self.window(list(islice(records, ROWS_WITHOUT_A_KEY)))
            return self.get_paginated_response([shapes.describe(r, names, None) for r in some])
        at = intake.latest(root)
        entries = table.entries_at(at).exclude(kind=Kind.GONE) if at else Entry.objects.none()
        entries = entries.filter(words__contains=search) if search else entries
        entries = entries.filter(is_doubted=True) if wanted["has_doubt"] else entries
        rows = [shapes.describe(Record.loads(e.data), names, e) for e in self.window(entries)]
        return self.get_paginated_response(rows)


def _changes(
    view: ApiView, project: Project, entries: QuerySet[Entry], wanted: dict[str, Any]
) -> Response:
    lookups = {"kind": "kind", "key": "key", "row": "number", "comparison": "since__number"}
    entries = entries.filter(**{lookups[name]: wanted[name] for name in lookups if name in wanted})
    if search := fold(wanted.get("search", "")):
        entries = entries.filter(words__contains=search)
    if "field" in wanted:
        entries = entries.filter(fields__contains=f" {_field(project, wanted['field']).key} ")
    some = view.window(
        entries.select_related("since").defer("words").order_by("-since_id", "number")
    )
    ended = Entry.objects.filter(
        page_set__in={each.page_set_id for each in some},
        number__in={each.number for each in some},
        until__in={each.since_id for each in some if each.kind == Kind.CHANGED},
    )
    old = {(e.number, e.until_id): Record.loads(e.data) for e in ended.defer("words")}
    names = field_names(project)
    found = [shapes.describe_change(e, old.get((e.number, e.since_id)), names) for e in some]
    return view.get_paginated_response(shapes.TableChangeSerializer(found, many=True).data)


class Changes(PageSetView):
    @extend_schema(
        parameters=[shapes.HistoryFilterSerializer],
        responses=shapes.TableChangeSerializer(many=True),
    )
    def get(self, request: Request, id: int) -> Response:
        """Every change in the set's table, newest first. With `key`, one record's history."""
        root = joins.root_of(self.target)
        at = intake.latest(root)
        entries = root.entries.filter(since__lte=at.pk if at else 0)
        return _changes(self, root.project, entries, self.query(shapes.HistoryFilterSerializer))


def _run_standing(run: Run) -> Response:
    state, own = intake.state_of(run), intake.comparison_of(run)
    found = _standing(state, own, own if state is intake.State.COMPARED else None)
    return Response(shapes.StandingSerializer(found).data)


class RunComparison(RunView):
    @extend_schema(responses=shapes.StandingSerializer)
    def get(self, request: Request, id: int) -> Response:
        """Whether the run has entered its site's table, and how many records that changed."""
        return _run_standing(self.target)


class RunAcceptance(RunView):
    @extend_schema(request=None, responses=shapes.StandingSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Lets a run that has drifted, and so is held back, into its site's table."""
        intake.accept(self.target, self.user)
        return _run_standing(self.target)


def _compared(run: Run) -> Comparison:
    state, comparison = intake.state_of(run), intake.comparison_of(run)
    if comparison and state is intake.State.COMPARED:
        return comparison
    raise ConflictError(_NOT_COMPARED[state], state.value)


class RunChanges(RunView):
    @extend_schema(
        parameters=[shapes.ChangeFilterSerializer],
        responses=shapes.TableChangeSerializer(many=True),
    )
    def get(self, request: Request, id: int) -> Response:
        """The records that the run found new, changed or gone. 409 until it has been compared."""
        wanted, run = self.query(shapes.ChangeFilterSerializer), self.target
        return _changes(self, run.page_set.project, _compared(run).entries.all(), wanted)


def _send(chunks: Iterator[bytes], title: str, kind: str) -> HttpResponseBase:
    # A workbook is whole by its first chunk, so what xlsx cannot hold gets an error as answer.
    return download(chain([next(chunks, b"")], chunks), title, f".{kind}", FORMATS[kind])


def _send_changes(
    at: Comparison, after: int | None, kind: str, query: dict[str, Any]
) -> HttpResponseBase:
    root = at.page_set
    found = table.changes(root, after, at)
    options = table_options(query).splitting(fields_for(root))
    chunks = downloads.changes(found, table.columns(root), kind, options)
    return _send(chunks, f"{root.name} changes {at.number}", kind)


class RunChangesFile(RunView):
    kind = ""

    @extend_schema(parameters=[TableOptionsSerializer], responses=TABLE)
    def get(self, request: Request, id: int) -> HttpResponseBase:
        """The run's changes, a row each, with the old values."""
        at, query = _compared(self.target), self.query(TableOptionsSerializer)
        return _send_changes(at, table.before(at), self.kind, query)


class ChangesFile(PageSetView):
    kind = ""

    @extend_schema(parameters=[shapes.SinceSerializer], responses=TABLE)
    def get(self, request: Request, id: int) -> HttpResponseBase:
        """What differs between two states of the set's table, a row for each record."""
        query, root = self.query(shapes.SinceSerializer), joins.root_of(self.target)
        done = root.table_comparisons.exclude(finished_at=None)
        number = query.pop("comparison", None)
        at = done.filter(number=number).first() if number else done.first()
        if at is None and not done.exists():
            state = intake.state_of_table(root)
            raise ConflictError(_NOT_COMPARED[state], state.value)
        if at is None or (after := query.pop("after", at.number - 1)) > at.number:
            raise StudioError("The table has no such comparison.")
        earlier = done.filter(number=after).values_list("pk", flat=True).first()
        return _send_changes(at, earlier, self.kind, query)


class RowsFile(PageSetView):
    kind = ""

    @extend_schema(parameters=[TableOptionsSerializer], responses=TABLE)
    def get(self, request: Request, id: int) -> HttpResponseBase:
        """The table that the set is part of: a row for each record, with its details and key."""
        root, options = (
            joins.root_of(self.target),
            table_options(self.query(TableOptionsSerializer)),
        )
        return _send(downloads.table(root, self.kind, options), f"{root.name} table", self.kind)


class ProjectRowsFile(ProjectView):
    kind = ""

    @extend_schema(parameters=[TableOptionsSerializer], responses=TABLE)
    def get(self, request: Request, id: int) -> HttpResponseBase:
        """The tables of all the project's sites, as one."""
        options = table_options(self.query(TableOptionsSerializer))
        chunks = downloads.table(list(joins.roots(self.target)), self.kind, options)
        return _send(chunks, f"{self.target.name} table", self.kind)
