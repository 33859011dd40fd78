"""The regular expression against the extractor

It is fitted to a set's learning pages, and run on the raw source of those and of the others. A page
counts if it gives exactly the extractor's records. The draft is written from the rules alone.
"""

from statistics import median

from studio.engine import Page, StudioError
from tests.bench.support.report import share, table


def agrees(pattern, page, extraction):
    try:
        return pattern.records(page) == extraction.records
    except StudioError:
        return False


def run(corpus):
    agreement, sizes = {}, {}
    for each in corpus.sets:
        if extractor := (trial := corpus.trial(each)).extractor:
            learning, unseen = (
                [(page := Page(e.raw), extractor.extract(page)) for e in part]
                for part in (trial.learning, trial.unseen)
            )
            fitted, draft = extractor.raw_pattern(learning), extractor.raw_pattern()
            tried = ((fitted, learning), (fitted, unseen), (draft, unseen))
            agreement[each] = [[agrees(pattern, *e) for e in part] for pattern, part in tried]
            sizes[each] = len(fitted.body)

    def row(name, sets):
        sets = [each for each in sets if each in agreement]
        pooled = ([page for each in sets for page in agreement[each][n]] for n in range(3))
        size = median([sizes[each] for each in sets] or [0])
        return [name, *(share(sum(pages), len(pages)) for pages in pooled), f"{size:.0f}"]

    columns = ["learning pages", "other pages", "other pages, by the draft", "median characters"]
    yield table(["sets", *columns], (row(kind, sets) for kind, sets in corpus.kinds.items()))
    if short := [each for each, (_, unseen, _) in agreement.items() if not all(unseen)]:
        yield "Sets with another page on which they differ:"
        yield table(["set", *columns], (row(each.name, [each]) for each in short))
