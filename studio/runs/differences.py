"""A comparison as a job, for a screen to follow. Asking again finds the same job, or its result."""

from hashlib import sha256

from django.contrib.auth.models import User
from django.db import transaction

from studio.annotations.services import true_annotations
from studio.engine import Extractor
from studio.extractors import drafts
from studio.jobs import services as jobs
from studio.jobs.models import Job, JobState
from studio.jobs.running import Attempt, WithdrawnError
from studio.pagesets.models import PageSet
from studio.runs import comparing, versions
from studio.runs.models import Difference, JobKind

# A page set keeps this many, for the people who have one on screen.
DIFFERENCES_KEPT = 10


def sides(page_set: PageSet, old: int, new: int | None = None) -> tuple[Extractor, Extractor]:
    """Versions by their numbers, under today's field names. With no `new`, the draft."""
    before = versions.in_todays_names(versions.numbered(page_set, old))
    if new is None:
        return before, drafts.served_for(page_set)
    return before, versions.in_todays_names(versions.numbered(page_set, new))


def _stamp(page_set: PageSet, old: Extractor, new: Extractor) -> str:
    annotated = true_annotations(page_set).order_by("page")
    truth = list(annotated.values_list("page", "revision", "page__encoding"))
    state = (versions.essence(old), versions.essence(new), truth)
    return sha256(repr(state).encode()).hexdigest()


def current(page_set: PageSet, user: User, old: int, new: int | None = None) -> Difference:
    """One that is out of date, or whose job did not succeed, is started again."""
    stamp = _stamp(page_set, *sides(page_set, old, new))
    usable = page_set.differences.exclude(job__state__in=[JobState.CANCELLED, JobState.FAILED])
    if found := usable.select_related("job").filter(stamp=stamp).first():
        return found
    with transaction.atomic():
        surplus = page_set.differences.values_list("job", flat=True)[DIFFERENCES_KEPT - 1 :]
        Job.objects.filter(pk__in=list(surplus)).delete()
        kind, parameters = JobKind.COMPARE_VERSIONS, {"old": old, "new": new}
        job = jobs.start(kind, page_set.project_id, page_set.pk, user, parameters, exclusive=False)
        return page_set.differences.create(stamp=stamp, job=job)


def work_out(attempt: Attempt) -> None:
    rows = Difference.objects.filter(job=attempt.job)
    if (row := rows.first()) is None:
        raise WithdrawnError
    old, new = sides(row.page_set, **attempt.job.parameters)
    stamp = _stamp(row.page_set, old, new)  # The draft may have changed while the job waited.
    comparison = comparing.comparison(row.page_set, old, new, attempt.report)
    with attempt.succeeding("Compared"):
        rows.update(stamp=stamp, comparison=comparison)
