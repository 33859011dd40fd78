from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from studio.pagesets.views import PageSetView
from studio.review import quality
from studio.review.serializers import (
    MismatchFilterSerializer,
    MismatchSerializer,
    QualitySerializer,
)


class Quality(PageSetView):
    @extend_schema(responses=QualitySerializer)
    def get(self, request: Request, id: int) -> Response:
        """The draft as it stands, scored against the annotations."""
        return Response(QualitySerializer(quality.scores(self.target)).data)


class Mismatches(PageSetView):
    @extend_schema(parameters=[MismatchFilterSerializer], responses=MismatchSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        found = quality.mismatches(self.target, **self.query(MismatchFilterSerializer))
        return self.paged(MismatchSerializer, found)
