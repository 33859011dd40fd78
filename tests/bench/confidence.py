"""Confidence

Values and records are pooled over the unseen pages of the real sets. A value is right if its field
truly has it on that page. The area under the ROC curve is the chance that a right value has a
higher confidence than a wrong one, so 0.5 is no better than guessing. A wrong record on a
`matched` page is one that no status warns of; a `partial` page whose records are all right is a
false alarm.
"""

from collections import Counter

from studio.engine import Status
from tests.bench.support.measures import compare_records, distinct_values, plain
from tests.bench.support.report import share, table
from tests.bench.support.statistics import area_under_roc


def run(corpus):
    kinds = {kind: sets for kind, sets in corpus.kinds.items() if sets[0] in corpus.real_sets}
    yield table(
        [
            "sets",
            "labelled",
            "wrong values",
            "area under ROC",
            "wrong records",
            "of those, on `matched` pages",
            "right pages called `partial`",
        ],
        (
            [kind, labels, *measure([corpus.trial(each, labels) for each in sets])]
            for labels in ("all", "one")
            for kind, sets in (kinds | {"all real sets": corpus.real_sets}).items()
        ),
    )


def measure(trials):
    right, wrong = [], []
    wrong_records, right_pages, records = Counter(), Counter(), 0
    for trial in trials:
        for outcome, truth in zip(trial.outcomes, trial.truth, strict=True):
            true = {field: distinct_values([truth], field) for field in trial.fields}
            for field, text, confidence in outcome.confidences:
                if plain(text):
                    (right if (0, plain(text)) in true[field] else wrong).append(confidence)
            tally = compare_records([outcome.records], [truth], trial.fields)
            records += tally.found
            wrong_records[outcome.status] += tally.found - tally.right
            right_pages[outcome.status] += tally.right == tally.found == tally.true
    return (
        share(len(wrong), len(right) + len(wrong)),
        area_under_roc(right, wrong),
        share(wrong_records.total(), records),
        share(wrong_records[Status.MATCHED], wrong_records.total()),
        share(right_pages[Status.PARTIAL], right_pages.total()),
    )
