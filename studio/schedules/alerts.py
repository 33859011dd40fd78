"""Telling the team. Trouble is told when it begins, and not again until it has been over."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from django.conf import settings

from studio.changes.table import Change
from studio.pagesets.models import PageSet
from studio.projects.models import Project
from studio.projects.services import field_names
from studio.runs.checks import Check
from studio.runs.models import Run
from studio.schedules import outbox
from studio.schedules.models import ALERTS, Destination, Event, Trouble

LINES_SHOWN = 20
LONGEST_VALUE = 80


def listeners(project_id: int, *events: str) -> list[Destination]:
    alerts = Destination.objects.filter(project=project_id, kind__in=ALERTS, is_paused=False)
    return [each for each in alerts.select_related("project") if set(each.events) & set(events)]


def end(project_id: int, subject: str) -> None:
    Trouble.objects.filter(project=project_id, subject=subject).delete()


def _begin(project: Project, subject: str, event: Event) -> list[Destination]:
    """Those to tell. Trouble that nobody listened for is told at the next chance, if it lasts."""
    hearing = listeners(project.pk, event)
    is_new = hearing and Trouble.objects.get_or_create(project=project, subject=subject)[1]
    return hearing if is_new else []


def _link(alert: Destination, path: str) -> str:
    return f"{settings.PUBLIC_URL or alert.studio_url}/projects/{alert.project_id}/{path}"


def _tell(alert: Destination, kind: str, title: str, lines: Sequence[str], link: str) -> None:
    title = f"{alert.project.name}: {title}"
    text = "\n".join([title, "", *lines])
    outbox.add(alert, title, outbox.message(alert.project, kind, title=title, text=text, link=link))


def _tell_and_link(
    alert: Destination, kind: str, title: str, lines: Sequence[str], path: str
) -> None:
    _tell(alert, kind, title, [*lines, "", _link(alert, path)], _link(alert, path))


def tell_of_drift(site: PageSet, drifted: Sequence[Run]) -> None:
    """One alert for a site, although a redesign changes both its lists and its detail pages."""
    for alert in _begin(site.project, f"drift {site.pk}", Event.DRIFT):
        links = [_link(alert, f"sets/{run.page_set_id}/repair/?run={run.pk}") for run in drifted]
        lines = ["Its records stay as they were until someone sees to it. No reminder follows."]
        for run, link in zip(drifted, links, strict=True):
            lines += ["", f"{run}:", *Check.of(run).warnings[:LINES_SHOWN], f"Repair it: {link}"]
        _tell(alert, Event.DRIFT, f"{site} has drifted", lines, links[0])


def tell_of_failure(
    page_set: PageSet, subject: str, title: str, lines: Sequence[str], path: str
) -> None:
    for alert in _begin(page_set.project, f"{subject} {page_set.pk}", Event.FAILURE):
        _tell_and_link(alert, Event.FAILURE, title, lines, path)


def tell_of_sending(destination: Destination, reason: str) -> None:
    lines = [reason, "Its deliveries are kept, and are sent in order once it works again."]
    for alert in _begin(destination.project, f"sending {destination.pk}", Event.FAILURE):
        _tell_and_link(alert, Event.FAILURE, f"{destination} is failing", lines, "delivery/")


def send_test(alert: Destination) -> None:
    _tell_and_link(alert, "test", "a test", ["Alerts will come like this."], "delivery/")


def sift(alert: Destination, site: PageSet, changes: Iterable[Change]) -> Callable[[], None]:
    """Finds the changes that were asked for, which is slow. Gives the call that tells of them."""
    names = field_names(alert.project)
    fields = {names[key] for key in alert.field_keys if key in names}
    counts, lines = Counter[str](), list[str]()
    for change in changes:
        watched = [name for name in change.fields if name in fields or not alert.field_keys]
        if change.kind in alert.events and (watched or change.kind != Event.CHANGED):
            counts[change.kind] += 1
            if counts.total() <= LINES_SHOWN:
                lines += _lines(change, watched)
    if counts.total() > LINES_SHOWN:
        lines.append(f"And {counts.total() - LINES_SHOWN:,} more.")
    title, path = f"{outbox.counted(counts)} in {site}", f"table/?view=changes&set={site.pk}"
    return lambda: _tell_and_link(alert, "changes", title, lines, path) if counts else None


def _lines(change: Change, fields: Sequence[str]) -> Iterator[str]:
    key = _short([change.key])
    if not (change.old and change.new):
        yield f"{key}: {change.kind}"
        return
    for name in fields:
        old, new = (_short(row.record.get(name, [])) for row in (change.old, change.new))
        yield f"{key}: {name} {old} → {new}"


def _short(texts: Sequence[str]) -> str:
    """On one line. A chat would take <!channel> in a page's text for its own markup."""
    text = " ".join("; ".join(texts).split()).replace("<", "‹").replace(">", "›") or "(empty)"
    return text if len(text) <= LONGEST_VALUE else f"{text[:LONGEST_VALUE]}…"
