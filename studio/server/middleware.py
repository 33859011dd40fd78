from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase

# Scripts and styles come from the studio's own files alone: nothing inline, nothing remote.
WORKSPACE_CSP = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "font-src 'self'; connect-src 'self'; frame-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'"
)

Handler = Callable[[HttpRequest], HttpResponseBase]


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", WORKSPACE_CSP)
        return response

    return middleware
