"""A change that is sent twice is made once.

When the network fails, a client cannot tell whether its request or only the answer was lost. So it
gives each change an `Idempotency-Key` and sends it again, and gets the answer to the first.

The first request claims a row, and leaves its answer there for any web process to find. Some
answers hold secrets, such as a new token. So each is encrypted with a key that only the same
request gives again: neither the `Idempotency-Key` nor the sender's token is stored.
"""

import hashlib
import secrets
import time
from contextlib import suppress
from datetime import timedelta

import msgspec
from django.conf import settings
from django.db import Error, IntegrityError, transaction
from django.db.models.functions import Now
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.crypto import salted_hmac
from rest_framework.permissions import SAFE_METHODS
from rest_framework.status import is_success

from studio.accounts.models import SentChange
from studio.api import faults
from studio.jobs import workers
from studio.server.middleware import Handler

ANSWERS_KEPT = timedelta(days=1)
# How often a repeat looks whether the first request has ended.
POLL_SECONDS = 0.1
_NONCE_BYTES = 16


class _Answer(msgspec.Struct):
    status: int
    headers: dict[str, str]
    cookies: list[str]
    content: bytes


def answer_repeats(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        if (key := _key(request)) is None:
            return get_response(request)
        try:
            change = _claimed_or_answered(hashlib.sha256(key).hexdigest())
        except Error as error:
            if faults.explain(error).code != faults.NO_STORAGE:
                raise
            return get_response(request)  # It may be the deletion that makes room.
        if change.answer is not None:
            return _opened(bytes(change.answer), key)
        row = SentChange.objects.filter(pk=change.pk)
        with workers.heartbeats(row, change):
            response = get_response(request)
        with suppress(Error):  # The change is made, so its sender must have the answer.
            if is_success(response.status_code) and isinstance(response, HttpResponse):
                row.update(answer=_sealed(response, key), seen_at=Now())
            else:
                row.delete()
        return response

    return middleware


def forget_answers() -> None:
    SentChange.objects.filter(seen_at__lt=Now() - ANSWERS_KEPT).delete()


def _key(request: HttpRequest) -> bytes | None:
    """The same for a change and its repeats. None for any other request."""
    given = request.headers.get("Idempotency-Key")
    sender = request.COOKIES.get(settings.SESSION_COOKIE_NAME), request.headers.get("Authorization")
    is_change = request.method not in SAFE_METHODS and request.path.startswith("/api/")
    if not (given and is_change and any(sender)):
        return None
    identity = ascii((given, request.method, request.path, sender))
    return salted_hmac(__name__, identity, algorithm="sha256").digest()


def _claimed_or_answered(digest: str) -> SentChange:
    """Waits while the first request is at work. One that has fallen silent is taken over."""
    rows = SentChange.objects.filter(digest=digest)
    while True:
        with suppress(IntegrityError), transaction.atomic():
            return SentChange.objects.create(digest=digest, seen_at=Now())
        while rows.filter(answer=None, seen_at__gte=workers.silent_since()).exists():
            time.sleep(POLL_SECONDS)
        if answered := rows.exclude(answer=None).first():
            return answered
        rows.filter(answer=None, seen_at__lt=workers.silent_since()).delete()


def _sealed(response: HttpResponse, key: bytes) -> bytes:
    cookies = [cookie.OutputString() for cookie in response.cookies.values()]
    answer = _Answer(response.status_code, dict(response.headers), cookies, response.content)
    nonce = secrets.token_bytes(_NONCE_BYTES)
    return nonce + _masked(msgspec.msgpack.encode(answer), key + nonce)


def _opened(sealed: bytes, key: bytes) -> HttpResponse:
    nonce, masked = sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:]
    answer = msgspec.msgpack.decode(_masked(masked, key + nonce), type=_Answer)
    response = HttpResponse(answer.content, status=answer.status, headers=answer.headers)
    for cookie in answer.cookies:
        response.cookies.load(cookie)
    return response


def _masked(data: bytes, seed: bytes) -> bytes:
    """SHAKE-256 as a stream cipher. Masking twice with one seed gives the data again."""
    stream = hashlib.shake_256(seed).digest(len(data))
    return (int.from_bytes(data) ^ int.from_bytes(stream)).to_bytes(len(data))
