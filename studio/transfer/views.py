from typing import Any

from django.http import StreamingHttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from studio.annotations.agreement import keep_blind
from studio.api.responses import download
from studio.api.views import ApiView
from studio.jobs.serializers import JobSerializer
from studio.projects.views import ProjectView
from studio.transfer import background, exporting, importing
from studio.transfer.models import Import

MEDIA_TYPE = "application/zip"


class ImportProjectSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(help_text="A project's archive.")
    background = serializers.BooleanField(
        default=False, help_text="Answer 202 as soon as the file has arrived, and go on in a job."
    )


class ProjectImportSerializer(serializers.ModelSerializer[Import]):
    job = JobSerializer(
        read_only=True, help_text="Its `warnings` say what became of the project's people."
    )

    class Meta:
        model = Import
        fields = ["name", "project", "job"]
        read_only_fields = fields


class ImportedProjectSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="project.pk")
    name = serializers.CharField(source="project.name")
    notes = serializers.ListField(
        child=serializers.CharField(), help_text="What became of the project's people."
    )


class ExportProject(ProjectView):
    @extend_schema(responses={(200, MEDIA_TYPE): bytes})
    def get(self, request: Request, id: int) -> StreamingHttpResponse:
        """The whole project in one file, as it is at this moment."""
        keep_blind(self.membership, page__page_set__project=self.target)
        chunks = exporting.export(self.target)
        return download(chunks, self.target.name, exporting.SUFFIX, MEDIA_TYPE)


class ImportProject(ApiView):
    parser_classes = [MultiPartParser]

    @extend_schema(responses=ProjectImportSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The imports that you began as jobs, newest first. Each is listed for a week."""
        return self.paged(ProjectImportSerializer, background.recent(self.user))

    @extend_schema(
        request=ImportProjectSerializer,
        responses={201: ImportedProjectSerializer, 202: ProjectImportSerializer},
    )
    def post(self, request: Request) -> Response:
        """Creates a project from an archive, with you as its owner.

        Its other members come with it only if you are an administrator.
        """
        body = self.read(ImportProjectSerializer)
        path = body["file"].path
        if body["background"]:
            started = background.start(path, self.user)
            return Response(ProjectImportSerializer(started).data, status.HTTP_202_ACCEPTED)
        imported = importing.import_project(path, self.user, with_members=self.user.is_superuser)
        return Response(ImportedProjectSerializer(imported).data, status.HTTP_201_CREATED)
