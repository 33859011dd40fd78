from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from studio.engine import StudioError
from studio.jobs.models import JobState
from studio.jobs.serializers import JobSerializer
from studio.net import FetchError, normalise
from studio.net.crawler import MAX_PAGES
from studio.net.headers import read_headers
from studio.net.visits import State
from studio.pagesets.serializers import id_field
from studio.sources import fetching
from studio.sources.models import Address, Fetch, Follow, Source
from studio.sources.services import site_name

# More are better listed in a sitemap. Each turn of a fetch loads them all.
MAX_ADDRESSES = 10_000
MAX_SITES = 100
MAX_DELAY = 600


class AddressesSerializer(serializers.Serializer[Any]):
    addresses = serializers.ListField(
        child=serializers.CharField(), min_length=1, max_length=MAX_ADDRESSES
    )

    def validate_addresses(self, given: list[str]) -> list[str]:
        addresses = []
        for number, text in enumerate(given, 1):
            try:
                addresses.append(normalise(text))
            except FetchError as error:
                # Not quoted, as it may hold a password.
                raise StudioError(
                    f"Address {number}: {error}" if given[1:] else str(error)
                ) from None
        return list(dict.fromkeys(addresses))


class SitesInputSerializer(AddressesSerializer):
    def validate(self, values: dict[str, Any]) -> dict[str, Any]:
        if len(set(map(site_name, values["addresses"]))) > MAX_SITES:
            raise StudioError(f"At most {MAX_SITES} sites can be added at a time.")
        return values


class SourceInputSerializer(AddressesSerializer):
    is_sitemap = serializers.BooleanField(required=False)
    follows_next = serializers.BooleanField(required=False)
    max_pages = serializers.IntegerField(required=False, min_value=1)
    delay = serializers.FloatField(required=False, min_value=0, max_value=MAX_DELAY)
    headers = serializers.CharField(
        required=False,
        allow_blank=True,
        write_only=True,
        help_text="A line each, as `Cookie: region=de`, for the first address's site. "
        "They are never given back. If left out, they stay as they are.",
    )

    def validate_max_pages(self, count: int) -> int:
        if count > MAX_PAGES.value:
            raise MAX_PAGES.exceeded("The number of pages")
        return count

    def validate_headers(self, text: str) -> dict[str, str]:
        return read_headers(text.splitlines())


class SourceSerializer(serializers.ModelSerializer[Source]):
    addresses = serializers.ListField(child=serializers.CharField(), read_only=True)
    header_names = serializers.ListField(child=serializers.CharField(), read_only=True)

    class Meta:
        model = Source
        fields = ["addresses", "is_sitemap", "follows_next", "max_pages", "delay", "header_names"]
        read_only_fields = fields


class FollowSerializer(serializers.ModelSerializer[Follow]):
    page_set_name = serializers.CharField(source="page_set.name", read_only=True)
    field = serializers.CharField(source="field.name", read_only=True)
    target_name = serializers.CharField(source="target.name", read_only=True)

    class Meta:
        model = Follow
        fields = ["id", "page_set", "page_set_name", "field", "target", "target_name"]
        read_only_fields = fields


class FollowInputSerializer(serializers.Serializer[Any]):
    field = serializers.CharField(required=False, help_text="The name of a labelled field.")
    group = serializers.CharField(required=False, help_text="Or a link that has no label yet.")
    target = id_field(
        required=False, help_text="The set itself for its next page. If left out, a new set."
    )

    def validate(self, values: dict[str, Any]) -> dict[str, Any]:
        if ("field" in values) == ("group" in values):
            raise StudioError("Name either a field or a group to follow.")
        return values


class LinkOfferSerializer(serializers.Serializer[Any]):
    field = serializers.CharField(source="field.name", allow_null=True)
    group = serializers.CharField()
    samples = serializers.ListField(child=serializers.CharField())


class SourcingSerializer(serializers.Serializer[Any]):
    source = SourceSerializer(allow_null=True)  # type: ignore[assignment]
    follows = FollowSerializer(many=True)
    followed_from = FollowSerializer(many=True, help_text="Other sets' links that lead here.")
    links = LinkOfferSerializer(many=True, help_text="Those that could be followed.")
    is_published = serializers.BooleanField(help_text="Whether the set has a version.")
    unpublished = serializers.ListField(
        child=serializers.CharField(), help_text="Followed fields that its version lacks."
    )
    standard_delay = serializers.FloatField(help_text="The least seconds between two requests.")


class FetchSerializer(serializers.ModelSerializer[Fetch]):
    page_set = serializers.IntegerField(source="source.page_set_id", read_only=True)
    project = serializers.IntegerField(source="project_id", read_only=True)
    state = serializers.ChoiceField(JobState.choices, read_only=True)
    job = JobSerializer(read_only=True, allow_null=True)
    author = serializers.CharField(source="author.username", read_only=True, allow_null=True)
    can_resume = serializers.SerializerMethodField()

    class Meta:
        model = Fetch
        fields = [
            *("id", "project", "page_set", "state", "job", "author", "can_resume"),
            *("known", "done", "fetched", "unchanged", "shells", "gone", "failed", "is_cut"),
            *("created_at", "finished_at"),
        ]
        read_only_fields = fields

    @extend_schema_field(bool)
    def get_can_resume(self, fetch: Fetch) -> bool:
        return fetching.can_resume(fetch)


class StartedSerializer(serializers.Serializer[Any]):
    fetches = FetchSerializer(many=True)


class AddressQuerySerializer(serializers.Serializer[Any]):
    state = serializers.ChoiceField([state.value for state in State], required=False)
    not_fetched = serializers.BooleanField(
        required=False, help_text="Only those that were tried, and gave no page."
    )


class FetchAddressSerializer(serializers.ModelSerializer[Address]):
    class Meta:
        model = Address
        fields = ["url", "kind", "page_set", "state", "reason"]
        read_only_fields = fields
