from django.db.models import Count, Prefetch, QuerySet
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.exceptions import ValidationError
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from studio.pagesets import batches, captures, uploading
from studio.pagesets.models import UNDER_WAY, Arrival, Batch, Upload, UploadState
from studio.pagesets.upload_serializers import (
    ArrivalFilterSerializer,
    ArrivalSerializer,
    BatchSerializer,
    LackedSerializer,
    UploadAnswerSerializer,
    UploadConfirmSerializer,
    UploadFilterSerializer,
    UploadFinishSerializer,
    UploadPartSerializer,
    UploadSerializer,
    UploadStartSerializer,
    WholeUploadSerializer,
)
from studio.pagesets.views import PageSetView, show
from studio.projects.access import MemberView
from studio.projects.views import ProjectView

_NOW_OR_BY_A_JOB = {200: UploadSerializer, 202: UploadSerializer}


def _uploads() -> QuerySet[Upload]:
    batches = Prefetch("batches", Batch.objects.select_related("page_set").order_by("pk"))
    return Upload.objects.select_related("author", "job", "project").prefetch_related(batches)


def _batches() -> QuerySet[Batch]:
    batches = Batch.objects.select_related("upload__author", "page_set")
    return batches.annotate(page_count=Count("pages")).order_by("-id")


def _describe(upload: Upload) -> Response:
    upload = _uploads().get(pk=upload.pk)
    code = status.HTTP_202_ACCEPTED if upload.state == UploadState.UNPACKING else status.HTTP_200_OK
    return Response(UploadSerializer(upload).data, code)


class WholeUpload(PageSetView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=WholeUploadSerializer, responses=_NOW_OR_BY_A_JOB)
    def post(self, request: Request, id: int) -> Response:
        """Adds pages as a batch, in one request. One bad file fails alone.

        A large upload is answered with 202: ask for it until its state is no longer `unpacking`.
        """
        body = self.read(WholeUploadSerializer)
        files = body.pop("files")
        upload = self.target.uploads.create(project=self.target.project, author=self.user, **body)
        uploading.receive(upload, 0, files)
        uploading.finish(upload, 1, self.user)
        return _describe(upload)


class Uploads(ProjectView):
    @extend_schema(parameters=[UploadFilterSerializer], responses=UploadSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """The project's uploads, newest first."""
        wanted = self.query(UploadFilterSerializer)
        uploads = _uploads().filter(project=self.target)
        if "page_set" in wanted:
            uploads = uploads.filter(page_set=wanted["page_set"])
        if wanted["under_way"]:
            uploads = uploads.filter(state__in=UNDER_WAY)
        return self.paged(UploadSerializer, uploads)

    @extend_schema(request=UploadStartSerializer, responses={201: UploadSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Starts an upload that is sent in parts."""
        body = self.read(UploadStartSerializer)
        if "page_set" in body:
            body["page_set"] = self.target.page_sets.filter(pk=body["page_set"]).first()
            if body["page_set"] is None:
                raise ValidationError({"page_set": "This project has no such page set."})
        else:
            body["sort"] = True
        upload = self.target.uploads.create(author=self.user, **body)
        return Response(UploadSerializer(upload).data, status.HTTP_201_CREATED)


class UploadView(MemberView[Upload]):
    queryset = _uploads()


class UploadDetail(UploadView):
    @extend_schema(responses=UploadSerializer)
    def get(self, request: Request, id: int) -> Response:
        """The upload's state, its report, and its piles if it was sorted."""
        return Response(UploadSerializer(self.target).data)


class UploadParts(UploadView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=UploadPartSerializer, responses={204: None})
    def post(self, request: Request, id: int) -> Response:
        """Takes a part. If its answer is lost, send it again under the same number."""
        uploading.receive(self.target, **self.read(UploadPartSerializer))
        return Response(status=status.HTTP_204_NO_CONTENT)


class UploadFinish(UploadView):
    @extend_schema(request=UploadFinishSerializer, responses=_NOW_OR_BY_A_JOB)
    def post(self, request: Request, id: int) -> Response:
        """Unpacks the parts: at once, or with 202 by a job. Asking again does no harm."""
        uploading.finish(self.target, self.read(UploadFinishSerializer)["parts"], self.user)
        return _describe(self.target)


class UploadConfirm(UploadView):
    @extend_schema(request=UploadConfirmSerializer, responses=UploadSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Puts the piles of a sorted upload into page sets."""
        placements = self.read(UploadConfirmSerializer)["placements"]
        uploading.confirm(self.target, [uploading.Placement(**p) for p in placements], self.user)
        return _describe(self.target)


class UploadAnswer(UploadView):
    @extend_schema(request=UploadAnswerSerializer, responses=UploadSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Answers the `question` of an upload that is `asking`, and adds its pages."""
        uploading.answer(self.target, self.user, **self.read(UploadAnswerSerializer))
        return _describe(self.target)


class UploadCancel(UploadView):
    @extend_schema(request=None, responses=UploadSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Ends an upload that is under way. None of its pages is added."""
        uploading.cancel(self.target, self.user)
        return _describe(self.target)


class UploadArrivals(UploadView):
    @extend_schema(parameters=[ArrivalFilterSerializer], responses=ArrivalSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """The pages of a sorted upload."""
        arrivals = self.target.arrivals.filter(**self.query(ArrivalFilterSerializer))
        return self.paged(ArrivalSerializer, arrivals)


class ArrivalPreview(MemberView[Arrival]):
    queryset = Arrival.objects.select_related("upload")

    @extend_schema(responses={(200, "text/html"): str})
    def get(self, request: Request, id: int) -> HttpResponse:
        """The page for a sandboxed frame: it runs no script and makes no request."""
        return show(self.target)


class Batches(PageSetView):
    @extend_schema(responses=BatchSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """The page set's batches, newest first."""
        return self.paged(BatchSerializer, _batches().filter(page_set=self.target))


class BatchDetail(MemberView[Batch]):
    queryset = _batches()

    @extend_schema(responses=BatchSerializer)
    def get(self, request: Request, id: int) -> Response:
        """The batch, with the report of its upload."""
        return Response(BatchSerializer(self.target).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Deletes the batch, with the pages that no other batch brought, and their annotations."""
        batches.delete_batch(self.target, self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)


class BatchLacked(MemberView[Batch]):
    queryset = Batch.objects.select_related("page_set__project")

    @extend_schema(responses=LackedSerializer)
    def get(self, request: Request, id: int) -> Response:
        """Counts the set's pages that have not come since before this batch."""
        return Response({"count": captures.lacked_by(self.target).count()})

    @extend_schema(request=None, responses=LackedSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Takes the batch for the whole site: the pages that it lacks are gone, unless they failed.

        They keep their captures, and deleting the batch brings them back.
        """
        return Response({"count": batches.take_as_whole(self.target, self.user)})
