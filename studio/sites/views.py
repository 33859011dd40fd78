from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from studio.api.responses import download
from studio.pagesets.views import PageSetView
from studio.projects.views import ProjectView
from studio.sites import actions, extractor_files, grid, uploads
from studio.sites.serializers import (
    SiteChoiceSerializer,
    SiteGridSerializer,
    SiteSettingsSerializer,
    SitesOutcomeSerializer,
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


class SiteSettings(PageSetView):
    @extend_schema(request=SiteSettingsSerializer, responses=SiteSettingsSerializer)
    def put(self, request: Request, id: int) -> Response:
        """Says whether the page set runs its current version on each upload from now on."""
        body = self.read(SiteSettingsSerializer)
        uploads.set_running(self.target, self.user, is_wanted=body["runs_on_upload"])
        return Response(body)
