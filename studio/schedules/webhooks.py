"""Webhooks, signed as Standard Webhooks (standardwebhooks.com) has it."""

import base64
import secrets
from urllib.parse import urlsplit

from django.utils import timezone
from standardwebhooks import Webhook

from studio import net
from studio.schedules.errors import UndeliveredError
from studio.schedules.models import Delivery


def new_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


def host_of(url: str) -> str:
    """All that is ever shown of a webhook's address. The rest is often its password."""
    return urlsplit(url).netloc.rpartition("@")[2]


def send(delivery: Delivery) -> str:
    destination, now = delivery.destination, timezone.now()
    message_id, host = f"msg_{delivery.uuid.hex}", host_of(destination.url)
    headers = {
        "Content-Type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(destination.secret).sign(message_id, now, delivery.body),
    }
    try:
        answer = net.post(destination.url, delivery.body.encode(), headers)
    except net.FetchError as error:
        raise UndeliveredError(str(error).replace(destination.url, host)) from None
    outcome = f"{host} answered {answer.status}."
    if 300 <= answer.status < 400:
        outcome += " Redirects are not followed: give the final address."
    if not 200 <= answer.status < 300:
        raise UndeliveredError(outcome, answer.retry_after)
    return outcome
