"""Sorting by template

The real sets' pages are shuffled together, with 10 seeds, and sorted without their names. The
adjusted Rand index compares the piles with the sets. Since the largest sets dominate that index,
it is also given for a few pages of each set, drawn anew with each seed.
"""

import random
from collections import Counter, defaultdict
from statistics import mean

from studio.engine import Page
from studio.engine.features.sorting import Sorter
from studio.engine.page.shells import is_shell
from tests.bench.support.report import share, table
from tests.bench.support.statistics import adjusted_rand_index

SEEDS = range(10)
FEW = 5


def shuffled_and_sorted(sets, seed, most=None):
    """Each page's set and pile."""
    draw = random.Random(seed)
    pages = [
        (each.name, example.raw)
        for each in sets
        for example in draw.sample(each.examples, len(each.examples))[:most]
    ]
    draw.shuffle(pages)
    sorter = Sorter()
    for _, raw in pages:
        sorter.add(Page(raw))
    return [(pages[n][0], number) for number, pile in enumerate(sorter.piles()) for n in pile]


def faults(placed):
    by_set, by_pile = defaultdict(Counter), defaultdict(set)
    for name, pile in placed:
        by_set[name][pile] += 1
        by_pile[pile].add(name)
    for name, piles in sorted(by_set.items()):
        mixed = sorted(set().union(*map(by_pile.get, piles)) - {name})
        if len(piles) > 1 or mixed:
            yield [
                name,
                ", ".join(str(n) for _, n in piles.most_common()),
                ", ".join(mixed) or None,
            ]


def run(corpus):
    sets = corpus.real_sets
    trials = {
        name: [shuffled_and_sorted(sets, seed, most) for seed in SEEDS]
        for name, most in (("all", None), (f"{FEW} of each set", FEW))
    }
    rows = []
    for name, results in trials.items():
        indices = [adjusted_rand_index([s for s, _ in r], [p for _, p in r]) for r in results]
        rows.append([name, len(results[0]), len(sets), mean(indices), min(indices)])
    yield table(["pages", "count", "sets", "mean index", "worst index"], rows)
    if wrong := list(faults(trials["all"][0])):
        yield "Split or mixed, with the first seed:"
        yield table(["set", "its piles' sizes", "mixed with"], wrong)
    shells = [is_shell(Page(example.raw)) for each in sets for example in each.examples]
    yield f"Taken for script shells: {share(sum(shells), len(shells))}."
