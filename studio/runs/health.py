"""How each page set stands, by its latest runs."""

from collections.abc import Sequence
from datetime import datetime
from typing import cast

from django.db.models import Max, Prefetch, QuerySet
from django.db.models.functions import Coalesce

from studio.jobs.models import JobState
from studio.pagesets.models import PageSet
from studio.projects.models import Project
from studio.runs import running, versions
from studio.runs.checks import Check, Verdict
from studio.runs.models import Run, Version

RUNS_SHOWN = 12


def page_sets(project: Project, runs_shown: int = RUNS_SHOWN) -> QuerySet[PageSet]:
    current = Version.objects.defer(*versions.long_columns())[:1]
    runs = running.described().exclude(job__state=JobState.CANCELLED)
    runs = runs.annotate(pages_until=Coalesce("batch__created_at", "created_at"))[:runs_shown]
    return (
        project.page_sets.annotate(last_upload=Max("batches__created_at"))
        .order_by("pk")
        .prefetch_related(
            Prefetch("versions", current, to_attr="current"),
            Prefetch("runs", runs, to_attr="latest"),
        )
    )


def _pages_until(run: Run) -> datetime:
    """When the newest pages that it can have read were uploaded."""
    return cast(datetime, vars(run)["pages_until"])


def _telling(runs: Sequence[Run]) -> Run | None:
    """Of the last version that was run, the run of the newest pages.

    Running last month's batch again says nothing of the site as it is now.
    """
    finished = [run for run in runs if run.finished_at]
    same = (run for run in finished if run.version_id == finished[0].version_id)
    return max(same, key=_pages_until, default=None)


def is_behind(page_set: PageSet) -> bool:
    """Takes one of `page_sets`. Whether a version or pages have come since its telling run."""
    current, runs, last_upload = (vars(page_set)[n] for n in ("current", "latest", "last_upload"))
    if (telling := _telling(runs)) is None:
        return True
    has_new_pages = bool(last_upload and last_upload > _pages_until(telling))
    return telling.version_id != current[0].pk or has_new_pages


def _state(page_set: PageSet, runs: Sequence[Run]) -> tuple[str, Run | None]:
    """A run under way says nothing yet, and a failure does not hide the drift before it."""
    ended = [run for run in runs if run.state in (JobState.SUCCEEDED, JobState.FAILED)]
    telling = _telling(ended)
    verdict = Check.of(telling).verdict if telling else None
    if not ended:
        return "not_run", None
    if telling is None or (verdict is not Verdict.DRIFTED and not ended[0].finished_at):
        return "failed", ended[0]
    is_outdated = verdict is Verdict.HEALTHY and is_behind(page_set)
    return "outdated" if is_outdated else str(verdict), telling


def describe(page_set: PageSet) -> dict[str, object]:
    """Takes one of `page_sets`."""
    current, runs = vars(page_set)["current"], vars(page_set)["latest"]
    state, run = _state(page_set, runs) if current else ("unpublished", None)
    return {
        "page_set": page_set.pk,
        "name": page_set.name,
        "state": state,
        "run": run and run.pk,
        "version": current[0].number if current else None,
        "scores": current[0].scores if current else None,
        "runs": runs,
    }
