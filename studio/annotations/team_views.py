"""Sharing the work: assignments, verdicts and second opinions."""

from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from studio.annotations import agreement, opinions, services, team_serializers, work
from studio.annotations.models import Assignment, Opinion
from studio.annotations.serializers import (
    AnnotationInputSerializer,
    AnnotationSerializer,
    PlacedAnnotationSerializer,
)
from studio.annotations.views import Annotating, placed, saved
from studio.pagesets.models import Page
from studio.pagesets.views import PageSetView, PageView
from studio.projects.access import Ability, MemberView
from studio.projects.views import ProjectView


class OwnOpinion(Annotating):
    @extend_schema(responses=PlacedAnnotationSerializer)
    def get(self, request: Request, id: int) -> Response:
        """Your own second opinion on the page."""
        return placed(self.target, opinions.own(self.target, self.user))

    @extend_schema(request=AnnotationInputSerializer, responses=PlacedAnnotationSerializer)
    def put(self, request: Request, id: int) -> Response:
        return placed(self.target, opinions.give(self.target, self.user, **self.entered()))


class Verdict(PageView):
    to_change = Ability.REVIEW

    @extend_schema(request=team_serializers.VerdictSerializer, responses=AnnotationSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Approves the annotation, or returns it. A returned one no longer counts as truth."""
        verdict = self.read(team_serializers.VerdictSerializer)
        return saved(self.target, services.review(self.target, self.user, **verdict))


class _OpinionView(MemberView[Opinion]):
    to_change = Ability.REVIEW
    queryset = Opinion.objects.select_related("page__page_set__project", "page__annotation")


class OpinionDetail(_OpinionView):
    @extend_schema(responses=team_serializers.DisagreementSerializer)
    def get(self, request: Request, id: int) -> Response:
        """A second opinion beside the page's annotation."""
        return Response(
            team_serializers.DisagreementSerializer(opinions.describe(self.target)).data
        )

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        opinions.remove(self.target, self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)


class Settle(_OpinionView):
    @extend_schema(request=team_serializers.SettlementSerializer, responses=AnnotationSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Decides each difference. The result is the page's annotation, approved."""
        choices = self.read(team_serializers.SettlementSerializer)
        return saved(self.target.page, opinions.settle(self.target, self.user, **choices))


class PageWork(PageView):
    @extend_schema(responses=team_serializers.WorkSerializer)
    def get(self, request: Request, id: int) -> Response:
        """Who annotates the page, and how far they have come."""
        page = work.with_people(Page.objects.filter(pk=id)).first() or self.target
        return Response(team_serializers.WorkSerializer(page).data)


class Work(PageSetView):
    @extend_schema(
        parameters=[team_serializers.WorkFilterSerializer],
        responses=team_serializers.WorkSerializer(many=True),
    )
    def get(self, request: Request, id: int) -> Response:
        """The pages that are assigned or annotated."""
        pages = work.at_stage(
            self.target, self.user, **self.query(team_serializers.WorkFilterSerializer)
        )
        return self.paged(team_serializers.WorkSerializer, work.with_people(pages))


class Waiting(ProjectView):
    @extend_schema(responses=team_serializers.WaitingSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """The page sets with pages that are assigned or returned to you, or left unconfirmed."""
        waiting = work.waiting_for(self.user, self.target)
        return self.paged(team_serializers.WaitingSerializer, waiting)


class Progress(PageSetView):
    @extend_schema(responses=team_serializers.ProgressSerializer)
    def get(self, request: Request, id: int) -> Response:
        """How many pages are at each stage, and how far second opinions agree."""
        progress = {
            "stages": work.counts(self.target, self.user),
            "agreement": agreement.of_page_set(self.target),
        }
        return Response(team_serializers.ProgressSerializer(progress).data)


class Assign(PageSetView):
    to_change = Ability.REVIEW

    @extend_schema(
        request=team_serializers.AssignSerializer, responses=team_serializers.AssignedSerializer
    )
    def post(self, request: Request, id: int) -> Response:
        """Gives a member the named pages, or `count` random ones."""
        wanted = self.read(team_serializers.AssignSerializer)
        return Response({"assigned": work.assign(self.target, self.user, **wanted)})


class AssignmentDetail(MemberView[Assignment]):
    to_change = Ability.REVIEW
    queryset = Assignment.objects.select_related("page__page_set__project", "user")

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Takes the page back. What was annotated stays."""
        work.unassign(self.target, self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)
