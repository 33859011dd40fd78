from typing import Any

from django.contrib.auth.models import User
from django.db.models import TextChoices
from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from studio.api.pagination import ExtractionPagination
from studio.api.responses import download
from studio.extractors.desk import desk_of
from studio.jobs.serializers import JobSerializer
from studio.pagesets import services as pages
from studio.pagesets.models import PageSet
from studio.pagesets.views import PageSetView
from studio.projects.access import MemberView
from studio.runs import comparing, differences, publishing, versions
from studio.runs.models import JobKind, Version
from studio.runs.publishing import Prepare
from studio.runs.serializers import (
    ComparisonJobSerializer,
    DraftStandingSerializer,
    ImportVersionSerializer,
    PageChangesSerializer,
    PublishDraftSerializer,
    RollBackSerializer,
    SidesSerializer,
    VersionComparisonSerializer,
    VersionSerializer,
)

PUBLISHED = {201: VersionSerializer, 202: JobSerializer}


def publish(
    kind: TextChoices, prepare: Prepare, page_set: PageSet, user: User, body: dict[str, Any]
) -> Response:
    """The answer to each request that makes a version."""
    if body.pop("background"):
        job = publishing.start(kind, page_set, user, body)
        return Response(JobSerializer(job).data, status.HTTP_202_ACCEPTED)
    version = publishing.publish(prepare, page_set, user, **body)
    return Response(VersionSerializer(version).data, status.HTTP_201_CREATED)


class Versions(PageSetView):
    @extend_schema(responses=VersionSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """The page set's versions, newest first. The first is the current one."""
        return self.paged(VersionSerializer, versions.of(self.target).select_related("author"))

    @extend_schema(request=PublishDraftSerializer, responses=PUBLISHED)
    def post(self, request: Request, id: int) -> Response:
        """Publishes the draft. The version's `warnings` say what got worse."""
        body = self.read(PublishDraftSerializer)
        return publish(JobKind.PUBLISH, publishing.from_draft, self.target, self.user, body)


class DraftStanding(PageSetView):
    @extend_schema(responses=DraftStandingSerializer)
    def get(self, request: Request, id: int) -> Response:
        """Whether the draft differs from the current version."""
        standing = versions.draft_standing(self.target, desk_of(request))
        return Response(DraftStandingSerializer(standing).data)


class ImportVersion(PageSetView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=ImportVersionSerializer, responses=PUBLISHED)
    def post(self, request: Request, id: int) -> Response:
        """Publishes an extractor file, and makes it the draft. Missing fields are created."""
        body = self.read(ImportVersionSerializer)
        body["file"] = publishing.read_file(body["file"].path)
        return publish(JobKind.IMPORT_VERSION, publishing.from_file, self.target, self.user, body)


class Comparison(PageSetView):
    @extend_schema(parameters=[SidesSerializer], responses=VersionComparisonSerializer)
    def get(self, request: Request, id: int) -> Response:
        """Two versions, or a version and the draft: their expressions, settings and scores."""
        sides = differences.sides(self.target, **self.query(SidesSerializer))
        return Response(VersionComparisonSerializer(comparing.comparison(self.target, *sides)).data)


class ComparisonJob(PageSetView):
    @extend_schema(parameters=[SidesSerializer], responses=ComparisonJobSerializer)
    def get(self, request: Request, id: int) -> Response:
        """The same comparison, by a job. Follow the job, then ask again for `comparison`."""
        found = differences.current(self.target, self.user, **self.query(SidesSerializer))
        return Response(ComparisonJobSerializer(found).data)


class ChangedCells(PageSetView):
    pagination_class = ExtractionPagination

    @extend_schema(parameters=[SidesSerializer], responses=PageChangesSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """Each page of the set, with the cells in which the two sides differ there."""
        old, new = differences.sides(self.target, **self.query(SidesSerializer))
        stored = pages.load(page.pk for page in self.window(self.target.pages.all()))
        changes = [comparing.page_changes(old, new, page) for page in stored]
        return self.get_paginated_response(PageChangesSerializer(changes, many=True).data)


class VersionView(MemberView[Version]):
    queryset = Version.objects.select_related("page_set__project", "author").defer("file")


class VersionDetail(VersionView):
    @extend_schema(responses=VersionSerializer)
    def get(self, request: Request, id: int) -> Response:
        """A version, with its scores and warnings from when it was published."""
        return Response(VersionSerializer(self.target).data)


class VersionFile(VersionView):
    @extend_schema(responses={(200, "application/json"): bytes})
    def get(self, request: Request, id: int) -> HttpResponseBase:
        """The extractor file, with the version's number and baseline. Its bytes never change."""
        title = f"{self.target.page_set.name} v{self.target.number}"
        return download([self.target.file.encode()], title, ".extractor.json", "application/json")


class RollBack(VersionView):
    @extend_schema(request=RollBackSerializer, responses=PUBLISHED)
    def post(self, request: Request, id: int) -> Response:
        """Publishes this version again under the next number, and makes it the draft."""
        body = self.read(RollBackSerializer) | {"number": self.target.number}
        page_set = self.target.page_set
        return publish(JobKind.ROLL_BACK, publishing.from_version, page_set, self.user, body)
