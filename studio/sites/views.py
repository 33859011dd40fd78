from django.db import transaction
from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from studio.api.responses import download
from studio.api.views import ApiView
from studio.engine.evidence import KINDS, Kind
from studio.extractors import kinds
from studio.pagesets.services import destination
from studio.pagesets.views import PageSetView, chosen_pages
from studio.projects.views import ProjectView
from studio.sites import actions, extractor_files, grid, moving, uploads
from studio.sites.serializers import (
    KindChoiceSerializer,
    KindSerializer,
    MovedPagesSerializer,
    PageMoveSerializer,
    PartsSerializer,
    SiteChoiceSerializer,
    SiteDetailSerializer,
    SiteGridSerializer,
    SiteSettingsSerializer,
    SitesOutcomeSerializer,
    SplitSerializer,
)


class Sites(ProjectView):
    @extend_schema(responses=SiteGridSerializer)
    def get(self, request: Request, id: int) -> Response:
        """Each page set against each field, with samples from its draft, the worst first.

        A request reads up to ten changed sites again, and marks the others `is_stale`.
        """
        return Response(SiteGridSerializer(grid.describe(self.target)).data)


class SitesAction(ProjectView):
    verb = ""

    @extend_schema(request=SiteChoiceSerializer, responses=SitesOutcomeSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Does this for all page sets, or some. Those to which it does not apply are skipped."""
        choice = self.read(SiteChoiceSerializer)
        outcome = actions.apply(self.verb, self.target, self.user, **choice)
        return Response(SitesOutcomeSerializer(outcome).data)


class ExtractorFiles(ProjectView):
    @extend_schema(responses={(200, "application/zip"): bytes})
    def get(self, request: Request, id: int) -> HttpResponseBase:
        """Each page set's current version. Unpacked, a folder for `trinity-studio extract`."""
        archive = extractor_files.zipped(self.target)
        return download([archive], self.target.name, ".extractors.zip", "application/zip")


class SiteDetail(PageSetView):
    @extend_schema(responses=SiteDetailSerializer)
    def get(self, request: Request, id: int) -> Response:
        """Which kind the page set's pages look like, and whether it runs on each upload."""
        return Response(SiteDetailSerializer(grid.describe_one(self.target)).data)

    @extend_schema(request=SiteSettingsSerializer, responses=SiteDetailSerializer)
    def put(self, request: Request, id: int) -> Response:
        """Says whether the page set runs its current version on each upload from now on."""
        body = self.read(SiteSettingsSerializer)
        uploads.set_running(self.target, self.user, is_wanted=body["runs_on_upload"])
        return self.get(request, id)


class PagesMove(PageSetView):
    @extend_schema(request=PageMoveSerializer, responses=MovedPagesSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Moves pages to another page set, with their annotations and earlier captures."""
        body, project = self.read(PageMoveSerializer), self.target.project
        with transaction.atomic():
            target = destination(project, self.user, body.get("page_set"), body.get("name", ""))
            count = moving.move(self.target, chosen_pages(self.target, body), target, self.user)
        return Response({"page_set": target.pk, "name": target.name, "page_count": count})


class Split(PageSetView):
    @extend_schema(request=SplitSerializer, responses=PartsSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Gives each site or folder among the pages a page set of its own."""
        body = self.read(SplitSerializer)
        if body["preview"]:
            parts = moving.parts(self.target, body["by"])
        else:
            parts = moving.split(self.target, body["by"], self.user)
        return Response(PartsSerializer({"parts": parts}).data)


def _describe(kind: Kind) -> dict[str, object]:
    return {"name": kind.name, "field_names": [f.name for f in kind.fields], "file": kind.text}


class Kinds(ApiView):
    @extend_schema(responses=KindSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The kinds that come with the studio."""
        return self.paged(KindSerializer, [_describe(Kind.named(name)) for name in KINDS])


class ProjectKind(ProjectView):
    @extend_schema(request=KindChoiceSerializer, responses=KindSerializer)
    def put(self, request: Request, id: int) -> Response:
        """Adds the kind's fields. From now on, learning a page set proposes their labels."""
        stored = kinds.set_kind(self.target, self.user, **self.read(KindChoiceSerializer))
        return Response(_describe(kinds.to_engine(stored)))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """The project keeps its fields and labels."""
        kinds.remove_kind(self.target, self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)
