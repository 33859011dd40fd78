from django.db.models import Count, Exists, OuterRef, Prefetch, Q, QuerySet
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from studio.formats.preview import PREVIEW_CSP
from studio.jobs.models import Job
from studio.pagesets import services, uploading
from studio.pagesets.models import Page, PageSet
from studio.pagesets.serializers import (
    PageDetailSerializer,
    PageFilterSerializer,
    PageSerializer,
    PageSetInputSerializer,
    PageSetSerializer,
    PageSourceSerializer,
    UploadReportSerializer,
    UploadSerializer,
)
from studio.projects.access import MemberView
from studio.projects.views import ProjectView


def _page_sets() -> QuerySet[PageSet]:
    return (
        PageSet.objects.annotate(
            page_count=Count("pages"),
            annotation_count=Count("pages__annotation"),
            has_draft=Exists(PageSet.objects.filter(pk=OuterRef("pk"), draft__isnull=False)),
        )
        .prefetch_related(Prefetch("jobs", Job.objects.all()[:1], to_attr="latest_jobs"))
        .order_by("id")
    )


def _pages() -> QuerySet[Page]:
    return Page.objects.annotate(annotated=Q(annotation__isnull=False))


def describe(page_set: PageSet, code: int = status.HTTP_200_OK) -> Response:
    return Response(PageSetSerializer(_page_sets().get(pk=page_set.pk)).data, code)


class PageSetView(MemberView[PageSet]):
    queryset = PageSet.objects.select_related("project")


class PageView(MemberView[Page]):
    queryset = _pages().select_related("page_set__project")


class PageSets(ProjectView):
    @extend_schema(responses=PageSetSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        return self.paged(PageSetSerializer, _page_sets().filter(project=self.target))

    @extend_schema(request=PageSetInputSerializer, responses={201: PageSetSerializer})
    def post(self, request: Request, id: int) -> Response:
        page_set = self.target.page_sets.create(**self.read(PageSetInputSerializer))
        return describe(page_set, status.HTTP_201_CREATED)


class PageSetDetail(PageSetView):
    @extend_schema(responses=PageSetSerializer)
    def get(self, request: Request, id: int) -> Response:
        return describe(self.target)

    @extend_schema(request=PageSetInputSerializer, responses=PageSetSerializer)
    def patch(self, request: Request, id: int) -> Response:
        services.update_page_set(self.target, **self.read(PageSetInputSerializer, partial=True))
        return describe(self.target)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Deletes the page set with its pages, annotations and extractor."""
        self.target.delete()
        return Response(status=status.HTTP_204_NO_CONTENT)


class Upload(PageSetView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=UploadSerializer, responses=UploadReportSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Adds pages. One bad file fails alone, and sending an upload again adds nothing."""
        body = self.read(UploadSerializer)
        files = [(name, file.path) for name, file in zip(body["paths"], body["files"], strict=True)]
        report = uploading.upload(self.target, files)
        return Response(UploadReportSerializer(report).data)


class Pages(PageSetView):
    @extend_schema(parameters=[PageFilterSerializer], responses=PageSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        wanted = self.query(PageFilterSerializer)
        pages = _pages().filter(page_set=self.target, name__icontains=wanted.get("search", ""))
        if "annotated" in wanted:
            pages = pages.filter(annotation__isnull=not wanted["annotated"])
        return self.paged(PageSerializer, pages)


class PageDetail(PageView):
    @extend_schema(responses=PageDetailSerializer)
    def get(self, request: Request, id: int) -> Response:
        return Response(PageDetailSerializer(self.target).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Deletes the page with its annotation."""
        self.target.delete()
        return Response(status=status.HTTP_204_NO_CONTENT)


class PageSource(PageView):
    @extend_schema(responses=PageSourceSerializer)
    def get(self, request: Request, id: int) -> Response:
        return Response(PageSourceSerializer(self.target.to_engine()).data)


class PagePreview(PageView):
    @extend_schema(responses={(200, "text/html"): str})
    def get(self, request: Request, id: int) -> HttpResponse:
        """The page for a sandboxed frame: it runs no script and makes no request."""
        headers = {"Content-Security-Policy": PREVIEW_CSP, "X-Frame-Options": "SAMEORIGIN"}
        return HttpResponse(services.preview(self.target), headers=headers)
