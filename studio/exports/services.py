"""An export as a job. Asking again finds the same job, or its result."""

import csv
import io
from functools import partial
from hashlib import sha256
from importlib.metadata import version as release

from django.contrib.auth.models import User
from django.db import transaction

from studio.api.errors import ConflictError
from studio.engine import Extractor, Page
from studio.engine.export import WRITERS, export
from studio.exports.models import Export, JobKind
from studio.extractors import drafts, examples
from studio.jobs import services as jobs
from studio.jobs.models import Job, JobState
from studio.jobs.running import Attempt, WithdrawnError
from studio.pagesets.models import PageSet
from studio.runs import versions

# A page set keeps this many, for the people who have one on screen.
EXPORTS_KEPT = 10
DIFFERENCES_LISTED = 200
# Beautiful Soup takes up to a second a page. Of a larger set, an even sample is checked.
PAGES_CHECKED = 500


def _extractor(page_set: PageSet, version: int | None) -> Extractor:
    """A version by its number, as it was published. With no number, the draft."""
    if version is None:
        return drafts.served_for(page_set)
    return versions.to_engine(versions.numbered(page_set, version))


def _pages(page_set: PageSet) -> list[tuple[int, str, str]]:
    return list(page_set.pages.values_list("pk", "name", "encoding"))


def _stamp(form: str, extractor: Extractor, pages: list[tuple[int, str, str]]) -> str:
    state = (release("trinity-studio"), form, versions.essence(extractor), pages)
    return sha256(repr(state).encode()).hexdigest()


def find(page_set: PageSet, version: int | None, form: str) -> tuple[Export | None, str]:
    """The export that is up to date, unless its job failed, and the stamp that it has to have."""
    extractor, pages = _extractor(page_set, version), _pages(page_set)
    if not extractor.is_labelled:
        raise ConflictError("There is nothing to export yet: label a field first.", "unlabelled")
    if not pages:
        raise ConflictError("An export needs pages, to be written from and checked on.", "empty")
    stamp = _stamp(form, extractor, pages)
    usable = page_set.exports.exclude(job__state__in=[JobState.CANCELLED, JobState.FAILED])
    return usable.select_related("job").filter(stamp=stamp).first(), stamp


def current(page_set: PageSet, user: User, version: int | None, form: str) -> Export:
    found, stamp = find(page_set, version, form)
    if found:
        return found
    with transaction.atomic():
        surplus = page_set.exports.values_list("job", flat=True)[EXPORTS_KEPT - 1 :]
        Job.objects.filter(pk__in=list(surplus)).delete()
        kind, parameters = JobKind.EXPORT, {"version": version, "form": form}
        job = jobs.start(kind, page_set.project_id, page_set.pk, user, parameters, exclusive=False)
        return page_set.exports.create(stamp=stamp, job=job)


def finished_text(page_set: PageSet, version: int | None, form: str) -> str:
    found, _ = find(page_set, version, form)
    if found is None or found.result is None:
        raise ConflictError(
            "This export has not been checked on the extractor and pages as they are now. "
            "Export it again, and wait for the check.",
            "unchecked",
        )
    return str(found.result["text"])


def work_out(attempt: Attempt) -> None:
    rows = Export.objects.filter(job=attempt.job)
    if (row := rows.first()) is None:
        raise WithdrawnError
    page_set, form = row.page_set, attempt.job.parameters["form"]
    extractor, pages = _extractor(page_set, attempt.job.parameters["version"]), _pages(page_set)
    ids = {name: pk for pk, name, _ in examples.spread(pages, PAGES_CHECKED)}

    def load(pk: int) -> Page:
        return examples.page_of(page_set, pk).to_engine()

    def report(done: int) -> None:
        attempt.report(done / len(ids), f"Running it on page {done:,} of {len(ids):,}")

    attempt.report(0, f"Writing {WRITERS[form].title}")
    made = export(extractor, [partial(load, pk) for pk in ids.values()], form, on_page=report)
    sampled = f"It was run on an even sample of the set's {len(pages):,} pages."
    is_table = WRITERS[form].suffix == "csv"
    result = {
        "text": made.text,
        "table": list(csv.reader(io.StringIO(made.text))) if is_table else None,
        "summary": made.summary,
        "page_count": made.pages,
        "differing_count": len(made.differences),
        "notes": [sampled] * (len(ids) < len(pages)) + made.notes,
        "differences": [
            {"page": ids[d.page], "page_name": d.page, "fields": d.fields, "reason": d.reason}
            for d in made.differences[:DIFFERENCES_LISTED]
        ],
    }
    with attempt.succeeding(made.summary):  # The draft may have changed while the job waited.
        rows.update(stamp=_stamp(form, extractor, pages), result=result)
