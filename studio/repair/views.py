from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from studio.api.pagination import ExtractionPagination
from studio.jobs.serializers import JobSerializer
from studio.pagesets import services as pages
from studio.pagesets.views import PageSetView
from studio.repair import approving, proposals, proposing
from studio.repair.models import JobKind
from studio.repair.serializers import (
    ApproveRepairSerializer,
    EmptyFieldSerializer,
    RepairedPageSerializer,
    RepairStandingSerializer,
    SeenRepairSerializer,
    StartRepairSerializer,
)
from studio.runs.views.versions import PUBLISHED, publish


class Repair(PageSetView):
    @extend_schema(responses=RepairStandingSerializer)
    def get(self, request: Request, id: int) -> Response:
        """The repair that waits for approval, if any."""
        return Response(RepairStandingSerializer({"proposal": proposals.find(self.target)}).data)

    @extend_schema(request=StartRepairSerializer, responses={202: JobSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Proposes a repair of the current version. It replaces any that waits."""
        job = proposing.start(self.target, self.user, **self.read(StartRepairSerializer))
        return Response(JobSerializer(job).data, status.HTTP_202_ACCEPTED)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Discards the repair. A draft that holds it goes back to what it was."""
        approving.discard(proposals.waiting(self.target), self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)


class RepairedPages(PageSetView):
    pagination_class = ExtractionPagination

    @extend_schema(responses=RepairedPageSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """The changed pages, with what the repair gives on each."""
        proposal = proposals.waiting(self.target)
        stored = pages.load(page.pk for page in self.window(proposals.changed_pages(proposal)))
        previews = proposals.previews(proposal, stored)
        return self.get_paginated_response(RepairedPageSerializer(previews, many=True).data)


class RepairInDraft(PageSetView):
    @extend_schema(request=SeenRepairSerializer, responses={204: None})
    def post(self, request: Request, id: int) -> Response:
        """Makes the repair the draft, to correct it. Approving then publishes the draft."""
        seen = self.read(SeenRepairSerializer).get("proposal")
        approving.take_to_draft(proposals.waiting(self.target, seen), self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)


class EmptyField(PageSetView):
    @extend_schema(request=EmptyFieldSerializer, responses={204: None})
    def post(self, request: Request, id: int) -> Response:
        """Leaves a field empty on the new design, wherever the repair has placed it."""
        body = self.read(EmptyFieldSerializer)
        proposal = proposals.waiting(self.target, body.pop("proposal", None))
        proposals.set_empty(proposal, self.user, **body)
        return Response(status=status.HTTP_204_NO_CONTENT)


class ApproveRepair(PageSetView):
    @extend_schema(request=ApproveRepairSerializer, responses=PUBLISHED)
    def post(self, request: Request, id: int) -> Response:
        """Publishes the repair, with the changed pages in its baseline, and repairs the draft."""
        body = self.read(ApproveRepairSerializer)
        body["proposal"] = proposals.waiting(self.target, body.get("proposal")).pk
        return publish(JobKind.APPROVE_REPAIR, approving.prepare, self.target, self.user, body)
