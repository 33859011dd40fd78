"""A simulated user who knows the true records, and may only point."""

from dataclasses import replace

from studio.engine import Page, StudioError, learn
from studio.engine.evidence import from_picks
from studio.engine.induce import teach
from tests.bench.support.measures import compare_records, plain
from tests.bench.support.trial import fields_in, learn_from

MOST_PICKS = 12
"""For one field."""


def places(extractor, page, field):
    """The span of each of a field's values, with its text."""
    rows = extractor.extract(page).rows
    return {value.span: plain(value.text) for row in rows for value in row.get(field, ())}


def next_pick(extractor, field, truth):
    """The first missed value, else the first wrong one, on the first page that has either."""
    for page, true in truth.items():
        found = places(extractor, page, field) if extractor.labels.get(field) else {}
        for span, text in true.items():
            if text not in found.values():
                return from_picks(page, field, right=[span])
        for span, text in found.items():
            if text not in true.values():
                return from_picks(page, field, wrong=[span])
    return None


def true_places(examples):
    """By field and page. They are found by an extractor that is labelled from annotations."""
    guide = learn_from(examples, "nested")
    pages = [Page(example.raw, example.name) for example in examples]
    fields = fields_in(example.records for example in examples)
    return pages, {field: {page: places(guide, page, field) for page in pages} for field in fields}


def label_by_pointing(examples):
    """The extractor, and the number of picks for each field."""
    pages, truth = true_places(examples)
    extractor, counts = learn(pages), {}
    for field, true in truth.items():
        picks = []
        while len(picks) < MOST_PICKS and (pick := next_pick(extractor, field, true)):
            picks.append(pick)
            try:
                extractor = teach(extractor, picks, pages)
            except StudioError:
                break
        counts[field] = len(picks)

    def fit(candidate):
        found = [candidate.extract(page).records for page in pages]
        return compare_records(found, [each.records for each in examples], tuple(truth)).f1

    rows = [None, *(choice.name for choice in extractor.row_choices())]
    return max((replace(extractor, row=row) for row in rows), key=fit), counts
