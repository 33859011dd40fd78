"""What it takes for a rise in a share to be a finding.

It must be large, because batches differ in subject as well as by chance. And it must be beyond
chance, or else be what a change of design does and chance seldom: a reversal, such as from never to
always, or something that the baseline never showed. The likelier the subject alone can move a
share, the more is asked.
"""

from math import exp, lgamma
from typing import NamedTuple

from studio.engine.drift.findings import Kind

# A few dozen questions are put to one batch, so each may err only this seldom.
_BY_CHANCE = 0.002
# Something new must be seen this often.
_NEW_CASES = 4


class Tally(NamedTuple):
    hits: float
    size: float

    @property
    def share(self) -> float:
        return self.hits / self.size if self.size else 0.0


class Standard(NamedTuple):
    least_rise: float
    reversal: float
    """The rise that counts without a test of chance…"""
    cases: int
    """…given this many cases, both in the baseline and in the batch."""
    novelty: float | None = None
    """The share that counts without one, if the baseline had none."""

    def is_met(self, before: Tally, after: Tally) -> bool:
        rise = after.share - before.share
        if not before.size or rise < self.least_rise:
            return False
        is_new = not before.hits and after.hits >= _NEW_CASES
        return (
            (rise >= self.reversal and min(before.size, after.size) >= self.cases)
            or (is_new and self.novelty is not None and rise >= self.novelty)
            or chance_of_rise(before, after) <= _BY_CHANCE
        )


def chance_of_rise(before: Tally, after: Tally) -> float:
    """That so many of all hits fall in `after`, if nothing has changed: Fisher's exact test."""
    drawn, hits = round(after.size), round(after.hits)
    size, all_hits = round(before.size) + drawn, round(before.hits) + hits

    def exactly(count: int) -> float:
        ways = _log_choose(all_hits, count) + _log_choose(size - all_hits, drawn - count)
        return exp(ways - _log_choose(size, drawn))

    return sum(map(exactly, range(hits, min(drawn, all_hits) + 1)))


def _log_choose(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)


# No subject of a page does these.
_BROKEN = Standard(0.05, 0.5, 1, novelty=0.1)
# A page may lack a field or raise a doubt, but seldom do all pages of a batch.
_LACKING = Standard(0.2, 0.85, 1, novelty=0.6)
_DOUBTED = Standard(0.1, 0.85, 2, novelty=0.2)
# A batch on another subject has other values.
_UNLIKE = Standard(0.5, 0.85, 4)

STANDARDS = dict.fromkeys(Kind, _UNLIKE) | {
    Kind.REJECTED: _BROKEN,
    Kind.EXCHANGE: _BROKEN,
    Kind.PARTIAL: _DOUBTED,
    **dict.fromkeys((Kind.EMPTY, Kind.FILL, Kind.COPY, Kind.NAME), _LACKING),
}
