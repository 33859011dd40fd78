from typing import Any

from django.db.models import Prefetch, QuerySet
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from studio.changes import keys
from studio.projects.access import Ability, MemberView
from studio.projects.models import Project
from studio.projects.views import ProjectView
from studio.schedules import (
    addresses,
    databases,
    destinations,
    lifetimes,
    mail,
    scheduling,
    timing,
    updates,
)
from studio.schedules.models import Delivery, Destination, Kind, Lifetimes, Schedule, Update
from studio.schedules.serializers import (
    DeliveryOverviewSerializer,
    DeliverySerializer,
    DestinationChangeSerializer,
    DestinationInputSerializer,
    DestinationSerializer,
    LifetimesSerializer,
    SavedDestinationSerializer,
    ScheduleInputSerializer,
    ScheduleSerializer,
    SiteChoiceInputSerializer,
    TimingQuerySerializer,
    TimingSerializer,
    UpdateSerializer,
)

TIMES_SHOWN = 3


def _overview(project: Project) -> Any:
    overview = {
        "sites": updates.standing(project),
        "has_key": bool(keys.key_of(project)),
        "databases": list(databases.allowed()),
        "sends_mail": mail.is_set_up(),
    }
    return DeliveryOverviewSerializer(overview).data


class Overview(ProjectView):
    @extend_schema(responses=DeliveryOverviewSerializer)
    def get(self, request: Request, id: int) -> Response:
        """Each site with its latest update, and what this studio can deliver to."""
        return Response(_overview(self.target))


class Schedules(ProjectView):
    @extend_schema(responses=ScheduleSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """The project's schedules."""
        return self.paged(ScheduleSerializer, self.target.schedules.prefetch_related("page_sets"))

    @extend_schema(request=ScheduleInputSerializer, responses={201: ScheduleSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Adds a schedule. At each of its times, its sites are fetched, run and delivered."""
        schedule = scheduling.create(self.target, self.user, **self.read(ScheduleInputSerializer))
        return Response(ScheduleSerializer(schedule).data, status.HTTP_201_CREATED)


class TimingPreview(ProjectView):
    @extend_schema(parameters=[TimingQuerySerializer], responses=TimingSerializer)
    def get(self, request: Request, id: int) -> Response:
        """How a schedule's words are understood, and its next times."""
        read = timing.read(**self.query(TimingQuerySerializer))
        upcoming = read.upcoming(timezone.now(), TIMES_SHOWN)
        preview = {"cron": read.cron, "meaning": read.meaning, "upcoming": upcoming}
        return Response(TimingSerializer(preview).data)


class ScheduleDetail(MemberView[Schedule]):
    queryset = Schedule.objects.all()

    @extend_schema(request=ScheduleInputSerializer, responses=ScheduleSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """Changes, pauses or resumes it. Times that passed while it was paused are not made up."""
        values = self.read(ScheduleInputSerializer, partial=True)
        scheduling.change(self.target, self.user, **values)
        return Response(ScheduleSerializer(self.target).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Removes the schedule. An update that is under way goes on."""
        scheduling.delete(self.target, self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)


class Updates(ProjectView):
    @extend_schema(responses=UpdateSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """The updates of the project's sites, newest first."""
        return self.paged(UpdateSerializer, updates.described().filter(page_set__project=id))

    @extend_schema(request=SiteChoiceInputSerializer, responses={202: DeliveryOverviewSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Does now what a schedule does. Ask for each update until it has a `finished_at`."""
        chosen = self.read(SiteChoiceInputSerializer).get("page_sets")
        updates.ask_now(self.target, self.user, chosen)
        return Response(_overview(self.target), status.HTTP_202_ACCEPTED)


class UpdateView(MemberView[Update]):
    queryset = updates.described()

    def answer(self) -> Response:
        return Response(UpdateSerializer(updates.described().get(pk=self.target.pk)).data)


class UpdateDetail(UpdateView):
    @extend_schema(responses=UpdateSerializer)
    def get(self, request: Request, id: int) -> Response:
        """An update: its step, or how it ended."""
        return self.answer()


class AcceptUpdate(UpdateView):
    @extend_schema(request=None, responses=UpdateSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Delivers an update that was held back, as it is."""
        updates.accept(self.target, self.user)
        return self.answer()


class CancelUpdate(UpdateView):
    @extend_schema(request=None, responses=UpdateSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Stops an update that is under way, with its jobs."""
        updates.cancel(self.target, self.user)
        return self.answer()


def _described() -> QuerySet[Destination]:
    log = Delivery.objects.defer("body")
    return Destination.objects.prefetch_related(
        Prefetch("deliveries", log.filter(sent_at=None).order_by("pk")[:1], to_attr="unsent"),
        Prefetch("deliveries", log[:1], to_attr="last"),
    )


def _origin(request: Request) -> str:
    return request.build_absolute_uri("/").rstrip("/")


def _saved(request: Request, destination: Destination, secret: str | None) -> Any:
    is_token = destination.kind == Kind.ADDRESS and secret
    address = _origin(request) + addresses.path(destination, secret or "") if is_token else None
    saved = {"destination": _described().get(pk=destination.pk), "secret": secret}
    return SavedDestinationSerializer(saved | {"address": address}).data


class Destinations(ProjectView):
    @extend_schema(responses=DestinationSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """Where the project's records and alerts go."""
        return self.paged(DestinationSerializer, _described().filter(project=id))

    @extend_schema(request=DestinationInputSerializer, responses={201: SavedDestinationSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Adds a destination. A webhook or a database table first gets the whole table."""
        values = self.read(DestinationInputSerializer)
        made = destinations.create(self.target, self.user, studio_url=_origin(request), **values)
        return Response(_saved(request, *made), status.HTTP_201_CREATED)


class DestinationView(MemberView[Destination]):
    queryset = Destination.objects.all()


class DestinationDetail(DestinationView):
    @extend_schema(request=DestinationChangeSerializer, responses=SavedDestinationSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """Changes, pauses or resumes it. A new address or table gets the whole table."""
        values = self.read(DestinationChangeSerializer, partial=True)
        changed = destinations.change(self.target, self.user, _origin(request), **values)
        return Response(_saved(request, *changed))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Removes it, with its log and all that waits to be sent."""
        destinations.delete(self.target, self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)


class DestinationSecret(DestinationView):
    @extend_schema(request=None, responses=SavedDestinationSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Replaces its signing secret or token. The old one stops working at once."""
        secret = destinations.renew_secret(self.target, self.user)
        return Response(_saved(request, self.target, secret))


class Deliveries(DestinationView):
    @extend_schema(responses=DeliverySerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """Its log, newest first."""
        return self.paged(DeliverySerializer, self.target.deliveries.defer("body"))

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, id: int) -> Response:
        """Sends the whole table again, in place of what waits. An alert gets a test."""
        destinations.send_again(self.target)
        return Response(status=status.HTTP_204_NO_CONTENT)


class RetryDeliveries(DestinationView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, id: int) -> Response:
        """Tries at once what waits to be sent."""
        destinations.retry(self.target)
        return Response(status=status.HTTP_204_NO_CONTENT)


class ProjectLifetimes(ProjectView):
    to_change = Ability.MANAGE

    @extend_schema(responses=LifetimesSerializer)
    def get(self, request: Request, id: int) -> Response:
        """After how many days old captures and runs are deleted."""
        found = Lifetimes.objects.filter(project=id).first() or Lifetimes()
        return Response(LifetimesSerializer(found).data)

    @extend_schema(request=LifetimesSerializer, responses=LifetimesSerializer)
    def put(self, request: Request, id: int) -> Response:
        """Sets them. What is older is deleted within minutes, and cannot be brought back."""
        saved = lifetimes.set_days(self.target, self.user, **self.read(LifetimesSerializer))
        return Response(LifetimesSerializer(saved).data)
