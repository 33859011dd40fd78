"""The pattern against the matcher

The share of pages on which the labelled `regex` pattern gives the matcher's values. A set for which
learning fails counts as disagreeing.
"""

from studio.engine import Page
from tests.bench.support.report import share, table


def run(corpus):
    agreement = {}
    for each in corpus.sets:
        trial = corpus.trial(each)
        agreement[each] = [
            [bool(trial.extractor) and trial.extractor.pattern_agrees(Page(e.raw)) for e in part]
            for part in (trial.learning, trial.unseen)
        ]

    def row(name, sets):
        pooled = ([page for each in sets for page in agreement[each][n]] for n in (0, 1))
        return [name, *(share(sum(pages), len(pages)) for pages in pooled)]

    columns = ["learning pages", "other pages"]
    kinds = corpus.kinds | {"all real sets": corpus.real_sets}
    yield table(["sets", *columns], (row(kind, sets) for kind, sets in kinds.items()))
    if short := [each for each in corpus.sets if not all(agreement[each][0])]:
        yield "Sets with a learning page on which they differ:"
        yield table(["set", *columns], (row(each.name, [each]) for each in short))
