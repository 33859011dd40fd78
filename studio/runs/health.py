"""How each page set stands, by its latest runs."""

from collections.abc import Sequence

from django.db.models import Prefetch, QuerySet

from studio.jobs.models import JobState
from studio.pagesets.models import PageSet
from studio.projects.models import Project
from studio.runs import running, versions
from studio.runs.models import Run, Version

RUNS_SHOWN = 12


def page_sets(project: Project) -> QuerySet[PageSet]:
    current = Version.objects.defer(*versions.long_columns())[:1]
    runs = running.described().exclude(job__state=JobState.CANCELLED)[:RUNS_SHOWN]
    return project.page_sets.prefetch_related(
        Prefetch("versions", current, to_attr="current"), Prefetch("runs", runs, to_attr="latest")
    )


def _state(runs: Sequence[Run]) -> str:
    """A run under way says nothing yet, and a failure does not hide the drift before it."""
    ended = [run for run in runs if run.state in (JobState.SUCCEEDED, JobState.FAILED)]
    last = next((run for run in ended if run.finished_at), None)
    if last and last.drift:
        return "drifted"
    if not ended:
        return "not_run"
    if ended[0] is not last:
        return "failed"
    if last.partial or last.rejected:
        return "attention"
    return "healthy" if last.measures and last.measures["conclusive"] else "unjudged"


def describe(page_set: PageSet) -> dict[str, object]:
    """Takes one of `page_sets`."""
    current, runs = vars(page_set)["current"], vars(page_set)["latest"]
    return {
        "page_set": page_set.pk,
        "name": page_set.name,
        "state": _state(runs) if current else "unpublished",
        "version": current[0].number if current else None,
        "scores": current[0].scores if current else None,
        "runs": runs,
    }
