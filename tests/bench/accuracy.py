"""Accuracy

Each set is learnt from its first half (ten pages of a set of 30 or more), and scored on the rest.
Value F1 compares each field's values on each page, and is averaged over fields, then sets. Record
F1 counts a record only if all its fields are right. Labels are given on all learning pages, on
one, or on none, where each field takes the group that fits it best. A cell is a field on a
page. It is silent if it is wrong and not in doubt, and a false alarm if it is right and in doubt.
"""

from collections import Counter
from statistics import fmean

from tests.bench.support.report import share, table

MEASURES = (
    ("value F1, all labelled", "all", "value_f1"),
    ("record F1, all labelled", "all", "record_f1"),
    ("value F1, one labelled", "one", "value_f1"),
    ("record F1, one labelled", "one", "record_f1"),
    ("value F1, none labelled", "none", "value_f1"),
)


def run(corpus):
    names = [name for name, _, _ in MEASURES]
    scores = {
        each: [getattr(corpus.trial(each, labels), measure) for _, labels, measure in MEASURES]
        for each in corpus.sets
    }
    yield table(
        ["", *(f"{kind} ({len(sets)} sets)" for kind, sets in corpus.kinds.items())],
        (
            [name, *(fmean(scores[each][n] for each in sets) for sets in corpus.kinds.values())]
            for n, name in enumerate(names)
        ),
    )
    yield table(
        ["all labelled", "silent, of all cells", "false alarms, of the right cells"],
        (
            [kind, *_doubts([corpus.trial(each) for each in sets])]
            for kind, sets in corpus.kinds.items()
        ),
    )
    listed = [each for each in corpus.sets if each in corpus.real_sets or scores[each][1] < 1]
    if listed:
        yield "Every real set, and each synthetic set with a wrong record:"
        yield table(
            ["set", *names, "fields below 1, all labelled"],
            ([each.name, *scores[each], _weak_fields(corpus.trial(each))] for each in listed),
        )


def _doubts(trials):
    cells = sum((trial.cells for trial in trials), Counter())
    right = cells[True, True] + cells[True, False]
    return share(cells[False, False], cells.total()), share(cells[True, True], right)


def _weak_fields(trial):
    weak = (f"{field} {tally.f1:.2f}" for field, tally in trial.by_field.items() if tally.f1 < 1)
    return trial.failure or ", ".join(weak)
