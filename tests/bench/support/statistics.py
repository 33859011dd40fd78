"""The statistical tests, on top of scipy."""

import math
from collections import Counter
from itertools import combinations

from scipy import stats


def area_under_roc(right, wrong):
    """The chance that a right value has more confidence than a wrong one; a tie counts half."""
    if not right or not wrong:
        return None
    wins = stats.mannwhitneyu(right, wrong, method="asymptotic").statistic
    return float(wins) / (len(right) * len(wrong))


def adjusted_rand_index(one, other):
    """How alike two labellings of the same things group them: 1 if wholly, about 0 by chance."""

    def pairs(labels):
        return sum(math.comb(count, 2) for count in Counter(labels).values())

    by_chance = pairs(one) * pairs(other) / max(1, math.comb(len(one), 2))
    room = (pairs(one) + pairs(other)) / 2 - by_chance
    return (pairs(zip(one, other, strict=True)) - by_chance) / room if room else 1.0


def mean_ranks(costs):
    """From a row for each set and a column for each rival. The lowest cost ranks first."""
    return stats.rankdata(costs, axis=1).mean(axis=0).tolist()


def iman_davenport(ranks, sets):
    """The p-value of "all rivals rank alike", from their mean ranks over that many sets."""
    k = len(ranks)
    friedman = 12 * sets / (k * (k + 1)) * sum((rank - (k + 1) / 2) ** 2 for rank in ranks)
    rest = sets * (k - 1) - friedman
    f = (sets - 1) * friedman / rest if rest > 1e-9 else math.inf
    return float(stats.f.sf(f, k - 1, (k - 1) * (sets - 1)))


def bergmann_hommel(ranks, sets):
    """The adjusted p-value of "these two rank alike", for each pair of indices into `ranks`."""
    k = len(ranks)
    error = math.sqrt(k * (k + 1) / (6 * sets))
    raw = {
        (a, b): 2 * float(stats.norm.sf(abs(ranks[a] - ranks[b]) / error))
        for a, b in combinations(range(k), 2)
    }
    # Hypotheses can be true together only if they split the rivals into classes of equals.
    exhaustive = [
        [pair for equals in partition for pair in combinations(equals, 2)]
        for partition in _partitions(k)
    ]
    return {
        pair: min(
            1.0, max(len(each) * min(map(raw.get, each)) for each in exhaustive if pair in each)
        )
        for pair in raw
    }


def _partitions(count):
    if not count:
        yield []
        return
    for rest in _partitions(count - 1):
        yield [*rest, [count - 1]]
        for n, equals in enumerate(rest):
            yield [*rest[:n], [*equals, count - 1], *rest[n + 1 :]]
