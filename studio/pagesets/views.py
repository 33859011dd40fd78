from typing import Any

from django.db.models import Count, Exists, OuterRef, Prefetch, Q, QuerySet
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from studio.engine.page import ADVICE
from studio.formats.preview import PREVIEW_CSP
from studio.jobs.models import Job
from studio.pagesets import captures, services
from studio.pagesets.models import Arrival, Page, PageSet
from studio.pagesets.serializers import (
    PageChoiceSerializer,
    PageCountSerializer,
    PageDetailSerializer,
    PageEncodingSerializer,
    PageFilterSerializer,
    PageSerializer,
    PageSetInputSerializer,
    PageSetSerializer,
    PageSourceSerializer,
    PreviewQuerySerializer,
    ShellsSerializer,
)
from studio.projects.access import MemberView
from studio.projects.views import ProjectView

_EXCLUSIVE_JOBS = Job.objects.filter(exclusive=True)
_TRUE_STATES = ("confirmed", "approved")
_IS_ANNOTATED = Q(annotation__isnull=False, annotation__state__in=_TRUE_STATES)


def _page_sets() -> QuerySet[PageSet]:
    return (
        PageSet.objects.annotate(
            page_count=Count("captures", filter=Q(captures__ended_at=None)),
            ended_count=Count("captures__ended_at"),
            annotation_count=Count(
                "captures", filter=Q(captures__annotation__state__in=_TRUE_STATES)
            ),
            has_draft=Exists(PageSet.objects.filter(pk=OuterRef("pk"), draft__isnull=False)),
        )
        .prefetch_related(Prefetch("jobs", _EXCLUSIVE_JOBS[:1], to_attr="latest_jobs"))
        .order_by("id")
    )


def _described(pages: QuerySet[Page]) -> QuerySet[Page]:
    return pages.annotate(
        annotated=_IS_ANNOTATED,
        annotated_earlier=Exists(captures.earlier_ones().filter(_IS_ANNOTATED)),
        capture_count=captures.counted(),
    )


def describe(page_set: PageSet, code: int = status.HTTP_200_OK) -> Response:
    return Response(PageSetSerializer(_page_sets().get(pk=page_set.pk)).data, code)


class PageSetView(MemberView[PageSet]):
    queryset = PageSet.objects.select_related("project")


class PageView(MemberView[Page]):
    queryset = _described(Page.objects.all()).select_related("page_set__project")


class PageSets(ProjectView):
    @extend_schema(responses=PageSetSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """The project's page sets, oldest first."""
        return self.paged(PageSetSerializer, _page_sets().filter(project=self.target))

    @extend_schema(request=PageSetInputSerializer, responses={201: PageSetSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Creates an empty page set."""
        page_set = services.create_page_set(
            self.target, self.user, **self.read(PageSetInputSerializer)
        )
        return describe(page_set, status.HTTP_201_CREATED)


def chosen_pages(page_set: PageSet, wanted: dict[str, Any]) -> QuerySet[Page]:
    pages = page_set.captures.all()
    if "ended" in wanted:
        pages = pages.filter(ended_at__isnull=not wanted["ended"])
    elif not (wanted.keys() & {"batch", "pages"} or wanted.get("annotated")):
        pages = page_set.pages
    if search := wanted.get("search"):
        pages = pages.filter(Q(name__icontains=search) | Q(url__icontains=search))
    if "annotated" in wanted:
        pages = pages.filter(_IS_ANNOTATED if wanted["annotated"] else ~_IS_ANNOTATED)
    lookups = {"is_shell": "is_shell", "batch": "batches", "pages": "pk__in"}
    return pages.filter(**{lookups[key]: wanted[key] for key in lookups if key in wanted})


class Pages(PageSetView):
    @extend_schema(parameters=[PageFilterSerializer], responses=PageSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """The set's pages, in the order of their names. Every filter that is given must hold."""
        pages = chosen_pages(self.target, self.query(PageFilterSerializer))
        return self.paged(PageSerializer, _described(pages))


class PagesDeletion(PageSetView):
    @extend_schema(request=PageChoiceSerializer, responses=PageCountSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Deletes pages with their captures and annotations."""
        pages = chosen_pages(self.target, self.read(PageChoiceSerializer))
        return Response({"count": services.delete_pages(self.target, pages, self.user)})


class PagesEncoding(PageSetView):
    @extend_schema(request=PageEncodingSerializer, responses=PageCountSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Reads pages in another encoding from now on. Their bytes do not change."""
        body = self.read(PageEncodingSerializer)
        pages = chosen_pages(self.target, body)
        count = services.set_encoding(self.target, pages, body["encoding"], self.user)
        return Response({"count": count})


class Shells(PageSetView):
    @extend_schema(responses=ShellsSerializer)
    def get(self, request: Request, id: int) -> Response:
        """How many pages only scripts would give content. `pages/?is_shell=true` lists them."""
        count = self.target.pages.filter(is_shell=True).count()
        return Response({"count": count, "advice": ADVICE if count else ""})


class PageDetail(PageView):
    @extend_schema(responses=PageDetailSerializer)
    def get(self, request: Request, id: int) -> Response:
        """What is known of the page, and its position in its set."""
        return Response(PageDetailSerializer(self.target).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Deletes the page with its captures and annotations, or one earlier capture alone."""
        services.delete_pages(self.target.page_set, Page.objects.filter(pk=id), self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)


class PageCaptures(PageView):
    @extend_schema(responses=PageSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """Every capture of the page, newest first. Each has an id, and is used as a page is."""
        return self.paged(PageSerializer, _described(captures.of(self.target)))


class PageSource(PageView):
    @extend_schema(responses=PageSourceSerializer)
    def get(self, request: Request, id: int) -> Response:
        """The page's decoded markup, which anchors and spans refer to."""
        return Response(PageSourceSerializer(self.target.to_engine()).data)


def show(page: Page | Arrival) -> HttpResponse:
    headers = {"Content-Security-Policy": PREVIEW_CSP, "X-Frame-Options": "SAMEORIGIN"}
    return HttpResponse(services.preview(page), headers=headers)


class PagePreview(PageView):
    @extend_schema(parameters=[PreviewQuerySerializer], responses={(200, "text/html"): str})
    def get(self, request: Request, id: int) -> HttpResponse:
        """The page for a sandboxed frame: it runs no script and makes no request.

        `encoding` tries another encoding, and changes nothing.
        """
        page = self.target
        tried = self.query(PreviewQuerySerializer).get("encoding", page.encoding)
        page.encoding = tried or page.served_encoding
        return show(page)
