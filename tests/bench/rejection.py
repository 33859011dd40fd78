"""Rejection

Each real set's labelled extractor is given every page of every other real set, and the pages of
its own set that it was not learnt from. The counts are pooled.
"""

from collections import Counter

from studio.engine import Page, Status
from tests.bench.support.report import share, table


def run(corpus):
    trials = {each: corpus.trial(each) for each in corpus.real_sets}
    trials = {each: trial for each, trial in trials.items() if trial.extractor}
    own = [(each, outcome.status) for each, trial in trials.items() for outcome in trial.outcomes]
    foreign = []
    for source in corpus.real_sets:
        for example in source.examples:
            page = Page(example.raw)
            foreign += [
                ((each, source), trial.extractor.extract(page).status)
                for each, trial in trials.items()
                if each != source
            ]
    yield table(
        ["pages", *Status],
        (
            [name, *(share(sum(s == status for _, s in pages), len(pages)) for status in Status)]
            for name, pages in (("of another set", foreign), ("of its own set", own))
        ),
    )
    if failed := [each.name for each in corpus.real_sets if each not in trials]:
        yield f"No extractor was learnt for {', '.join(failed)}."

    mistakes = Counter(
        (each.name, source.name, status)
        for (each, source), status in foreign
        if status != Status.REJECTED
    )
    mistakes.update((each.name, "its own set", s) for each, s in own if s == Status.REJECTED)
    if mistakes:
        yield table(
            ["extractor", "pages of", "wrongly", "pages"],
            ([*key, count] for key, count in mistakes.most_common()),
        )
