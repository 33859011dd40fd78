"""Labelling by pointing

A simulated user goes through the learning pages, field by field. It picks the first missed value,
or else the first wrong one, until there is neither or it has made 12 picks. It then chooses the
row. The extractor is scored on the other pages, beside one labelled from annotations.
"""

from statistics import fmean

from tests.bench.support.measures import compare_records, compare_values, distinct_values
from tests.bench.support.pointer import label_by_pointing
from tests.bench.support.report import table

COLUMNS = ["picks a field", "value F1", "record F1", "annotated value F1", "annotated record F1"]


def measure(trial):
    extractor, picks = label_by_pointing(trial.learning)
    found = [extractor.extract(example.raw).records for example in trial.unseen]
    tallies = [
        compare_values(distinct_values(found, field), distinct_values(trial.truth, field))
        for field in trial.fields
    ]
    return [
        fmean(picks.values()),
        fmean(tally.f1 for tally in tallies if any(tally)),
        compare_records(found, trial.truth, trial.fields).f1,
        trial.value_f1,
        trial.record_f1,
    ]


def run(corpus):
    measured = {each: measure(corpus.trial(each)) for each in corpus.sets}
    yield table(
        ["sets", *COLUMNS],
        (
            [kind, *map(fmean, zip(*(measured[each] for each in sets), strict=True))]
            for kind, sets in corpus.kinds.items()
        ),
    )
    yield table(["set", *COLUMNS], ([each.name, *row] for each, row in measured.items()))
