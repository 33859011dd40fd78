"""What it takes for a rise in a share to be a finding.

It must be large, because batches differ in subject as well as by chance. And it must be beyond
chance, or else be what a change of design does and chance seldom: a reversal, such as from never to
always, or something that the baseline never showed. The likelier the subject alone can move a
share, the more is asked.
"""

from typing import NamedTuple

from studio.engine.drift.chance import Tally
from studio.engine.drift.findings import Kind

# A novelty must be seen this often.
_NOVEL_CASES = 4


class Standard(NamedTuple):
    least_rise: float
    reversal: float
    """The rise that counts without a test of chance…"""
    cases: int
    """…given this many cases, in the baseline and the batch together."""
    novelty: float | None = None
    """The share that counts without one, if the baseline had none."""

    def is_met(self, before: Tally, after: Tally, *, is_beyond_chance: bool) -> bool:
        rise = after.share - before.share
        is_reversal = rise >= self.reversal and before.size + after.size >= self.cases
        is_new = not before.hits and after.hits >= _NOVEL_CASES
        is_novelty = is_new and self.novelty is not None and rise >= self.novelty
        is_believed = is_beyond_chance or is_reversal or is_novelty
        return before.size > 0 and rise >= self.least_rise and is_believed


STANDARDS = {
    Kind.REJECTED: Standard(0.05, 0.5, 2, novelty=0.1),
    Kind.PARTIAL: Standard(0.1, 0.5, 2, novelty=0.2),
    Kind.EMPTY: Standard(0.2, 0.7, 3, novelty=0.3),
    Kind.FILL: Standard(0.2, 0.85, 3, novelty=0.6),
    Kind.EXCHANGE: Standard(0.1, 0.5, 3, novelty=0.3),
    Kind.COPY: Standard(0.3, 0.7, 3),
    Kind.NAME: Standard(0.3, 0.85, 4),
    Kind.TITLE: Standard(0.6, 0.85, 4),
    Kind.SHAPE: Standard(0.3, 0.85, 6),
    Kind.SEVERAL: Standard(0.6, 0.85, 8),
    Kind.SWAP: Standard(0.4, 0.85, 8),
    Kind.RECORDS: Standard(0.5, 0.85, 8),
    Kind.CHARACTERS: Standard(0.6, 0.85, 10),
    Kind.LENGTH: Standard(0.6, 0.85, 14),
    Kind.COUNT: Standard(0.6, 0.85, 14),
    Kind.CONSTANT: Standard(0.8, 0.85, 10),
}
