from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views import defaults
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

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
    if request.path.startswith("/api/"):
        detail = "The API has no such address. /api/v1/schema/ lists them."
        return JsonResponse({"detail": detail, "code": "not_found", "inputs": {}}, status=404)
    return defaults.page_not_found(request, exception)
