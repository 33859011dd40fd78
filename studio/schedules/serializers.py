from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from studio.jobs.serializers import JobSerializer
from studio.pagesets.models import PageSet
from studio.projects.models import NAME_LENGTH
from studio.schedules import webhooks
from studio.schedules.models import (
    Delivery,
    Destination,
    Event,
    Kind,
    Lifetimes,
    Schedule,
    Update,
)

Serializer = serializers.Serializer[Any]

MOST_RECIPIENTS = 20
LONGEST_LIFETIME = 36_500
ALL_SITES = "The ids of the sites' page sets. Null is all, also those that come later."


def _texts(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)


def _page_sets(**options: Any) -> serializers.ListField:
    return serializers.ListField(
        child=serializers.IntegerField(), allow_null=True, help_text=ALL_SITES, **options
    )


class TimingQuerySerializer(Serializer):
    when = serializers.CharField(max_length=200, default="every morning")
    time_zone = serializers.CharField(max_length=64, default="UTC")


class TimingSerializer(Serializer):
    cron = serializers.CharField()
    meaning = serializers.CharField()
    upcoming = serializers.ListField(child=serializers.DateTimeField())


class SiteChoiceInputSerializer(Serializer):
    page_sets = _page_sets(required=False, allow_empty=False)


class ScheduleInputSerializer(SiteChoiceInputSerializer):
    when = serializers.CharField(max_length=200, help_text="Plain words, or a cron line.")
    time_zone = serializers.CharField(max_length=64, required=False, help_text="UTC by default.")
    is_paused = serializers.BooleanField(required=False)


class ScheduleSerializer(serializers.ModelSerializer[Schedule]):
    meaning = serializers.CharField(source="timing.meaning", read_only=True)
    page_sets = serializers.SerializerMethodField()
    is_paused = serializers.SerializerMethodField()

    class Meta:
        model = Schedule
        fields = ["id", "when", "time_zone", "cron", "meaning", "page_sets", "is_paused", "next_at"]
        read_only_fields = fields

    @extend_schema_field(_page_sets())
    def get_page_sets(self, schedule: Schedule) -> list[int] | None:
        return None if schedule.is_for_all else [each.pk for each in schedule.page_sets.all()]

    def get_is_paused(self, schedule: Schedule) -> bool:
        return schedule.next_at is None


class UpdateRunSerializer(Serializer):
    id = serializers.IntegerField()
    page_set = serializers.IntegerField(source="page_set_id")
    name = serializers.CharField(source="page_set.name", help_text="Its page set's.")
    number = serializers.IntegerField()
    is_held = serializers.BooleanField()


class UpdateSerializer(serializers.ModelSerializer[Update]):
    site = serializers.CharField(source="page_set.name", read_only=True)
    warnings = _texts(read_only=True)
    job = JobSerializer(read_only=True, allow_null=True, help_text="That of its latest step.")
    runs = UpdateRunSerializer(many=True, read_only=True)

    class Meta:
        model = Update
        fields = ["id", "page_set", "site", "cause", "state", "message", "warnings", "job", "runs"]
        fields += ["created_at", "finished_at"]
        read_only_fields = fields


class DeliveredSiteSerializer(Serializer):
    page_set = serializers.IntegerField(source="pk")
    name = serializers.CharField()
    record_count = serializers.IntegerField(allow_null=True, help_text="Null without a key.")
    delivered_at = serializers.DateTimeField(allow_null=True)
    latest = serializers.SerializerMethodField()

    @extend_schema_field(UpdateSerializer(allow_null=True))
    def get_latest(self, site: PageSet) -> Any:
        return next((UpdateSerializer(each).data for each in vars(site)["latest"]), None)


class DeliveryOverviewSerializer(Serializer):
    sites = DeliveredSiteSerializer(many=True)
    has_key = serializers.BooleanField()
    databases = _texts(help_text="The names of those that the operator allows.")
    sends_mail = serializers.BooleanField()


class DestinationChangeSerializer(Serializer):
    name = serializers.CharField(max_length=NAME_LENGTH, required=False, allow_blank=True)
    is_paused = serializers.BooleanField(required=False)
    url = serializers.CharField(
        max_length=2000, required=False, help_text="A webhook's. Only its host is shown again."
    )
    database = serializers.CharField(max_length=100, required=False)
    table = serializers.RegexField(
        r"^[a-z_][a-z0-9_]*$",
        max_length=63,
        required=False,
        error_messages={"invalid": "Use small letters, digits and _, with no digit first."},
    )
    recipients = serializers.ListField(
        child=serializers.EmailField(), max_length=MOST_RECIPIENTS, required=False
    )
    events = serializers.ListField(
        child=serializers.ChoiceField(Event.choices), max_length=len(Event), required=False
    )
    field_keys = _texts(required=False, help_text="For `changed`. With none, any field.")


def check_imported(destination: Destination) -> None:
    """An archive may say no more than a request could."""
    given = {name: getattr(destination, name) for name in ("table", "recipients", "events")}
    if not DestinationChangeSerializer(data={k: v for k, v in given.items() if v}).is_valid():
        raise ValueError(f"the settings of {destination} are not valid")
    destination.columns = [str(name) for name in destination.columns]


class DestinationInputSerializer(DestinationChangeSerializer):
    kind = serializers.ChoiceField(Kind.choices)


class TrySerializer(Serializer):
    at = serializers.DateTimeField()
    outcome = serializers.CharField()


class DeliverySerializer(serializers.ModelSerializer[Delivery]):
    state = serializers.ChoiceField(["waiting", "retrying", "failed", "sent"], read_only=True)
    tries = TrySerializer(many=True, read_only=True)

    class Meta:
        model = Delivery
        fields = ["id", "summary", "state", "tries", "created_at", "due_at", "sent_at"]
        read_only_fields = fields


class DestinationSerializer(serializers.ModelSerializer[Destination]):
    host = serializers.SerializerMethodField(help_text="Of a webhook's address.")
    recipients = _texts(read_only=True)
    events = serializers.ListField(child=serializers.ChoiceField(Event.choices), read_only=True)
    field_keys = _texts(read_only=True)
    delivery = serializers.SerializerMethodField(help_text="The next to send, or else the last.")

    class Meta:
        model = Destination
        fields = ["id", "kind", "name", "is_paused", "host", "database", "table", "recipients"]
        fields += ["events", "field_keys", "delivery", "created_at"]
        read_only_fields = fields

    def get_host(self, destination: Destination) -> str:
        return webhooks.host_of(destination.url)

    @extend_schema_field(DeliverySerializer(allow_null=True))
    def get_delivery(self, destination: Destination) -> Any:
        telling = vars(destination)["unsent"] or vars(destination)["last"]
        return DeliverySerializer(telling[0]).data if telling else None


class SavedDestinationSerializer(Serializer):
    destination = DestinationSerializer()
    secret = serializers.CharField(
        allow_null=True, help_text="A new signing secret or token. It is given this once."
    )
    address = serializers.CharField(
        allow_null=True, help_text="With a new token, the stable address of the CSV."
    )


class LifetimesSerializer(serializers.ModelSerializer[Lifetimes]):
    class Meta:
        model = Lifetimes
        fields = ["capture_days", "run_days"]
        extra_kwargs = {
            name: {"min_value": 1, "max_value": LONGEST_LIFETIME, "required": True}
            for name in fields
        }
