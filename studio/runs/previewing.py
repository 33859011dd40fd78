"""The draft's files before it is published. They get the check that a version's get."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from studio.api.errors import ConflictError
from studio.engine import Extractor
from studio.engine.extract import sampled
from studio.engine.survey import with_likely_fields
from studio.extractors import drafts
from studio.extractors.examples import page_of
from studio.formats.tables import PageResult, TableOptions, stream_table
from studio.pagesets import services as pages
from studio.pagesets.models import Page, PageSet
from studio.runs import baselines, versions
from studio.runs.checks import Check


def extractor_of(page_set: PageSet) -> Extractor:
    """The draft with a baseline: its version's, or else the one that publishing would give it."""
    draft, current = drafts.draft_of(page_set), versions.current(page_set)
    extractor = drafts.served(draft)
    if not extractor.is_labelled:
        return extractor
    if current and versions.extract_alike(published := versions.to_engine(current), extractor):
        return replace(extractor, baseline=published.baseline)
    choice = baselines.choose(page_set, extractor, draft.labelled_from)
    return replace(extractor, baseline=choice.baseline)


def check(page_set: PageSet, extractor: Extractor) -> Check:
    """On the pages that a run of the whole set would judge in detail, so as to take a moment."""
    ids = dict(page_set.pages.values_list("name", "pk"))
    profile, doubts = extractor.profile(), Counter[str]()
    for stored in pages.load(sorted(ids[name] for name in sampled(ids))):
        extraction = extractor.extract(stored.to_engine())
        profile.add(stored.name, extraction)
        doubts.update(doubt.field for doubt in extraction.doubted)
    return Check.make(extractor, profile, doubts)


def table(
    page_set: PageSet, extractor: Extractor, format: str, options: TableOptions, *, all_groups: bool
) -> Iterator[bytes]:
    """It is sent as it is extracted, which for a large set takes minutes."""
    ids = pages.ids(page_set.pages.all())
    if format != "jsonl" and not all_groups:
        extractor = with_likely_fields(extractor, ids, lambda pk: page_of(page_set, pk).to_engine())

    def results() -> Iterator[PageResult]:
        left = len(ids)
        for page in map(Page.to_engine, pages.load(ids)):
            yield PageResult.of(page, extractor.extract(page))
            left -= 1
        if left:  # This breaks the connection, so that no client takes the file for a whole one.
            raise ConflictError("Pages were deleted while their table was being written.")

    return stream_table(format, extractor.columns, results(), options.splitting(extractor.fields))
