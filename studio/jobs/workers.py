"""Which workers are alive."""

from django.conf import settings
from django.db.models import Expression, QuerySet, Sum
from django.db.models.functions import Now

from studio.jobs.models import Worker

BEATS_A_SILENCE = 10


def beat_seconds() -> float:
    return settings.WORKER_SILENCE.total_seconds() / BEATS_A_SILENCE


def silent_since() -> Expression:
    """Whatever was last seen before this time is lost."""
    return Now() - settings.WORKER_SILENCE


def check_in(name: str, slots: int) -> None:
    if not Worker.objects.filter(name=name).update(seen_at=Now()):
        Worker.objects.create(name=name, slots=slots, seen_at=Now())


def check_out(name: str) -> None:
    Worker.objects.filter(name=name).delete()


def living() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gte=silent_since())


def slots() -> int:
    return living().aggregate(slots=Sum("slots"))["slots"] or 0
