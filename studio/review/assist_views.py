"""How the draft helps with annotating, and the annotations with labelling."""

from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from studio.annotations.serializers import SuggestionSerializer
from studio.extractors import drafts
from studio.extractors.desk import desk_of
from studio.extractors.serializers import DraftSerializer
from studio.jobs.serializers import JobSerializer
from studio.pagesets.views import PageSetView, PageView
from studio.review import (
    assist_serializers,
    offers,
    proposals,
)


class Suggestion(PageView):
    @extend_schema(responses=SuggestionSerializer)
    def get(self, request: Request, id: int) -> Response:
        """What the draft extracts, to pre-fill an annotation with."""
        fields = list(self.target.page_set.project.fields.all())
        suggestion = {**offers.suggestion(self.target, desk_of(request)), "project_fields": fields}
        return Response(SuggestionSerializer(suggestion).data)


class NextPage(PageSetView):
    @extend_schema(
        parameters=[assist_serializers.OfferQuerySerializer],
        responses=assist_serializers.OfferSerializer,
    )
    def get(self, request: Request, id: int) -> Response:
        """The page to annotate next."""
        query = self.query(assist_serializers.OfferQuerySerializer)
        return Response(
            offers.next_page(self.target, self.user, desk_of(request), **query)._asdict()
        )


class Proposal(PageSetView):
    @extend_schema(responses=assist_serializers.LatestProposalSerializer)
    def get(self, request: Request, id: int) -> Response:
        """The latest proposal of labels, or null."""
        latest = {"proposal": proposals.latest(self.target)}
        return Response(assist_serializers.LatestProposalSerializer(latest).data)

    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Starts a job that proposes groups for each annotated field. The draft stays as it is."""
        job = proposals.start(self.target, self.user)
        return Response(JobSerializer(job).data, status.HTTP_202_ACCEPTED)


class Accept(PageSetView):
    @extend_schema(request=assist_serializers.AcceptanceSerializer, responses=DraftSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Labels the draft with the groups that were proposed for the named fields."""
        body = self.read(assist_serializers.AcceptanceSerializer)
        draft = proposals.accept(self.target, self.user, **body)
        return Response(DraftSerializer(drafts.describe(draft, desk_of(request))).data)
