"""What settings that are not yet saved would make of a field's values on one page set."""

from collections.abc import Mapping
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from studio.engine.extract import try_field
from studio.engine.features import evenly
from studio.extractors import drafts
from studio.extractors.desk import KEPT_BYTES, Desk, desk_of
from studio.extractors.models import Tally
from studio.extractors.serializers import FieldChangeSerializer, Serializer, SettingsSerializer
from studio.pagesets import services as pages
from studio.pagesets.models import PageSet
from studio.pagesets.views import PageSetView
from studio.projects import services as projects
from studio.projects.serializers import SiteFieldSerializer

# They are read at every pause in typing, and stay parsed in between.
PAGES_TRIED = 20
MOST_BYTES = KEPT_BYTES // 2
VALUES_SHOWN = 200


class TrySerializer(Serializer):
    field = serializers.CharField(help_text="Its name.")
    field_change = FieldChangeSerializer(required=False)
    site_change = SiteFieldSerializer(required=False)
    settings = SettingsSerializer(required=False)


class TriedValueSerializer(Serializer):
    seen = serializers.CharField(help_text="As the page has it.")
    cleaned = serializers.CharField()
    cells = serializers.ListField(child=serializers.CharField(), help_text="As a table has it.")
    problem = serializers.CharField()
    count = serializers.IntegerField()


class TriedSerializer(Serializer):
    pages = serializers.IntegerField(help_text="How many were read.")
    total = serializers.IntegerField(help_text="Their values.")
    failed = serializers.IntegerField()
    values = TriedValueSerializer(many=True, help_text="Those that fail first, then the commonest.")


class TryField(PageSetView):
    @extend_schema(request=TrySerializer, responses=TriedSerializer)
    def post(self, request: Request, id: int) -> Response:
        """What these changes would make of a field's values on some pages. Nothing is saved."""
        found = tried(self.target, desk_of(request), **self.read(TrySerializer))
        return Response(TriedSerializer(found).data)


def tried(
    page_set: PageSet, desk: Desk, field: str, **changes: Mapping[str, Any]
) -> dict[str, Any]:
    draft, stored = drafts.draft_of(page_set), projects.field_named(page_set.project, field)
    vars(stored).update(changes.get("field_change", {}), name=field)
    vars(draft.page_set).update(changes.get("settings", {}))
    own = projects.site_settings(page_set.pk).get(stored.key, {})
    own.update(changes.get("site_change", {}))
    own = {name: value for name, value in own.items() if value is not None}
    read = [desk.page(page) for page in pages.load(_chosen(page_set, field))]
    counts = try_field(
        drafts.served(draft, desk), projects.on_site(stored, draft.page_set, own), read
    )
    ranked = sorted(counts, key=lambda each: (not each.problem, -counts[each]))
    return {
        "pages": len(read),
        "total": counts.total(),
        "failed": sum(count for each, count in counts.items() if each.problem),
        "values": [{**each._asdict(), "count": counts[each]} for each in ranked[:VALUES_SHOWN]],
    }


def _chosen(page_set: PageSet, field: str) -> list[int]:
    """Pages from all over, after some on which the field fails: rare values are there."""
    counts = Tally.objects.filter(page_set=page_set).values_list("counts", flat=True).first() or {}
    flagged = counts.get("by_field", {}).get(field, {}).get("flagged_pages", [])
    sizes = dict(page_set.pages.order_by("pk").values_list("pk", "size"))
    wanted = [*evenly(flagged, PAGES_TRIED // 2), *evenly(list(sizes), PAGES_TRIED)]
    chosen, room = [], MOST_BYTES
    for pk in dict.fromkeys(wanted):
        if pk in sizes and room > 0:
            chosen.append(pk)
            room -= sizes[pk]
    return chosen
