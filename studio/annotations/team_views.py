"""Sharing the work: assignments, verdicts and second opinions."""

from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from studio.annotations import agreement, opinions, services, subjects, team_serializers, work
from studio.annotations.models import Assignment, Opinion
from studio.annotations.serializers import (
    AnnotationInputSerializer,
    AnnotationSerializer,
)
from studio.annotations.views import Annotating, answer
from studio.pagesets.models import Page
from studio.pagesets.views import PageSetView, PageView
from studio.projects.access import Ability, MemberView
from studio.projects.views import ProjectView


class OwnOpinion(Annotating):
    @extend_schema(responses=AnnotationSerializer)
    def get(self, request: Request, id: int) -> Response:
        """Your own second opinion on the page."""
        return self._answer(opinions.own(self.target, self.user))

    @extend_schema(request=AnnotationInputSerializer, responses=AnnotationSerializer)
    def put(self, request: Request, id: int) -> Response:
        """Saves your second opinion. Its agreement is measured once, when both have confirmed."""
        return self._answer(opinions.give(self.target, self.user, **self.entered()))

    def _answer(self, stored: Opinion | None) -> Response:
        return answer(self.target, stored, self.user, subjects.opinion_of(self.user.pk))


class Verdict(PageView):
    to_change = Ability.REVIEW

    @extend_schema(request=team_serializers.VerdictSerializer, responses=AnnotationSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Approves the annotation, or returns it. A returned one no longer counts as truth."""
        verdict = self.read(team_serializers.VerdictSerializer)
        return answer(self.target, services.review(self.target, self.user, **verdict), self.user)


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
        """Deletes a second opinion, or withdraws the request for one. It can be undone."""
        opinions.remove(self.target, self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)


class Settle(_OpinionView):
    @extend_schema(request=team_serializers.SettlementSerializer, responses=AnnotationSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Decides each difference. The result is the page's annotation, approved."""
        choices = self.read(team_serializers.SettlementSerializer)
        stored = opinions.settle(self.target, self.user, **choices)
        return answer(self.target.page, stored, self.user)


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
