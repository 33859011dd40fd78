"""The stable address: a project's newest table, for whoever has its token.

The token is in the query or a header, never in the path, which is what an error's log entry names.
"""

import tempfile
from hmac import compare_digest

from django.http import FileResponse, HttpRequest, HttpResponseBase, JsonResponse
from django.utils.text import slugify
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe
from rest_framework import serializers

from studio.accounts.secrets import digest
from studio.api.errors import error_body
from studio.changes import downloads, intake
from studio.engine import StudioError
from studio.formats.tables import DELIMITER_NAMES, FORMATS, TableOptions
from studio.pagesets.models import PageSet
from studio.runs.serializers import TableOptionsSerializer
from studio.schedules import updates
from studio.schedules.models import Cursor, Destination, Kind, UpdateState

STALE_HEADER = "Studio-Stale-Sites"
SITES_IN_THE_HEADER = 100  # Proxies refuse long headers.


class QuerySerializer(TableOptionsSerializer):
    site = serializers.IntegerField(required=False)
    doubts = serializers.BooleanField(default=True)


def path(destination: Destination, token: str) -> str:
    return f"/tables/{destination.pk}.csv?token={token}"


@csrf_exempt  # So that a POST is told that the address only reads.
@require_safe
@never_cache
def table(request: HttpRequest, id: int, kind: str) -> HttpResponseBase:
    token = request.GET.get("token") or request.headers.get("Authorization", "").split(" ")[-1]
    address = Destination.objects.filter(pk=id, kind=Kind.ADDRESS, is_paused=False).first()
    if not (address and compare_digest(address.secret, digest(token))):
        detail = "No table is at this address with this token. It may be replaced, or paused."
        return JsonResponse(error_body(detail, "not_found"), status=404)
    try:
        return _answer(address, kind, request.GET.dict())
    except StudioError as error:
        return JsonResponse(error_body(str(error), "invalid"), status=400)


def _answer(address: Destination, kind: str, given: dict[str, str]) -> HttpResponseBase:
    query = QuerySerializer(data=given)
    if not query.is_valid():
        raise StudioError(" ".join(f"{name}: {each[0]}" for name, each in query.errors.items()))
    project, chosen = address.project, dict(query.validated_data)
    sites = updates.sites(project, [chosen.pop("site")] if "site" in chosen else None)
    if any(map(_is_being_remade, sites)):
        detail = "The table is being made anew, since its key has changed. Ask again shortly."
        return JsonResponse(
            error_body(detail, "waiting"), status=503, headers={"Retry-After": "10"}
        )
    options = TableOptions(delimiter=DELIMITER_NAMES[chosen.pop("delimiter")], **chosen)
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    file.writelines(downloads.table(sites, kind, options))
    file.seek(0)
    name = f"{slugify(project.name, allow_unicode=True) or 'table'}.{kind}"
    response = FileResponse(file, content_type=FORMATS[kind], as_attachment=True, filename=name)
    stale = [
        str(site.pk)
        for site in updates.standing(project).filter(pk__in=[each.pk for each in sites])
        if any(
            each.state in (UpdateState.HELD, UpdateState.FAILED) for each in vars(site)["latest"]
        )
    ]
    if stale:
        response[STALE_HEADER] = ", ".join(stale[:SITES_IN_THE_HEADER])
    return response


def _is_being_remade(site: PageSet) -> bool:
    """It then has no rows, and a spreadsheet would take that for the truth."""
    return (
        Cursor.objects.filter(page_set=site).exists()
        and intake.latest(site) is None
        and intake.state_of_table(site) in (intake.State.WAITING, intake.State.FAILED)
    )
