from typing import Any

from django.http import StreamingHttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from studio.api.responses import download
from studio.api.views import ApiView
from studio.projects.views import ProjectView
from studio.transfer import exporting, importing

MEDIA_TYPE = "application/zip"


class ImportProjectSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(help_text="A project's archive.")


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
        chunks = exporting.export(self.target)
        return download(chunks, self.target.name, exporting.SUFFIX, MEDIA_TYPE)


class ImportProject(ApiView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=ImportProjectSerializer, responses={201: ImportedProjectSerializer})
    def post(self, request: Request) -> Response:
        """Creates a project from an archive, with you as its owner.

        Its other members come with it only if you are an administrator.
        """
        path = self.read(ImportProjectSerializer)["file"].path
        imported = importing.import_project(path, self.user, with_members=self.user.is_superuser)
        return Response(ImportedProjectSerializer(imported).data, status.HTTP_201_CREATED)
