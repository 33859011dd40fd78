from django.db.models import Case, When
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from studio.api.errors import ConflictError
from studio.api.views import ApiView
from studio.engine import StudioError
from studio.net.crawler import standard_delay
from studio.net.visits import Kind, State
from studio.pagesets.views import PageSetView
from studio.projects.access import MemberView
from studio.projects.views import ProjectView
from studio.sources import fetching, follows, services
from studio.sources.models import Fetch, Follow
from studio.sources.serializers import (
    AddressQuerySerializer,
    FetchAddressSerializer,
    FetchSerializer,
    FollowInputSerializer,
    FollowSerializer,
    SitesInputSerializer,
    SourceInputSerializer,
    SourcingSerializer,
    StartedSerializer,
)

_STARTED = {status.HTTP_202_ACCEPTED: StartedSerializer}


class ProjectFromAddresses(ApiView):
    @extend_schema(request=SitesInputSerializer, responses=_STARTED)
    def post(self, request: Request) -> Response:
        """Makes a project with a page set for each site, and starts fetching them."""
        fetches = services.begin_project(self.user, **self.read(SitesInputSerializer))
        return Response(StartedSerializer({"fetches": fetches}).data, status.HTTP_202_ACCEPTED)


class ProjectSources(ProjectView):
    @extend_schema(request=SitesInputSerializer, responses=_STARTED)
    def post(self, request: Request, id: int) -> Response:
        """Adds a page set for each site, and starts fetching them."""
        fetches = services.add_sites(self.target, self.user, **self.read(SitesInputSerializer))
        return Response(StartedSerializer({"fetches": fetches}).data, status.HTTP_202_ACCEPTED)


class Sourcing(PageSetView):
    @extend_schema(responses=SourcingSerializer)
    def get(self, request: Request, id: int) -> Response:
        """Where the set's pages are fetched from, and which of their links are followed."""
        page_set, named = self.target, Follow.objects.select_related("page_set", "field", "target")
        own = list(named.filter(page_set=page_set))
        followed = [each.field for each in own]
        sourcing = {
            "source": services.source_of(page_set),
            "follows": own,
            "followed_from": named.filter(target=page_set).exclude(page_set=page_set),
            "links": [link for link in follows.offered(page_set) if link.field not in followed],
            "is_published": page_set.versions.exists(),
            "unpublished": follows.unpublished(page_set),
            "standard_delay": standard_delay(),
        }
        return Response(SourcingSerializer(sourcing).data)

    @extend_schema(request=SourceInputSerializer, responses=SourcingSerializer)
    def put(self, request: Request, id: int) -> Response:
        """Sets the source. What is left out stays, or in a new source is guessed."""
        services.set_source(self.target, self.user, **self.read(SourceInputSerializer))
        return self.get(request, id)

    @extend_schema(responses={status.HTTP_204_NO_CONTENT: None})
    def delete(self, request: Request, id: int) -> Response:
        """Removes the source and the list of its fetches. The pages stay."""
        services.remove_source(self.target, self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)


class Follows(PageSetView):
    @extend_schema(
        request=FollowInputSerializer, responses={status.HTTP_201_CREATED: FollowSerializer}
    )
    def post(self, request: Request, id: int) -> Response:
        """Follows a link from now on, joins its pages to the rows, and fetches the source."""
        page_set, project, given = (
            self.target,
            self.target.project,
            self.read(FollowInputSerializer),
        )
        target = project.page_sets.filter(pk=given.get("target", 0)).first()
        if "target" in given and target is None:
            raise StudioError(f"This project has no page set {given['target']}.")
        if "group" in given:
            given["field"] = follows.label_as_link(page_set, given["group"], self.user)
        if (field := project.fields.filter(name=given["field"]).first()) is None:
            raise StudioError(f"This project has no field named {given['field']!r}.")
        follow = follows.follow(page_set, field, target, self.user)
        return Response(FollowSerializer(follow).data, status.HTTP_201_CREATED)


class FollowDetail(MemberView[Follow]):
    queryset = Follow.objects.select_related("page_set", "field")

    @extend_schema(responses={status.HTTP_204_NO_CONTENT: None})
    def delete(self, request: Request, id: int) -> Response:
        """Stops following the link. The pages that it led to stay."""
        follows.unfollow(self.target, self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)


class Fetches(PageSetView):
    @extend_schema(responses=FetchSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """The fetches that come to this page set, newest first."""
        found = fetching.described().filter(source__in=follows.sources_of(self.target))
        return self.paged(FetchSerializer, found)

    @extend_schema(request=None, responses={status.HTTP_202_ACCEPTED: FetchSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Fetches the set's source, or that of the set whose links lead to it."""
        sources = follows.sources_of(self.target)
        if not sources:
            raise ConflictError(
                "This page set has no source. Give it addresses first.", "no_source"
            )
        fetch = fetching.start(services.source_of(self.target) or sources[0], self.user)
        return Response(FetchSerializer(fetch).data, status.HTTP_202_ACCEPTED)


class FetchView(MemberView[Fetch]):
    queryset = fetching.described()


class FetchDetail(FetchView):
    @extend_schema(responses=FetchSerializer)
    def get(self, request: Request, id: int) -> Response:
        """A fetch's counts so far. To stop it, cancel its job."""
        return Response(FetchSerializer(self.target).data)


class FetchResume(FetchView):
    @extend_schema(request=None, responses={status.HTTP_202_ACCEPTED: FetchSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Goes on with the addresses that still wait, in a new job."""
        fetching.resume(self.target, self.user)
        return Response(FetchSerializer(self.target).data, status.HTTP_202_ACCEPTED)


class FetchAddresses(FetchView):
    @extend_schema(parameters=[AddressQuerySerializer], responses=FetchAddressSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """What became of each address. An old fetch keeps only those that it did not get."""
        query = self.query(AddressQuerySerializer)
        rows = self.target.addresses.exclude(kind__in=[Kind.ROBOTS, Kind.CHECK])
        if "state" in query:
            rows = rows.filter(state=query["state"])
        if query.get("not_fetched"):
            rows = rows.exclude(state__in=[State.WAITING, State.FETCHED])
        pages_first = rows.order_by(Case(When(kind=Kind.STYLE, then=1), default=0), "pk")
        return self.paged(FetchAddressSerializer, pages_first)
