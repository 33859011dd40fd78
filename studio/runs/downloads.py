"""Stored results as tables: of one run, or of a whole project under its one list of fields."""

import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import IO, Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from studio.api.errors import ConflictError
from studio.formats.tables import PageResult, TableOptions, stream_table
from studio.pagesets.models import Page
from studio.pagesets.reports import count_pages
from studio.projects.models import Project
from studio.projects.services import field_names
from studio.runs import results, versions
from studio.runs.checks import NOT_JUDGED, Check
from studio.runs.models import Result, Run

# A page's results may be megabytes, so few are held at a time.
RESULTS_A_QUERY = 200


def _in_order(rows: QuerySet[Result]) -> Iterator[Result]:
    """One run's rows. No cursor stays open while a slow client reads."""
    after = -1
    while some := list(rows.defer("words").filter(position__gt=after)[:RESULTS_A_QUERY]):
        yield from some
        after = some[-1].position


def _whole(chunks: Iterable[bytes], runs: Sequence[Run]) -> IO[bytes]:
    """The table in a temporary file, written before any of it is sent.

    Once an answer has begun, it is too late to say that a run was deleted under it.
    """
    with ExitStack() as on_failure:
        file = on_failure.enter_context(tempfile.TemporaryFile())
        file.writelines(chunks)
        if Result.objects.filter(run__in=runs).count() != sum(run.page_count for run in runs):
            raise ConflictError("A run was deleted while its table was being written.")
        on_failure.pop_all()
    return file


def run_table(run: Run, format: str, options: TableOptions) -> IO[bytes]:
    if not run.finished_at:
        raise ConflictError(
            f"Run {run.number} has not been through all its pages, so its table would be "
            "incomplete.",
            "unfinished",
        )
    version = run.version
    pages = (results.from_row(row, version.number) for row in _in_order(run.results.all()))
    options = options.splitting(versions.to_engine(version).fields)
    return _whole(stream_table(format, version.columns, pages, options), [run])


def _not_run_again(rows: QuerySet[Result]) -> QuerySet[Result]:
    later = Result.objects.filter(
        page=OuterRef("page"), run__gt=OuterRef("run"), run__finished_at__isnull=False
    )
    return rows.filter(~Exists(later), page__isnull=False, page__ended_at=None)


def project_runs(project: Project, *, latest_only: bool) -> list[Run]:
    """The runs that have a part in the project's table."""
    runs = Run.objects.filter(page_set__project=project, finished_at__isnull=False)
    if latest_only:
        later = runs.filter(page_set=OuterRef("page_set"), number__gt=OuterRef("number"))
        runs = runs.filter(~Exists(later))
    else:
        runs = runs.filter(Exists(_not_run_again(Result.objects.filter(run=OuterRef("pk")))))
    runs = runs.select_related("version", "page_set").defer(*versions.long_columns("version__"))
    return list(runs.order_by("page_set_id", "number"))


def _warnings(runs: Sequence[Run]) -> Iterator[str]:
    """Runs that could not be judged share one, which would else bury the others."""
    unjudged = [run for run in runs if not run.drift and not Check.of(run).is_judged]
    for run in runs:
        found, name = Check.of(run).warnings, f"Run {run.number} of {run.page_set.name}"
        found = [each for each in found if len(unjudged) == 1 or not each.startswith(NOT_JUDGED)]
        if run.drift:
            yield f"{name} has drifted. {found[0]}"
        elif found:
            yield f"{name}: {' '.join(found)}"
    if len(unjudged) > 1:
        yield f"{NOT_JUDGED} in {len(unjudged):,} runs: they have too few pages, or no baseline."


def warnings(project: Project, runs: Sequence[Run], *, latest_only: bool) -> list[str]:
    """Why the table of these runs may be wrong, or lack something."""
    covering = "its latest run has not" if latest_only else "no run has"
    covered = Result.objects.filter(page=OuterRef("pk"), run__in=runs)
    missing = Page.objects.filter(~Exists(covered), page_set__project=project, ended_at=None)
    left_out = (
        missing.order_by("page_set").values_list("page_set", "page_set__name").annotate(Count("pk"))
    )
    return [
        *_warnings(runs),
        *(
            f"It leaves out {count_pages(count)} of {name} that {covering} covered."
            for _, name, count in left_out
        ),
    ]


def project_table(
    project: Project, runs: Sequence[Run], format: str, options: TableOptions
) -> IO[bytes]:
    """Each page's newest capture, as the last of `runs` to cover it read it, in today's names."""
    names = field_names(project)
    run_ids = [run.pk for run in runs]
    is_newest = Q(page__ended_at=None) | Q(page__ended_at__gt=timezone.now())

    def pages() -> Iterator[PageResult]:
        for run in runs:
            today = versions.todays_names(run.version, names)
            # A run that ends during the download must not take pages out of it.
            later = Result.objects.filter(
                page=OuterRef("page"), run__in=[pk for pk in run_ids if pk > run.pk]
            )
            for row in _in_order(run.results.filter(~Exists(later), is_newest, page__isnull=False)):
                result = results.from_row(row, run.version.number)
                yield replace(
                    result,
                    records=_renamed(result.records, today),
                    typed=_renamed(result.typed, today),
                    doubts=[
                        {**doubt, "field": today[doubt["field"]]}
                        for doubt in result.doubts
                        if doubt["field"] in today
                    ],
                    page_set=run.page_set.name,
                )

    options = replace(options, page_set=True).splitting(f.to_engine() for f in project.fields.all())
    return _whole(stream_table(format, list(names.values()), pages(), options), runs)


def _renamed(records: list[dict[str, Any]], names: Mapping[str, str]) -> list[dict[str, Any]]:
    return [{names[old]: cell for old, cell in each.items() if old in names} for each in records]
