"""Adding, changing and removing destinations."""

from collections.abc import Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from studio import net
from studio.accounts.secrets import digest, new_secret
from studio.activity.services import record
from studio.engine import StudioError
from studio.projects.models import Project
from studio.projects.services import field_names, lock
from studio.schedules import alerts, databases, mail, outbox, sending, webhooks
from studio.schedules.models import ALERTS, WEBHOOKS, Destination, Kind

TOKEN_PREFIX = "trinity_table_"
# What a request may set, beside the name and whether it is paused.
SETTINGS: dict[str, Sequence[str]] = {
    Kind.WEBHOOK: ["url"],
    Kind.DATABASE: ["database", "table"],
    Kind.ADDRESS: [],
    Kind.MAIL_ALERT: ["recipients", "events", "field_keys"],
    Kind.WEBHOOK_ALERT: ["url", "events", "field_keys"],
}


@transaction.atomic
def create(
    project: Project, user: User, kind: str, studio_url: str, **values: Any
) -> tuple[Destination, str | None]:
    """The destination, and its secret if it has one, which cannot be had again."""
    lock(project)
    destination = Destination(project=project, kind=kind, studio_url=studio_url)
    _set(destination, values)
    secret = _give_secret(destination)
    record(project, user, "created", f"Added {destination}")
    if kind in (Kind.WEBHOOK, Kind.DATABASE):
        outbox.add_whole_table(destination)
    return destination, secret


@transaction.atomic
def change(
    destination: Destination, user: User, studio_url: str, **values: Any
) -> tuple[Destination, str | None]:
    """One that came in an archive has no secret, and gets one here."""
    lock(destination.project)
    destination.refresh_from_db()
    place = _place(destination)
    destination.studio_url = studio_url
    _set(destination, values)
    secret = None if destination.secret else _give_secret(destination)
    deed = {True: "Paused", False: "Resumed", None: "Changed"}[values.get("is_paused")]
    record(destination.project, user, "changed", f"{deed} {destination}")
    if destination.kind not in ALERTS and _place(destination) != place:
        outbox.add_whole_table(destination)
    retry(destination)
    return destination, secret


def _place(destination: Destination) -> tuple[str, ...]:
    return destination.url, destination.database, destination.table


def _set(destination: Destination, values: dict[str, Any]) -> None:
    own, what = SETTINGS[destination.kind], destination.get_kind_display()
    for name, value in values.items():
        if name not in (*own, "name", "is_paused"):
            raise StudioError(f"A {what} takes no {name}.")
        setattr(destination, name, net.normalise(value) if name == "url" else value)
    for name in own:
        if name != "field_keys" and not getattr(destination, name):
            raise StudioError(f"A {what} needs its {name}.")
    if not destination.is_paused:
        _check(destination)
    if unknown := set(values.get("field_keys", ())) - set(field_names(destination.project)):
        raise StudioError(f"This project has no field with the key {min(unknown)!r}.")
    destination.name = destination.name or _default_name(destination)
    destination.save()


def _check(destination: Destination) -> None:
    if destination.kind == Kind.MAIL_ALERT and not mail.is_set_up():
        raise StudioError(mail.NOT_SET_UP)
    if destination.kind == Kind.DATABASE:
        if destination.database not in databases.allowed():
            raise StudioError(databases.not_allowed(destination.database))
        same = Destination.objects.filter(database=destination.database, table=destination.table)
        if destination.pk:  # A later one that is paused is its copy, from an archive.
            same = same.filter(Q(pk__lt=destination.pk) | Q(is_paused=False))
        if same.exclude(pk=destination.pk).exists():
            raise StudioError("The studio delivers to this table already. Name another.")


def _default_name(destination: Destination) -> str:
    if destination.kind == Kind.DATABASE:
        return destination.table
    return (webhooks.host_of(destination.url) or ", ".join(destination.recipients) or "Table")[:200]


def _give_secret(destination: Destination) -> str | None:
    if destination.kind in WEBHOOKS:
        secret = destination.secret = webhooks.new_secret()
    elif destination.kind == Kind.ADDRESS:
        secret = TOKEN_PREFIX + new_secret()
        destination.secret = digest(secret)
    else:
        return None
    destination.save(update_fields=["secret"])
    return secret


@transaction.atomic
def renew_secret(destination: Destination, user: User) -> str:
    secret = _give_secret(destination)
    if secret is None:
        raise StudioError(f"A {destination.get_kind_display()} has no secret.")
    record(destination.project, user, "changed", f"Replaced the secret of {destination}")
    return secret


def retry(destination: Destination) -> None:
    sending.unsent(destination).update(due_at=timezone.now())


def send_again(destination: Destination) -> None:
    """The whole table, or to an alert a test."""
    if destination.kind == Kind.ADDRESS:
        raise StudioError("Nothing is sent to a stable address: programs fetch it.")
    if destination.is_paused:
        raise StudioError("It is paused. Resume it first.")
    if destination.kind in ALERTS:
        alerts.send_test(destination)
        retry(destination)
        return
    with transaction.atomic():
        # What waits is in the table too, and may be what the receiver keeps refusing.
        sending.unsent(destination).delete()
        outbox.add_whole_table(destination)


@transaction.atomic
def delete(destination: Destination, user: User) -> None:
    record(destination.project, user, "deleted", f"Removed {destination}")
    alerts.end(destination.project_id, f"sending {destination.pk}")
    destination.delete()
