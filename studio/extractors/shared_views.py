"""A field and a page set themselves. They are served here, since drafts follow their changes."""

from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from studio.extractors import shared
from studio.pagesets.serializers import PageSetInputSerializer, PageSetSerializer
from studio.pagesets.services import delete_page_set
from studio.pagesets.views import PageSetView, describe
from studio.projects.access import MemberView
from studio.projects.models import Field
from studio.projects.serializers import FieldInputSerializer, FieldSerializer


class FieldDetail(MemberView[Field]):
    queryset = Field.objects.select_related("project")

    @extend_schema(request=FieldInputSerializer, responses=FieldSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """Labels and annotations follow a field that is renamed."""
        values = self.read(FieldInputSerializer, partial=True)
        field = shared.update_field(self.target, by=self.user, **values)
        return Response(FieldSerializer(field).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """The field leaves every draft and annotation of the project."""
        shared.delete_field(self.target, self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)


class PageSetDetail(PageSetView):
    @extend_schema(responses=PageSetSerializer)
    def get(self, request: Request, id: int) -> Response:
        """The page set, with its counts and its latest job."""
        return describe(self.target)

    @extend_schema(request=PageSetInputSerializer, responses=PageSetSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """Changes the page set's name, locale or address."""
        shared.update_page_set(
            self.target, self.user, **self.read(PageSetInputSerializer, partial=True)
        )
        return describe(self.target)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Deletes the page set with its pages, annotations and extractor."""
        delete_page_set(self.target, self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)
