from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from studio.engine.export import LONGEST_SELECTOR
from studio.extractors import drafts, selecting
from studio.extractors.desk import desk_of
from studio.extractors.serializers import (
    DraftSerializer,
    RevisionSerializer,
    Serializer,
    SpanSerializer,
)
from studio.pagesets.views import PageSetView, PageView

_HELP = "CSS or XPath. Scrapy's `::text` and `::attr(NAME)` work too."


class MatchesQuerySerializer(Serializer):
    selector = serializers.CharField(
        max_length=LONGEST_SELECTOR, default="", allow_blank=True, help_text=_HELP
    )


class MatchSerializer(Serializer):
    text = serializers.CharField()
    span = SpanSerializer()


class MatchesSerializer(Serializer):
    page = serializers.IntegerField()
    values = MatchSerializer(many=True)
    blank_count = serializers.IntegerField(help_text="Further matches, which hold no value.")


class SelectorSerializer(RevisionSerializer):
    selector = serializers.CharField(max_length=LONGEST_SELECTOR, help_text=_HELP)
    field = serializers.CharField(help_text="A new name creates its field.")
    page = serializers.IntegerField(
        min_value=1,
        max_value=2**63 - 1,
        required=False,
        help_text="A page to learn from, beside a few of the learning pages.",
    )


class SelectedSerializer(Serializer):
    draft = DraftSerializer()
    page_count = serializers.IntegerField(help_text="How many pages the selector was run on.")
    differing_pages = serializers.ListField(
        child=serializers.CharField(),
        help_text="The names of those on which the field does not give just its matches.",
    )


class PageMatches(PageView):
    @extend_schema(parameters=[MatchesQuerySerializer], responses=MatchesSerializer)
    def get(self, request: Request, id: int) -> Response:
        """What a CSS selector or an XPath matches in the page."""
        found = selecting.matches(
            self.target, desk_of(request), **self.query(MatchesQuerySerializer)
        )
        return Response(MatchesSerializer(found).data)


class Selectors(PageSetView):
    @extend_schema(request=SelectorSerializer, responses=SelectedSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Labels a field afresh, with a selector's matches as its evidence."""
        body, desk = self.read(SelectorSerializer), desk_of(request)
        draft, differing, count = selecting.label(self.target, self.user, desk, **body)
        described = drafts.describe(draft, desk)
        found = {"draft": described, "page_count": count, "differing_pages": differing}
        return Response(SelectedSerializer(found).data)
