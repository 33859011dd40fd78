"""The job that proposes a repair of the current version, from the pages of one run."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from django.contrib.auth.models import User
from django.db.models import Q

from studio.api.errors import ConflictError
from studio.engine import Page, Status, StudioError
from studio.engine.extract import Profile
from studio.engine.features import evenly
from studio.engine.repair import repair
from studio.jobs import services as jobs
from studio.jobs.models import Job
from studio.jobs.running import Attempt
from studio.pagesets import services as pages
from studio.pagesets.models import PageSet
from studio.repair.models import JobKind, Proposal
from studio.runs import versions
from studio.runs.checks import Check
from studio.runs.models import Run, Version
from studio.runs.results import LACKING

# All of these are held in memory, parsed.
OLD_PAGES, NEW_PAGES = 20, 60


def start(page_set: PageSet, author: User, run: int | None = None) -> Job:
    """With no run, the latest that has ended."""
    version = versions.numbered(page_set, None)
    ended = page_set.runs.exclude(finished_at=None)
    chosen = (ended if run is None else ended.filter(pk=run)).first()
    if chosen is None and run is None:
        raise ConflictError("Repair learns from a run's pages. Run the new pages first.", "not_run")
    if chosen is None:
        raise StudioError(f"This page set has no finished run with the id {run}.")
    parameters = {"run": chosen.pk, "version": version.pk}
    return jobs.start(JobKind.REPAIR, page_set.project_id, page_set.pk, author, parameters)


def run_repair(attempt: Attempt) -> None:
    run = Run.objects.filter(pk=attempt.job.parameters["run"]).first()
    if run is None:
        raise StudioError("The run was deleted.")
    version = versions.of(run.page_set).get(pk=attempt.job.parameters["version"])
    extractor = versions.to_engine(version)
    proposal = repair(extractor, *old_and_new(version, _suspect_pages(run)), attempt.report)
    row = Proposal(
        page_set=run.page_set,
        version=version,
        author=attempt.job.author,
        before=_counts(extractor.profile(proposal.changed)),
        after=_counts(proposal.extractor.profile(proposal.changed)),
        confused=proposal.confused,
        placements=[asdict(placement) for placement in proposal.placements],
        changed=[page.sha256 for page in proposal.changed],
        file=proposal.with_older.dumps(),
    )
    with attempt.succeeding("A repair waits for approval"):
        row.run = Run.objects.filter(pk=run.pk).first()
        Proposal.objects.filter(page_set=run.page_set).delete()
        row.save()


def _suspect_pages(run: Run) -> list[int]:
    """A site in transition may show its new design on few pages, which a sample would miss."""
    named = {name for finding in run.drift or () for name in finding["pages"]}
    results = run.results.exclude(page=None)
    unusual = ~Q(status=Status.MATCHED) | Q(name__in=named)
    for name in Check.of(run).gaps:
        unusual |= Q(gaps__contains=LACKING.format(run.version.columns.index(name)))
    suspect = results.filter(unusual)
    found = list((suspect if suspect.exists() else results).values_list("page", flat=True))
    if not found:
        raise StudioError(f"The pages of run {run.number} have been deleted.")
    return found


def old_and_new(version: Version, suspect: Sequence[int]) -> tuple[Iterator[Page], Iterator[Page]]:
    return _load(_old_pages(version, suspect), OLD_PAGES), _load(suspect, NEW_PAGES)


def _old_pages(version: Version, suspect: Sequence[int]) -> list[int]:
    """Those that the version was made from. If they are gone, the set's other pages.

    It may have been learnt from changed pages too, so those that its baseline has are preferred.
    """
    all_pages = version.page_set.captures.all()
    seen = all_pages.filter(blob__in=version.pages_seen)
    return (
        pages.ids(seen.filter(blob__in=version.baseline_pages))
        or pages.ids(seen)
        or sorted(set(pages.ids(all_pages)).difference(suspect))
    )


def _load(page_ids: Sequence[int], most: int) -> Iterator[Page]:
    return (page.to_engine() for page in pages.load(evenly(page_ids, most)))


def _counts(profile: Profile) -> dict[str, int]:
    totals = profile.snapshot()
    return {name: getattr(totals, name) for name in ("pages", "records", *map(str, Status))}
