from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from studio.annotations import files, serializers, services
from studio.annotations.models import Annotation, Opinion
from studio.annotations.serializers import (
    AnnotationInputSerializer,
    AnnotationSerializer,
    PlacedAnnotationSerializer,
)
from studio.api.responses import download
from studio.formats.tables import FORMATS
from studio.pagesets.models import Page
from studio.pagesets.views import PageSetView, PageView
from studio.projects.access import Ability


def saved(page: Page, stored: Annotation | Opinion) -> Response:
    return Response(AnnotationSerializer(services.describe(page, stored)).data)


def placed(page: Page, stored: Annotation | Opinion | None) -> Response:
    described = {**services.describe(page, stored), "places": services.places(page, stored)}
    return Response(PlacedAnnotationSerializer(described).data)


class Annotating(PageView):
    to_change = Ability.ANNOTATE

    def entered(self) -> dict[str, Any]:
        body = self.read(AnnotationInputSerializer)
        parts = {name: body.pop(name) for name in ("records", "anchors", "checked") if name in body}
        annotation = services.typed(self.target, **parts)
        # A screen lists the fields as it last saw them, and must not bring a renamed one back.
        if "checked" in parts or not self.can(Ability.EDIT):
            services.check_fields(self.target, annotation.fields)
        return {"annotation": annotation, **body}


class PageAnnotation(Annotating):
    @extend_schema(responses=PlacedAnnotationSerializer)
    def get(self, request: Request, id: int) -> Response:
        return placed(self.target, services.find(self.target))

    @extend_schema(request=AnnotationInputSerializer, responses=PlacedAnnotationSerializer)
    def put(self, request: Request, id: int) -> Response:
        """Without `revision`, only an annotation that you wrote yourself is replaced."""
        return placed(self.target, services.annotate(self.target, self.user, **self.entered()))

    @extend_schema(parameters=[serializers.RevisionSerializer], responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        services.remove(self.target, self.user, **self.query(serializers.RevisionSerializer))
        return Response(status=status.HTTP_204_NO_CONTENT)


class AnnotationImport(PageSetView):
    parser_classes = [MultiPartParser]

    @extend_schema(
        request=serializers.AnnotationFileSerializer, responses=serializers.ImportReportSerializer
    )
    def post(self, request: Request, id: int) -> Response:
        """Replaces the annotations of the pages that the file names, and creates its fields."""
        body = self.read(serializers.AnnotationFileSerializer)
        path, overwrite = body["file"].path, not body.get("keep")
        report = files.import_annotations(self.target, self.user, path, overwrite)
        return Response(serializers.ImportReportSerializer(report).data)


def export_view(format: str) -> type[PageSetView]:
    class AnnotationExport(PageSetView):
        @extend_schema(responses={(200, FORMATS[format].partition(";")[0]): bytes})
        def get(self, request: Request, id: int) -> HttpResponseBase:
            """The annotations that count as truth."""
            chunks = files.export_annotations(self.target, format)
            title = f"{self.target.name} annotations"
            return download(chunks, title, f".{format}", FORMATS[format])

    return AnnotationExport
