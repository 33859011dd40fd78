from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from studio.api.pagination import ExtractionPagination
from studio.pagesets.views import PageSetView
from studio.projects.access import MemberView
from studio.projects.views import ProjectView
from studio.runs import health, results, running, versions
from studio.runs.models import Result, Run
from studio.runs.serializers import (
    HealthSerializer,
    PlacesQuerySerializer,
    RecordFilterSerializer,
    RecordPlacesSerializer,
    RunResultSerializer,
    RunSerializer,
    StartRunSerializer,
)


class Runs(PageSetView):
    @extend_schema(responses=RunSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """The page set's runs, newest first."""
        return self.paged(RunSerializer, running.described().filter(page_set=self.target))

    @extend_schema(request=StartRunSerializer, responses={202: RunSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Starts a run. Follow or cancel its `job`."""
        body = self.read(StartRunSerializer)
        version = versions.numbered(self.target, body.get("version"))
        batch = running.batch_of(self.target, body["batch"]) if "batch" in body else None
        run = running.start(version, self.user, batch)
        return Response(RunSerializer(run).data, status.HTTP_202_ACCEPTED)


class RunView(MemberView[Run]):
    queryset = running.described().select_related("page_set__project")


class RunDetail(RunView):
    @extend_schema(responses=RunSerializer)
    def get(self, request: Request, id: int) -> Response:
        """A run: its state, its counts and doubts, and how it stands against the baseline."""
        return Response(RunSerializer(self.target).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Deletes the run with its records. Its pages stay."""
        running.delete(self.target, self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)


class RunRecords(RunView):
    pagination_class = ExtractionPagination

    @extend_schema(parameters=[RecordFilterSerializer], responses=RunResultSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """The pages that pass the filters, each with its doubts and its records that pass."""
        wanted = results.Filter.of(self.target, **self.query(RecordFilterSerializer))
        rows = self.window(wanted.pages(self.target))
        found = [wanted.describe(row) for row in rows]
        return self.get_paginated_response(RunResultSerializer(found, many=True).data)


class Places(MemberView[Result]):
    queryset = Result.objects.select_related("run__page_set", "run__version").defer(
        "words", *versions.long_columns("run__version__")
    )

    @extend_schema(parameters=[PlacesQuerySerializer], responses=RecordPlacesSerializer)
    def get(self, request: Request, id: int) -> Response:
        """Where the values of one record stand in their page."""
        found = results.places(self.target, self.query(PlacesQuerySerializer).get("record"))
        return Response(RecordPlacesSerializer(found).data)


class Health(ProjectView):
    @extend_schema(responses=HealthSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """How each page set stands, with its latest runs."""
        rows = [health.describe(each) for each in self.window(health.page_sets(self.target))]
        return self.get_paginated_response(HealthSerializer(rows, many=True).data)
