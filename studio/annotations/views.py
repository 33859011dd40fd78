from typing import Any

from django.contrib.auth.models import User
from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from studio.annotations import files, serializers, services
from studio.annotations.agreement import keep_blind
from studio.annotations.models import ANNOTATION, Annotation, Opinion
from studio.annotations.serializers import (
    AnnotationInputSerializer,
    AnnotationSerializer,
)
from studio.api.responses import download
from studio.formats.tables import FORMATS
from studio.pagesets.models import Page
from studio.pagesets.views import PageSetView, PageView
from studio.projects.access import Ability


def answer(
    page: Page, stored: Annotation | Opinion | None, user: User, subject: str = ANNOTATION
) -> Response:
    return Response(AnnotationSerializer(services.describe(page, stored, user, subject)).data)


class Annotating(PageView):
    to_change = Ability.ANNOTATE

    def entered(self) -> dict[str, Any]:
        body = self.read(AnnotationInputSerializer)
        names = ("records", "anchors", "checked", "by_id")
        parts = {name: body.pop(name) for name in names if name in body}
        # Who lists the fields as they last saw them must not bring a renamed one back.
        adds_fields = "checked" not in parts and self.can(Ability.EDIT)
        return {"entered": services.Entered(**parts, adds_fields=adds_fields), **body}


class PageAnnotation(Annotating):
    @extend_schema(responses=AnnotationSerializer)
    def get(self, request: Request, id: int) -> Response:
        """The page's annotation. If it has none, an empty one with the revision 0."""
        keep_blind(self.membership, page=self.target)
        return answer(self.target, services.find(self.target), self.user)

    @extend_schema(request=AnnotationInputSerializer, responses=AnnotationSerializer)
    def put(self, request: Request, id: int) -> Response:
        """Saves the annotation. Without `revision`, only one that you wrote last is replaced."""
        stored = services.annotate(self.target, self.user, **self.entered())
        return answer(self.target, stored, self.user)

    @extend_schema(parameters=[serializers.ReadRevisionSerializer], responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Deletes the annotation. `undo/` brings it back."""
        services.remove(self.target, self.user, **self.query(serializers.ReadRevisionSerializer))
        return Response(status=status.HTTP_204_NO_CONTENT)


class AnnotationImport(PageSetView):
    parser_classes = [MultiPartParser]

    @extend_schema(
        request=serializers.AnnotationFileSerializer, responses=serializers.ImportReportSerializer
    )
    def post(self, request: Request, id: int) -> Response:
        """Merges a file into the annotations, as one step. Other fields keep their values."""
        body = self.read(serializers.AnnotationFileSerializer)
        file = body.pop("file")
        report = files.import_annotations(self.target, self.user, file.path, file.name, **body)
        return Response(serializers.ImportReportSerializer(report).data)


def export_view(format: str) -> type[PageSetView]:
    class AnnotationExport(PageSetView):
        @extend_schema(responses={(200, FORMATS[format].partition(";")[0]): bytes})
        def get(self, request: Request, id: int) -> HttpResponseBase:
            """The annotations that count as truth."""
            keep_blind(self.membership, page__page_set=self.target)
            chunks = files.export_annotations(self.target, format)
            title = f"{self.target.name} annotations"
            return download(chunks, title, f".{format}", FORMATS[format])

    return AnnotationExport
