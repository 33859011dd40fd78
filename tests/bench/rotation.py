"""Rotating the learning pages

The run of learning pages starts at a set's first page, then a quarter, a half and three quarters
of the way through it, wrapping round. All learning pages are labelled. Only real sets take part: a
synthetic set is built for its first pages to be learnt from.
"""

from statistics import fmean

from tests.bench.support.report import table

STARTS = {"first page": 0, "a quarter": 0.25, "a half": 0.5, "three quarters": 0.75}
NOTABLE_SPREAD = 0.05


def run(corpus):
    trials = {
        each: [corpus.trial(each, start=int(at * len(each.examples))) for at in STARTS.values()]
        for each in corpus.real_sets
    }
    rows = []
    for kind, sets in corpus.kinds.items():
        for name, measure in (("value F1", "value_f1"), ("record F1", "record_f1")):
            if sets[0] in trials:
                turns = zip(*(trials[each] for each in sets), strict=True)
                means = [fmean(getattr(trial, measure) for trial in turn) for turn in turns]
                rows.append([f"{kind}, {name}", *means, fmean(means)])
    yield table(["", *STARTS, "mean"], rows)

    scores = {each.name: [trial.value_f1 for trial in turns] for each, turns in trials.items()}
    if uneven := [[name, *f1] for name, f1 in scores.items() if max(f1) - min(f1) > NOTABLE_SPREAD]:
        yield f"Sets whose value F1 moves by more than {NOTABLE_SPREAD}:"
        yield table(["set", *STARTS], uneven)
