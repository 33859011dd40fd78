"""Precision, recall and F1 with their confidence intervals, and the ROC curve."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any, NamedTuple

Z_95 = 1.959964


class Interval(NamedTuple):
    low: float
    high: float


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def wilson_interval(part: int, whole: int) -> Interval | None:
    """The 95% interval of a share. It stays honest for few trials, and for a share of 0 or 1."""
    if not whole:
        return None
    centre = part + Z_95**2 / 2
    margin = Z_95 * math.sqrt(part * (whole - part) / whole + Z_95**2 / 4)
    scale = whole + Z_95**2
    return Interval(
        (centre - margin) / scale if part else 0.0,
        (centre + margin) / scale if part < whole else 1.0,
    )


@dataclass(frozen=True)
class Counts:
    """How many things were right, of those extracted and those expected. None means 0 of 0."""

    correct: int = 0
    extracted: int = 0
    expected: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.correct + other.correct,
            self.extracted + other.extracted,
            self.expected + other.expected,
        )

    @property
    def precision(self) -> float | None:
        return _share(self.correct, self.extracted)

    @property
    def recall(self) -> float | None:
        return _share(self.correct, self.expected)

    @property
    def f1(self) -> float | None:
        return _share(2 * self.correct, self.extracted + self.expected)

    @property
    def precision_interval(self) -> Interval | None:
        return wilson_interval(self.correct, self.extracted)

    @property
    def recall_interval(self) -> Interval | None:
        return wilson_interval(self.correct, self.expected)

    @property
    def f1_interval(self) -> Interval | None:
        """F1 is 2J / (1 + J), where J, the Jaccard index, is a share and so has an interval."""
        jaccard = wilson_interval(self.correct, self.extracted + self.expected - self.correct)
        return Interval(*(2 * end / (1 + end) for end in jaccard)) if jaccard else None

    def to_dict(self) -> dict[str, Any]:
        return {
            "correct": self.correct,
            "extracted": self.extracted,
            "expected": self.expected,
            "precision": self.precision,
            "recall": self.recall,
            "f1": self.f1,
            "precision_interval": self.precision_interval,
            "recall_interval": self.recall_interval,
            "f1_interval": self.f1_interval,
        }


class RocPoint(NamedTuple):
    """The shares of wrong and of right values whose confidence is at least the threshold."""

    threshold: float
    false_positive_rate: float
    true_positive_rate: float


@dataclass(frozen=True)
class Roc:
    points: list[RocPoint]
    """From the highest threshold down. The curve starts at (0, 0), which is not listed."""
    area: float

    def to_dict(self) -> dict[str, Any]:
        return {"points": [point._asdict() for point in self.points], "area": self.area}


def roc_curve(verdicts: Iterable[tuple[float, bool]]) -> Roc | None:
    """How well confidence tells right values from wrong. None unless there are some of each."""
    ranked = sorted(verdicts, reverse=True)
    all_right = sum(is_right for _, is_right in ranked)
    all_wrong = len(ranked) - all_right
    if not all_right or not all_wrong:
        return None
    points, right, wrong = [], 0, 0
    for threshold, tied in groupby(ranked, key=lambda verdict: verdict[0]):
        for _, is_right in tied:
            right += is_right
            wrong += not is_right
        points.append(RocPoint(threshold, wrong / all_wrong, right / all_right))
    corners = [(0.0, 0.0), *((x, y) for _, x, y in points)]
    return Roc(points, sum((x2 - x1) * (y1 + y2) / 2 for (x1, y1), (x2, y2) in pairwise(corners)))
