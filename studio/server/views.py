import sys

from django.contrib.auth.decorators import login_required
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views import defaults
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from studio.api.errors import error_body
from studio.api.faults import Fault, explain
from studio.jobs import workers


@require_safe
@login_required
@never_cache
@ensure_csrf_cookie
def workspace(request: HttpRequest) -> HttpResponse:
    """The shell of every screen. The bundle reads the address and asks the API for the rest."""
    return render(request, "workspace.html")


@require_safe
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    """200 even with no worker: a supervisor that restarted this server would cure nothing."""
    count = workers.living().count()
    return JsonResponse({"status": "ok" if count else "no worker", "workers": count})


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = "The API has no such address. /api/v1/schema/ lists them."
    return _for_api(request, Fault(404, "not_found", detail)) or defaults.page_not_found(
        request, exception
    )


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = "The request could not be read."
    if isinstance(exception, DisallowedHost):
        detail = "The studio does not answer to this host name. Add it to STUDIO_ALLOWED_HOSTS."
    return _failed(request, Fault(400, "invalid", detail))


def server_error(request: HttpRequest) -> HttpResponse:
    """Django has logged the error, and calls this while it is still being handled."""
    return _failed(request, explain(sys.exception()))


def _failed(request: HttpRequest, fault: Fault) -> HttpResponse:
    # The page is made without the request, whose user may be in a database that is away.
    return _for_api(request, fault) or HttpResponse(
        render_to_string("failure.html", {"detail": fault.detail}), status=fault.status
    )


def _for_api(request: HttpRequest, fault: Fault) -> HttpResponse | None:
    if not request.path.startswith(("/api/", "/healthz")):
        return None
    return JsonResponse(error_body(fault.detail, fault.code), status=fault.status)
