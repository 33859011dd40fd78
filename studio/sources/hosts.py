"""Taking turns at a host. The database's clock is the only one that all workers share."""

from datetime import timedelta

from django.db.models import F
from django.db.models.functions import Now

from studio.sources.models import Host

# If another worker was quicker, the turn is asked for again after this long.
_MOMENT = 0.01


def take_turn(name: str, delay: float) -> float:
    """Claim the host for `delay` seconds and give 0, or give the seconds until it is free."""
    row = Host.objects.filter(name=name)
    left = row.annotate(left=F("free_at") - Now()).values_list("left", flat=True).first()
    if left is not None and left.total_seconds() > 0:
        return float(left.total_seconds())
    if not delay:
        return 0
    _add(name)
    is_mine = row.filter(free_at__lte=Now()).update(free_at=Now() + timedelta(seconds=delay))
    return 0 if is_mine else _MOMENT


def pause(name: str, seconds: float) -> None:
    _add(name)
    until = Now() + timedelta(seconds=seconds)
    Host.objects.filter(name=name, free_at__lt=until).update(free_at=until)


def forget_free_ones() -> None:
    Host.objects.filter(free_at__lt=Now()).delete()


def _add(name: str) -> None:
    Host.objects.bulk_create([Host(name, Now() - timedelta(seconds=1))], ignore_conflicts=True)
