"""Whether two shares differ by more than chance.

Each question is Fisher's exact test, which holds for samples of any size. Many questions are asked
of one batch, so they share one error rate by Tarone's rule (Biometrics 46, 1990): it is divided
among only those questions that had enough cases to be answered at all.
"""

from collections.abc import Sequence
from math import exp, lgamma
from typing import NamedTuple


class Tally(NamedTuple):
    hits: float
    size: float

    @property
    def share(self) -> float:
        return self.hits / self.size if self.size else 0.0


class Chance(NamedTuple):
    p: float
    least: float
    """The lowest p that any sharing out of the same hits could have given."""


def of_rise(before: Tally, after: Tally) -> Chance:
    """The chance of so many of all hits falling in `after`, if nothing has changed."""
    drawn, hits = round(after.size), round(after.hits)
    size, all_hits = round(before.size) + drawn, round(before.hits) + hits
    most = min(drawn, all_hits)

    def exactly(count: int) -> float:
        ways = _log_choose(all_hits, count) + _log_choose(size - all_hits, drawn - count)
        return exp(ways - _log_choose(size, drawn))

    return Chance(min(1.0, sum(map(exactly, range(hits, most + 1)))), exactly(most))


def _log_choose(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)


def threshold(chances: Sequence[Chance], error_rate: float) -> float:
    """The p up to which any of these questions may be answered with yes."""
    least = sorted(chance.least for chance in chances)
    shares = 1
    while shares < len(least) and least[shares] <= error_rate / shares:
        shares += 1
    return error_rate / shares
