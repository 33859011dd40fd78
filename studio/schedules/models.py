from uuid import uuid4

from django.conf import settings
from django.db import models

from studio.changes.models import Comparison
from studio.jobs.models import Job
from studio.pagesets.models import PageSet
from studio.projects.models import NAME_LENGTH, Project
from studio.runs.models import Run
from studio.schedules.timing import Timing
from studio.sources.models import Fetch


class JobKind(models.TextChoices):
    DELIVER = "deliver", "Delivering"
    SEND = "send", "Sending"


class Schedule(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="schedules")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    when = models.CharField(max_length=200, help_text="Plain words, or a cron line.")
    time_zone = models.CharField(max_length=64, default="UTC", help_text="Like Europe/Berlin.")
    cron = models.TextField(help_text="What `when` was read as: a line, or several.")
    is_for_all = models.BooleanField(default=True, help_text="Also for sites that come later.")
    page_sets = models.ManyToManyField(PageSet, related_name="schedules")
    next_at = models.DateTimeField(null=True, db_index=True, help_text="Null while it is paused.")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.when

    @property
    def timing(self) -> Timing:
        return Timing(self.cron, self.time_zone)


class UpdateState(models.TextChoices):
    WAITING = "waiting"
    FETCHING = "fetching"
    RUNNING = "running"
    COMPARING = "comparing"
    DELIVERING = "delivering"
    DELIVERED = "delivered"
    HELD = "held"
    SKIPPED = "skipped"
    FAILED = "failed"
    CANCELLED = "cancelled"


AT_WORK = [UpdateState.FETCHING, UpdateState.RUNNING, UpdateState.COMPARING, UpdateState.DELIVERING]
UNDER_WAY = [UpdateState.WAITING, *AT_WORK]


class Update(models.Model):
    """One site's way from fetching to delivering. Each step is a job, and this row says which."""

    page_set = models.ForeignKey(PageSet, models.CASCADE, related_name="updates")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    cause = models.TextField(help_text="What started it, ready to show.")
    state = models.CharField(max_length=20, choices=UpdateState, default=UpdateState.WAITING)
    message = models.TextField(blank=True, help_text="How it ended.")
    warnings = models.JSONField(default=list)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    fetches = models.ManyToManyField(Fetch, related_name="updates")
    runs = models.ManyToManyField(Run, related_name="updates")
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["state"])]
        constraints = [
            models.UniqueConstraint(
                fields=["page_set"], condition=models.Q(state__in=states), name=name
            )
            for name, states in (
                ("one_update_at_work", AT_WORK),
                ("one_update_waiting", [UpdateState.WAITING]),
            )
        ]

    def __str__(self) -> str:
        return f"An update of {self.page_set}"

    @property
    def project_id(self) -> int:
        return self.page_set.project_id


class Cursor(models.Model):
    """How far a site's changes have been delivered."""

    page_set = models.OneToOneField(PageSet, models.CASCADE, related_name="cursor")
    site = models.TextField(help_text="The set's name at first. Receivers key their rows by it.")
    comparison = models.ForeignKey(Comparison, models.SET_NULL, null=True, related_name="+")
    columns = models.JSONField(default=list, help_text="The fields' names, as they were.")
    doubts = models.JSONField(default=dict, help_text="The fields that were doubted, by key.")
    delivered_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.site


class Kind(models.TextChoices):
    WEBHOOK = "webhook", "webhook"
    DATABASE = "database", "database table"
    ADDRESS = "address", "stable address"
    MAIL_ALERT = "mail_alert", "mail alert"
    WEBHOOK_ALERT = "webhook_alert", "webhook alert"


ALERTS = [Kind.MAIL_ALERT, Kind.WEBHOOK_ALERT]
WEBHOOKS = [Kind.WEBHOOK, Kind.WEBHOOK_ALERT]


class Event(models.TextChoices):
    """What an alert can tell of."""

    DRIFT = "drift"
    FAILURE = "failure"
    NEW = "new"
    CHANGED = "changed"
    GONE = "gone"


class Destination(models.Model):
    """Where a project's records, or its alerts, go. Each kind uses a few of the columns."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="destinations")
    kind = models.CharField(max_length=20, choices=Kind)
    name = models.CharField(max_length=NAME_LENGTH)
    is_paused = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    studio_url = models.TextField(blank=True, help_text="For links, if STUDIO_URL is not set.")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    url = models.TextField(blank=True, help_text="A webhook's. It is as secret as `secret`.")
    secret = models.TextField(blank=True, help_text="A signing secret, or the hash of a token.")
    database = models.CharField(max_length=100, blank=True, default="")
    table = models.CharField(max_length=63, blank=True, default="")
    columns = models.JSONField(default=list, help_text="Those that it has ever filled.")
    recipients = models.JSONField(default=list)
    events = models.JSONField(default=list)
    field_keys = models.JSONField(default=list, help_text="For `changed`. With none, any field.")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"the {self.get_kind_display()} {self.name}"


class Delivery(models.Model):
    """Something to send, and afterwards its entry in the log."""

    destination = models.ForeignKey(Destination, models.CASCADE, related_name="deliveries")
    uuid = models.UUIDField(default=uuid4)
    summary = models.TextField()
    cursor = models.ForeignKey(
        Cursor, models.CASCADE, null=True, related_name="+", help_text="Its site. Null is all."
    )
    created_at = models.DateTimeField(auto_now_add=True)
    due_at = models.DateTimeField(null=True, db_index=True, help_text="When it is next tried.")
    sent_at = models.DateTimeField(null=True)
    failures = models.PositiveIntegerField(default=0)
    tries = models.JSONField(default=list, help_text="The latest, each with its time and outcome.")
    body = models.TextField(blank=True, help_text="Empty for whole tables, and once it is sent.")

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["destination", "sent_at"])]

    def __str__(self) -> str:
        return self.summary

    @property
    def state(self) -> str:
        if self.sent_at:
            return "sent"
        if not self.failures:
            return "waiting"
        return "retrying" if self.due_at else "failed"


class Trouble(models.Model):
    """Something wrong that the team has been told of. It is deleted when it is over."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    subject = models.CharField(max_length=100)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "subject"], name="told_once")]

    def __str__(self) -> str:
        return self.subject


class Lifetimes(models.Model):
    project = models.OneToOneField(Project, models.CASCADE, related_name="lifetimes")
    capture_days = models.PositiveIntegerField(null=True, help_text="Null keeps them for ever.")
    run_days = models.PositiveIntegerField(null=True, help_text="Null keeps them for ever.")

    def __str__(self) -> str:
        return f"The lifetimes of {self.project}"
