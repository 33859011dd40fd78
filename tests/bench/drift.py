"""Drift and repair

For each real set and four choices of learning pages, an extractor is labelled on those pages, which
are also its baseline. Up to 20 other pages are a batch, as they are and after each seeded edit. An
edit corrupts the batch if any record comes out differently, and for the last choice each such batch
is repaired from the learning pages and itself, with no annotation. A field is restored if its
values have an F1 of 0.9 against those from before the edit, over the batch and the learning pages
after the same edit.
"""

from collections import Counter, defaultdict

from studio.engine import Page, StudioError
from studio.engine.drift import compare
from studio.engine.repair import repair
from tests.bench.support.edits import EDITS, edited
from tests.bench.support.measures import compare_values, distinct_values
from tests.bench.support.report import share, table

TURNS = 4
BATCH = 20
RESTORED = 0.9
COLUMNS = {
    "corrupting, flagged": "flagged",
    "harmless, flagged": "false alarm",
    "surviving fields restored": "restored",
    "of those that broke": "mended",
    "removed fields given wrong values": "misplaced",
}


def run(corpus):
    by_edit, by_set = defaultdict(Counter), defaultdict(Counter)
    for page_set in corpus.real_sets:
        starts = sorted({turn * len(page_set.examples) // TURNS for turn in range(TURNS)})
        for start in starts:
            trial = corpus.trial(page_set, start=start)
            seed = f"{page_set.name} from {start}"
            changes = _changes(trial, seed, with_repair=start == starts[-1])
            for edit, counts in changes if trial.extractor else ():
                by_edit[edit].update(counts)
                by_set[page_set.name].update(counts)
    by_edit["all"] = sum(by_edit.values(), Counter())
    for title, groups in (("edit", by_edit), ("set", by_set)):
        yield table(
            [title, *COLUMNS],
            (
                [
                    name,
                    *(
                        share(c[key, True], c[key, True] + c[key, False])
                        for key in COLUMNS.values()
                    ),
                ]
                for name, c in groups.items()
            ),
        )


def _changes(trial, seed, *, with_repair):
    """For each edit, its name and its (measure, outcome) pairs."""
    examples, size = trial.learning + trial.unseen[:BATCH], len(trial.learning)
    pages = [Page(example.raw, example.name) for example in examples]
    extractor = trial.extractor.with_baseline(pages[:size])
    before = _records(extractor, pages)

    def is_flagged(batch):
        return compare(extractor.baseline, extractor.profile(batch)).drifted

    yield "unchanged", [("false alarm", is_flagged(pages[size:]))]
    for edit in EDITS:
        if result := edited(edit, f"{seed}: {edit.__name__}", extractor, examples):
            changed, removed = result
            is_harmless = _records(extractor, changed[size:]) == before[size:]
            counts = [("false alarm" if is_harmless else "flagged", is_flagged(changed[size:]))]
            if with_repair and not is_harmless:
                broken = _records(extractor, changed)
                after = _repaired(extractor, pages[:size], changed)
                counts += _fields(extractor.columns, removed, before, broken, after)
            yield edit.__name__.replace("_", " "), counts


def _records(extractor, pages):
    return [extractor.extract(page).records for page in pages]


def _repaired(extractor, old, changed):
    try:
        return _records(repair(extractor, old, changed[len(old) :]).extractor, changed)
    except StudioError:
        return [[] for _ in changed]


def _fields(fields, removed, before, broken, after):
    for field in fields:
        true = distinct_values(before, field)
        was, now = (compare_values(distinct_values(r, field), true) for r in (broken, after))
        if field == removed:  # The page may show it in a second place.
            yield "misplaced", now.right * 2 < now.found
        elif true:
            yield "restored", now.f1 >= RESTORED
            if was.f1 < RESTORED:
                yield "mended", now.f1 >= RESTORED
