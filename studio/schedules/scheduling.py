"""Schedules, and starting the updates of those that are due."""

from collections.abc import Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from studio.activity.services import record
from studio.changes import joins
from studio.projects.models import Project
from studio.projects.services import lock
from studio.schedules import timing, updates
from studio.schedules.models import Schedule


@transaction.atomic
def create(project: Project, user: User, **values: Any) -> Schedule:
    schedule = Schedule(project=project, next_at=timezone.now())
    _set(schedule, user, **values)
    record(project, user, "created", f"Added the schedule “{schedule}”")
    return schedule


@transaction.atomic
def change(schedule: Schedule, user: User, **values: Any) -> None:
    lock(schedule.project)
    schedule.refresh_from_db()
    _set(schedule, user, **values)
    deed = {True: "Paused", False: "Resumed", None: "Changed"}[values.get("is_paused")]
    record(schedule.project, user, "changed", f"{deed} the schedule “{schedule}”")


def _set(schedule: Schedule, user: User, **values: Any) -> None:
    schedule.author = user
    schedule.when = values.get("when", schedule.when)
    schedule.time_zone = values.get("time_zone", schedule.time_zone)
    schedule.cron = timing.read(schedule.when, schedule.time_zone).cron
    is_paused = values.get("is_paused", schedule.next_at is None)
    schedule.next_at = None if is_paused else schedule.timing.after(timezone.now())
    chosen: Sequence[int] | None = values.get("page_sets")
    if "page_sets" in values:
        schedule.is_for_all = chosen is None
    schedule.save()
    if "page_sets" in values:
        schedule.page_sets.set(updates.sites(schedule.project, chosen) if chosen else [])


@transaction.atomic
def delete(schedule: Schedule, user: User) -> None:
    record(schedule.project, user, "deleted", f"Removed the schedule “{schedule}”")
    schedule.delete()


def start_due() -> None:
    """Any number of processes may do this at once: one of them moves the schedule on.

    The next time is counted from now, so all the times that were missed make one update.
    """
    now = timezone.now()
    for schedule in Schedule.objects.filter(next_at__lte=now).select_related("project", "author"):
        still_due = Schedule.objects.filter(pk=schedule.pk, next_at=schedule.next_at)
        with transaction.atomic():
            lock(schedule.project)
            if still_due.update(next_at=schedule.timing.after(now)):
                sets = schedule.project.page_sets if schedule.is_for_all else schedule.page_sets
                for site in {joins.root_of(each) for each in sets.all()}:
                    updates.ask(site, schedule.author, f"Schedule: {schedule}")
