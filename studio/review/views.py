from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from studio.annotations.agreement import keep_blind
from studio.annotations.serializers import AnnotationSerializer
from studio.annotations.views import answer
from studio.api.pagination import ExtractionPagination
from studio.extractors.desk import desk_of
from studio.jobs.serializers import JobSerializer
from studio.pagesets.views import PageSetView, PageView
from studio.projects.access import Ability
from studio.review import learners, mismatches, serializers


class Quality(PageSetView):
    @extend_schema(responses=serializers.QualitySerializer)
    def get(self, request: Request, id: int) -> Response:
        """The draft as it stands, scored against the annotations for up to a second a request."""
        return Response(mismatches.scoring_of(self.target, desk_of(request)).summaries())


class PageScores(PageSetView):
    @extend_schema(
        parameters=[serializers.ScopeSerializer],
        responses=serializers.PageScoreSerializer(many=True),
    )
    def get(self, request: Request, id: int) -> Response:
        """Each page's scores, those with most errors first. Complete once none is `pending`."""
        scope = self.query(serializers.ScopeSerializer)["scope"]
        scored = mismatches.scoring_of(self.target, desk_of(request)).scope(scope)
        worst_first = sorted(scored, key=lambda each: -each.fault_count)
        return self.paged(serializers.PageScoreSerializer, worst_first)


class Mismatches(PageSetView):
    pagination_class = ExtractionPagination

    @extend_schema(
        parameters=[serializers.MismatchFilterSerializer],
        responses=serializers.MismatchSerializer(many=True),
    )
    def get(self, request: Request, id: int) -> Response:
        """Complete once `quality/` has no page `pending`."""
        keep_blind(self.membership, page__page_set=self.target)
        query = self.query(serializers.MismatchFilterSerializer)
        scoring = mismatches.scoring_of(self.target, desk_of(request))
        wanted = mismatches.Filter(query.get("field"), query.get("kind"))
        found_at = mismatches.positions(scoring, query["scope"], wanted, query.get("after"))
        window = self.window(found_at)
        found = list(mismatches.listed(scoring, wanted, window))
        return self.get_paginated_response(serializers.MismatchSerializer(found, many=True).data)


class PageMismatches(PageView):
    @extend_schema(responses=serializers.PageMismatchesSerializer)
    def get(self, request: Request, id: int) -> Response:
        """The page's annotation against the draft: each mismatch, with its places."""
        keep_blind(self.membership, page=self.target)
        described = mismatches.PageComparison(self.target, desk_of(request)).describe()
        return Response(serializers.PageMismatchesSerializer(described).data)


class Concede(PageView):
    to_change = Ability.ANNOTATE

    @extend_schema(request=serializers.ConcessionSerializer, responses=AnnotationSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Fixes the annotation: at one of the page's mismatches, it takes what was extracted."""
        keep_blind(self.membership, page=self.target)
        body = self.read(serializers.ConcessionSerializer)
        stored = mismatches.PageComparison(self.target, desk_of(request)).concede(self.user, **body)
        return answer(self.target, stored, self.user)


class Comparison(PageSetView):
    @extend_schema(responses=serializers.LatestComparisonSerializer)
    def get(self, request: Request, id: int) -> Response:
        """The latest comparison of the learners, or null."""
        latest = {"comparison": learners.latest(self.target)}
        return Response(serializers.LatestComparisonSerializer(latest).data)

    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Starts a job that tries each learner on the same pages. The draft stays as it is."""
        job = learners.start(self.target, self.user)
        return Response(JobSerializer(job).data, status.HTTP_202_ACCEPTED)
