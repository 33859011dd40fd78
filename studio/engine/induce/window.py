"""Inducing from a few of many annotated pages, as ID3 does with its window.

A route that is found on a few pages is kept if it gives exactly the annotated values on all of
them. Otherwise the field is induced from all pages.
"""

from collections import Counter
from dataclasses import replace

from studio.engine.induce.building import Builder
from studio.engine.induce.induction import Candidate, Inducer, finished
from studio.engine.induce.sample import Sample
from studio.engine.induce.search import Texts, counted
from studio.engine.limits import Deadline

_WINDOW = 3


def cover(
    sample: Sample, builder: Builder, annotated: Texts, deadline: Deadline
) -> list[Candidate]:
    if len(annotated) > 2 * _WINDOW:
        hidden = set(annotated) - _window(annotated)
        few = sample.without(hidden)
        shown = {page: texts for page, texts in annotated.items() if page not in hidden}
        nothing = {root.page: Counter[str]() for root in few.roots}
        ranked = Inducer(few, Builder(few.roots), deadline).ranked(shown, nothing)
        confirmed = filter(None, (_confirmed(each, sample, annotated) for each in ranked))
        if best := next(confirmed, None):
            return [finished(best, confirmed, annotated)]
    return Inducer(sample, builder, deadline).cover(annotated)


def _window(annotated: Texts) -> set[int]:
    """The pages with the most values and the fewest, and others whose values differ."""
    by_size = sorted(annotated, key=lambda page: len(annotated[page]))
    distinct = list({tuple(annotated[page]): page for page in by_size}.values())
    return set(list(dict.fromkeys([distinct[-1], *distinct, *by_size]))[:_WINDOW])


def _confirmed(candidate: Candidate, sample: Sample, annotated: Texts) -> Candidate | None:
    planned = candidate.plan
    if any(step.recurs for step in planned.steps):
        return None
    nodes = sample.roots
    for step in planned.steps:
        nodes = [child for node in nodes for child in step.select(node)]
    nodes = [node for node in nodes if planned.reading.parts(node)]
    texts: dict[int, list[str]] = {root.page: [] for root in sample.roots}
    for node in nodes:
        texts[node.page] += [text for text, _ in planned.reading.parts(node)]
    if counted({page: texts[page] for page in annotated}) != counted(annotated):
        return None
    return replace(candidate, plan=planned._replace(nodes=nodes), texts=texts)
