"""Alerts by mail, through the operator's server."""

import json
import logging

from django.conf import settings
from django.core.mail import EmailMessage

from studio.schedules.errors import UndeliveredError
from studio.schedules.models import Delivery

logger = logging.getLogger(__name__)

NOT_SET_UP = "This studio sends no mail. Whoever runs it can set STUDIO_MAIL_URL."


def is_set_up() -> bool:
    return bool(settings.MAIL_URL)


def send(delivery: Delivery) -> str:
    if not is_set_up():
        raise UndeliveredError(NOT_SET_UP)
    alert, recipients = json.loads(delivery.body), delivery.destination.recipients
    message = EmailMessage(
        " ".join(alert["title"].split()),
        alert["text"],
        to=recipients,
        headers={
            "Auto-Submitted": "auto-generated",
            # The same at each try, so that a mail program shows one that came twice as one.
            "Message-ID": f"<{delivery.uuid}@trinity-studio.invalid>",
        },
    )
    try:
        message.send()
    except (OSError, ValueError) as error:  # The errors of smtplib are among the first.
        logger.warning("A mail was not sent: %s", error)
        raise UndeliveredError(
            "The mail server did not take it. The studio's log says why."
        ) from None
    return f"Mailed to {', '.join(recipients)}."
