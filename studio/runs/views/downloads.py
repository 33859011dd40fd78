from collections.abc import Sequence
from itertools import chain
from typing import IO, Any
from wsgiref.util import FileWrapper

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from studio.api.responses import download
from studio.formats.tables import DELIMITER_NAMES, FORMATS, TableOptions
from studio.pagesets.views import PageSetView
from studio.projects.views import ProjectView
from studio.runs import downloads, previewing
from studio.runs.models import Run
from studio.runs.serializers import (
    CheckSerializer,
    DraftTableOptionsSerializer,
    ProjectRunsQuerySerializer,
    ProjectTableOptionsSerializer,
    ProjectTableSerializer,
    TableOptionsSerializer,
)
from studio.runs.views.runs import RunView

DRIFT_HEADER = "Studio-Drifted-Runs"
RUNS_IN_THE_HEADER = 100  # Proxies refuse long headers.
BLOCK_BYTES = 64 * 1024
TABLE = {(200, "application/octet-stream"): bytes}


def table_options(query: dict[str, Any]) -> TableOptions:
    return TableOptions(**{**query, "delimiter": DELIMITER_NAMES[query["delimiter"]]})


def _suffix(kind: str, *, has_drifted: bool) -> str:
    return f"{'-DRIFTED' * has_drifted}.{kind}"


def _send(file: IO[bytes], title: str, kind: str, runs: Sequence[Run]) -> HttpResponseBase:
    drifted = [str(run.pk) for run in runs if run.drift]
    size = file.tell()
    file.seek(0)
    suffix = _suffix(kind, has_drifted=bool(drifted))
    response = download(FileWrapper(file, BLOCK_BYTES), title, suffix, FORMATS[kind])
    response["Content-Length"] = size
    if drifted:
        response[DRIFT_HEADER] = ", ".join(drifted[-RUNS_IN_THE_HEADER:])
    return response


class RunTable(RunView):
    kind = ""

    @extend_schema(parameters=[TableOptionsSerializer], responses=TABLE)
    def get(self, request: Request, id: int) -> HttpResponseBase:
        """The bytes that `trinity-studio extract` gives with the version's file.

        A drifted run's file is named `…-DRIFTED`, and the header `Studio-Drifted-Runs` has its id.
        """
        run = self.target
        file = downloads.run_table(
            run, self.kind, table_options(self.query(TableOptionsSerializer))
        )
        return _send(file, f"{run.page_set.name} run {run.number}", self.kind, [run])


class ProjectTable(ProjectView):
    kind = ""

    @extend_schema(parameters=[ProjectTableOptionsSerializer], responses=TABLE)
    def get(self, request: Request, id: int) -> HttpResponseBase:
        """Each page as its latest finished run read it, under the project's fields.

        The header `Studio-Drifted-Runs` has the ids of the drifted runs among them.
        """
        query = self.query(ProjectTableOptionsSerializer)
        runs = downloads.project_runs(self.target, latest_only=query.pop("latest_only"))
        file = downloads.project_table(self.target, runs, self.kind, table_options(query))
        return _send(file, self.target.name, self.kind, runs)


class ProjectTableSummary(ProjectView):
    @extend_schema(parameters=[ProjectRunsQuerySerializer], responses=ProjectTableSerializer)
    def get(self, request: Request, id: int) -> Response:
        """What to know before downloading the project's table."""
        query = self.query(ProjectRunsQuerySerializer)
        runs = downloads.project_runs(self.target, **query)
        warnings = downloads.warnings(self.target, runs, **query)
        return Response(ProjectTableSerializer({"run_count": len(runs), "warnings": warnings}).data)


class DraftFile(PageSetView):
    @extend_schema(responses={(200, "application/json"): bytes})
    def get(self, request: Request, id: int) -> HttpResponseBase:
        """The draft's extractor file, with a baseline, for `trinity-studio extract` and Python."""
        text = previewing.extractor_of(self.target).lean().dumps()
        return download([text.encode()], self.target.name, ".extractor.json", "application/json")


class DraftTable(PageSetView):
    kind = ""

    @extend_schema(parameters=[DraftTableOptionsSerializer], responses=TABLE)
    def get(self, request: Request, id: int) -> HttpResponseBase:
        """The draft on all pages: the bytes that `trinity-studio extract` gives with its file.

        If the pages have drifted from the draft's baseline, the file is named `…-DRIFTED`.
        """
        page_set, query = self.target, self.query(DraftTableOptionsSerializer)
        all_groups, options = query.pop("all_groups"), table_options(query)
        extractor = previewing.extractor_of(page_set)
        has_drifted = bool(extractor.baseline and previewing.check(page_set, extractor).drift)
        chunks = previewing.table(page_set, extractor, self.kind, options, all_groups=all_groups)
        # A workbook is whole by its first chunk, so what xlsx cannot hold gets an error as answer.
        chunks = chain([next(chunks, b"")], chunks)
        suffix = _suffix(self.kind, has_drifted=has_drifted)
        return download(chunks, page_set.name, suffix, FORMATS[self.kind])


class DraftTableSummary(PageSetView):
    @extend_schema(responses=CheckSerializer)
    def get(self, request: Request, id: int) -> Response:
        """What to know before downloading the draft's table, from up to 200 of the pages."""
        check = previewing.check(self.target, previewing.extractor_of(self.target))
        return Response(CheckSerializer(check).data)
