from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from studio.api.pagination import ExtractionPagination
from studio.api.responses import download
from studio.engine import Extractor
from studio.extractors import drafts
from studio.pagesets import services as pages
from studio.pagesets.views import PageSetView
from studio.projects.access import MemberView
from studio.runs import comparing, publishing, running, scores, versions
from studio.runs.models import Version
from studio.runs.serializers import (
    DraftStandingSerializer,
    ImportVersionSerializer,
    PageChangesSerializer,
    PublishDraftSerializer,
    RollBackSerializer,
    SidesSerializer,
    VersionComparisonSerializer,
    VersionSerializer,
)


def _created(version: Version) -> Response:
    return Response(VersionSerializer(version).data, status.HTTP_201_CREATED)


class Versions(PageSetView):
    @extend_schema(responses=VersionSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """Newest first. The first is the current one."""
        return self.paged(VersionSerializer, versions.of(self.target).select_related("author"))

    @extend_schema(request=PublishDraftSerializer, responses={201: VersionSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Publishes the draft."""
        body = self.read(PublishDraftSerializer)
        if "baseline_batch" in body:
            batch = running.batch_of(self.target, body.pop("baseline_batch"))
            body["baseline_pages"] = pages.ids(batch.pages.all())
        return _created(publishing.publish(self.target, self.user, **body))


class DraftStanding(PageSetView):
    @extend_schema(responses=DraftStandingSerializer)
    def get(self, request: Request, id: int) -> Response:
        """Whether the draft differs from the current version."""
        return Response(DraftStandingSerializer(versions.draft_standing(self.target)).data)


class ImportVersion(PageSetView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=ImportVersionSerializer, responses={201: VersionSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Publishes an extractor file, and makes it the draft. Missing fields are created."""
        body = self.read(ImportVersionSerializer)
        path = body.pop("file").path
        return _created(publishing.import_file(self.target, self.user, path, **body))


class SidesView(PageSetView):
    def sides(self) -> tuple[Extractor, Extractor]:
        query = self.query(SidesSerializer)
        old = versions.in_todays_names(versions.numbered(self.target, query["old"]))
        if "new" in query:
            return old, versions.in_todays_names(versions.numbered(self.target, query["new"]))
        return old, drafts.served_for(self.target)


class Comparison(SidesView):
    @extend_schema(parameters=[SidesSerializer], responses=VersionComparisonSerializer)
    def get(self, request: Request, id: int) -> Response:
        """Two versions, or a version and the draft: their expressions, settings and scores."""
        old, new = self.sides()
        comparison = {
            "expression": comparing.expression_changes(old, new),
            "settings": comparing.setting_changes(old, new),
            "old_scores": scores.on_all(self.target, old),
            "new_scores": scores.on_all(self.target, new),
        }
        return Response(VersionComparisonSerializer(comparison).data)


class ChangedCells(SidesView):
    pagination_class = ExtractionPagination

    @extend_schema(parameters=[SidesSerializer], responses=PageChangesSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """Each page of the set, with the cells in which the two sides differ there."""
        old, new = self.sides()
        stored = pages.load(page.pk for page in self.window(self.target.pages.all()))
        changes = [comparing.page_changes(old, new, page) for page in stored]
        return self.get_paginated_response(PageChangesSerializer(changes, many=True).data)


class VersionView(MemberView[Version]):
    queryset = Version.objects.select_related("page_set__project", "author").defer("file")


class VersionDetail(VersionView):
    @extend_schema(responses=VersionSerializer)
    def get(self, request: Request, id: int) -> Response:
        return Response(VersionSerializer(self.target).data)


class VersionFile(VersionView):
    @extend_schema(responses={(200, "application/json"): bytes})
    def get(self, request: Request, id: int) -> HttpResponseBase:
        """The extractor file, with the version's number and baseline. Its bytes never change."""
        title = f"{self.target.page_set.name} v{self.target.number}"
        return download([self.target.file.encode()], title, ".extractor.json", "application/json")


class RollBack(VersionView):
    @extend_schema(request=RollBackSerializer, responses={201: VersionSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Publishes this version again under the next number, and makes it the draft."""
        body = self.read(RollBackSerializer)
        return _created(publishing.roll_back(self.target, self.user, **body))
