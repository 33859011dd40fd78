from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from studio.annotations import files, services
from studio.annotations.serializers import (
    AnnotationFileSerializer,
    AnnotationInputSerializer,
    AnnotationSerializer,
    ImportReportSerializer,
)
from studio.api.responses import download
from studio.formats.tables import FORMATS
from studio.pagesets.views import PageSetView, PageView
from studio.projects.access import Ability


class PageAnnotation(PageView):
    to_change = Ability.ANNOTATE

    @extend_schema(responses=AnnotationSerializer)
    def get(self, request: Request, id: int) -> Response:
        return Response(AnnotationSerializer(services.describe(self.target)).data)

    @extend_schema(request=AnnotationInputSerializer, responses=AnnotationSerializer)
    def put(self, request: Request, id: int) -> Response:
        services.annotate(self.target, self.user, **self.read(AnnotationInputSerializer))
        return self.get(request, id)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        services.remove(self.target)
        return Response(status=status.HTTP_204_NO_CONTENT)


class AnnotationImport(PageSetView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=AnnotationFileSerializer, responses=ImportReportSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Replaces the annotations of the pages that the file names, and creates its fields."""
        file = self.read(AnnotationFileSerializer)["file"]
        report = files.import_annotations(self.target, self.user, file.path)
        return Response(ImportReportSerializer(report).data)


class AnnotationExport(PageSetView):
    @extend_schema(responses={(200, FORMATS["jsonl"]): bytes})
    def get(self, request: Request, id: int) -> HttpResponseBase:
        lines = files.export_annotations(self.target)
        return download(lines, f"{self.target.name} annotations", ".jsonl", FORMATS["jsonl"])
