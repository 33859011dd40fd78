"""A change that is sent twice is made once.

When the network fails, a client cannot tell whether its request or only the answer was lost. So it
gives each change an `Idempotency-Key` and sends it again, and gets the answer to the first.

The answers are kept in this process alone, since some hold secrets that the database must not.
"""

import copy
import threading
from dataclasses import dataclass, field
from functools import lru_cache

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from rest_framework.permissions import SAFE_METHODS
from rest_framework.status import is_success

from studio.server.middleware import Handler

ANSWERS_KEPT = 1000


@dataclass
class _Change:
    lock: threading.Lock = field(default_factory=threading.Lock)
    answer: HttpResponse | None = None


def answer_repeats(get_response: Handler) -> Handler:
    finding = threading.Lock()

    @lru_cache(ANSWERS_KEPT)
    def change_of(*identity: str | None) -> _Change:
        return _Change()

    def middleware(request: HttpRequest) -> HttpResponseBase:
        key = request.headers.get("Idempotency-Key")
        if not key or request.method in SAFE_METHODS:
            return get_response(request)
        session = request.COOKIES.get(settings.SESSION_COOKIE_NAME)
        sender = session, request.headers.get("Authorization")
        with finding:
            change = change_of(key, request.method, request.path, *sender)
        with change.lock:  # The first request may still be at work.
            if change.answer:
                return _copied(change.answer)
            response = get_response(request)
            if is_success(response.status_code) and isinstance(response, HttpResponse):
                change.answer = _copied(response)
            return response

    return middleware


def _copied(response: HttpResponse) -> HttpResponse:
    twin = HttpResponse(response.content, status=response.status_code, headers=response.headers)
    twin.cookies = copy.deepcopy(response.cookies)
    return twin
