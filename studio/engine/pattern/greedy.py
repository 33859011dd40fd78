"""Trying candidates on cases: which one fails the fewest, and adding to one while that helps."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")
Case = TypeVar("Case")


class Tried(NamedTuple, Generic[T, Case]):
    candidate: T
    missed: list[Case]


def best_of(
    candidates: Iterable[T],
    cases: Sequence[Case],
    is_right: Callable[[T, Case], bool],
    fewer_than: float = math.inf,
) -> Tried[T, Case] | None:
    """The first that misses the fewest cases. It draws no candidate after one that misses none."""
    best, order = None, list(range(len(cases)))
    for candidate in candidates:
        missed = []
        for number in order:
            if not is_right(candidate, cases[number]):
                missed.append(number)
                if len(missed) >= fewer_than:
                    break
        else:
            best, fewer_than = Tried(candidate, [cases[n] for n in sorted(missed)]), len(missed)
        if not missed:
            break
        order = list(dict.fromkeys(missed + order))  # The next one fails soonest there.
    return best


def grown(
    start: T,
    extensions: Callable[[T, list[Case]], Iterable[T]],
    cases: Sequence[Case],
    is_right: Callable[[T, Case], bool],
    rounds: int,
) -> Tried[T, Case]:
    """Each round takes the best extension of the candidate, given the cases that it misses."""
    best = Tried(start, [case for case in cases if not is_right(start, case)])
    for _ in range(rounds):
        better = (
            best_of(extensions(*best), cases, is_right, len(best.missed)) if best.missed else None
        )
        if better is None:
            break
        best = better
    return best
