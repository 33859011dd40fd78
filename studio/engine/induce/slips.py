"""Annotated values that are nowhere in their page: slips of the hand.

A mistyped value stands for a true one. Taken literally, it would teach a rule that shuns that one.
"""

from collections.abc import Iterable
from difflib import get_close_matches

from studio.engine.induce.induction import Candidate
from studio.engine.induce.sample import Sample
from studio.engine.induce.search import Texts
from studio.engine.page import comparable

_CLOSE = 0.6
# A page with more is not mistyped, but annotated in some other way.
_MOST_SLIPS = 20


def without_slips(sample: Sample, annotated: Texts, chosen: list[Candidate]) -> Texts:
    """A field's annotations, mended by the routes that were `chosen` for them as they stood.

    A slip gives way to the likest unclaimed text where the field's other values stand. A page with
    nothing but slips has no say.
    """
    mended = {}
    for page, texts in annotated.items():
        given = {text for candidate in chosen for text in candidate.values[page]}
        missing = [text for text in texts if comparable(text) and comparable(text) not in given]
        if not chosen or len(missing) > _MOST_SLIPS:
            missing = []
        slips = [text for text in missing if not sample.finders[page].find(text)]
        if not slips:
            mended[page] = texts
        elif len(slips) < len(texts):
            free = _unclaimed(sample, chosen[0], page, texts)
            cutoff = 0 if len(free) <= len(slips) else _CLOSE
            meant = {slip: get_close_matches(slip, free, 1, cutoff) for slip in slips}
            mended[page] = [each for text in texts for each in meant.get(text, [text])]
    return mended


def _unclaimed(
    sample: Sample, candidate: Candidate, page: int, claimed: Iterable[str]
) -> list[str]:
    plan, taken = candidate.plan, set(map(comparable, claimed))
    family = sample.family(tuple(step.tag for step in plan.steps))
    nodes = (node for node in family.nodes if node.page == page)
    texts = (text for node in nodes for text, _ in plan.reading.parts(node))
    return [text for text in texts if comparable(text) not in taken]
