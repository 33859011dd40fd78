from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from studio.api.responses import download
from studio.extractors import drafts
from studio.formats.tables import DELIMITER_NAMES, FORMATS, TableOptions
from studio.pagesets.views import PageSetView
from studio.projects.views import ProjectView
from studio.runs import downloads
from studio.runs.models import Run
from studio.runs.serializers import (
    ProjectRunsQuerySerializer,
    ProjectTableOptionsSerializer,
    ProjectTableSerializer,
    TableOptionsSerializer,
)
from studio.runs.views.runs import RunView

DRIFT_HEADER = "Studio-Drifted-Runs"
RUNS_IN_THE_HEADER = 100  # Proxies refuse long headers.
TABLE = {(200, "application/octet-stream"): bytes}


def _options(query: dict[str, Any]) -> TableOptions:
    return TableOptions(**{**query, "delimiter": DELIMITER_NAMES[query["delimiter"]]})


def _send(chunks: Iterator[bytes], title: str, kind: str, runs: Sequence[Run]) -> HttpResponseBase:
    # A workbook is whole by its first chunk, so what xlsx cannot hold gets an error as its answer.
    first = next(chunks, b"")
    drifted = [str(run.pk) for run in runs if run.drift]
    suffix = f"{'-DRIFTED' if drifted else ''}.{kind}"
    response = download(chain([first], chunks), title, suffix, FORMATS[kind])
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
        chunks = downloads.run_table(run, self.kind, _options(self.query(TableOptionsSerializer)))
        return _send(chunks, f"{run.page_set.name} run {run.number}", self.kind, [run])


class ProjectTable(ProjectView):
    kind = ""

    @extend_schema(parameters=[ProjectTableOptionsSerializer], responses=TABLE)
    def get(self, request: Request, id: int) -> HttpResponseBase:
        """Each page as its latest finished run read it, under the project's fields.

        The header `Studio-Drifted-Runs` has the ids of the drifted runs among them.
        """
        query = self.query(ProjectTableOptionsSerializer)
        runs = downloads.project_runs(self.target, latest_only=query.pop("latest_only"))
        chunks = downloads.project_table(self.target, runs, self.kind, _options(query))
        return _send(chunks, self.target.name, self.kind, runs)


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
        """The extractor file, for `trinity-studio extract` and `Extractor.load`."""
        text = drafts.served_for(self.target).dumps()
        return download([text.encode()], self.target.name, ".extractor.json", "application/json")


class DraftTable(PageSetView):
    @extend_schema(responses={(200, "text/csv"): bytes})
    def get(self, request: Request, id: int) -> HttpResponseBase:
        """All records: the bytes that `trinity-studio extract` gives with the extractor file."""
        chunks = downloads.draft_table(drafts.served_for(self.target), self.target)
        return download(chunks, self.target.name, ".csv", FORMATS["csv"])
