"""Cuts that take given values out of given texts, the safest first."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from studio.engine.features import evenly
from studio.engine.induce.occurrences import starts
from studio.engine.induce.parts import TOKEN
from studio.engine.page import FORMS, LAST, Cut, Form, comparable, has_word

_MOST_PASSED = 8
_LONGEST_SEPARATOR = 6
_DELIMITER_TOKENS = 3
_MODELS, _TRIALS, _KEPT = 4, 40, 6
# Costs, in the units of a test: of any cut, of counting delimiters, and of doing without one.
_CUT, _COUNTING, _LENIENT = 3.0, 0.4, 2.0
# A cut is safer if a word of the template names the part, or if it takes only a number or a price.
_KEYED, _FORM = 0.8, 0.3
# What decides between cuts that are otherwise as good.
_LEAN = 0.1


class Example(NamedTuple):
    text: str
    value: str
    others: Collection[str]
    """All of the field's values on that page, in comparable form."""


def propose_cuts(
    examples: Sequence[Example], is_template: Callable[[str], bool]
) -> list[tuple[Cut, float]]:
    """The best few, each with its cost. `is_template` says if a delimiter occurs on other pages."""
    trials = evenly(examples, _TRIALS)
    separators = tuple(dict.fromkeys(gap for example in trials for gap in _stretch(example)[2]))[:4]
    costs: dict[Cut, float] = {}
    for model in evenly(trials, _MODELS):
        for cut, cost in _cuts(model, separators, is_template):
            if cut not in costs and _gives(cut, model):
                costs[cut] = cost
    hits = {cut: len({each.value for each in trials if _gives(cut, each)}) for cut in costs}
    ranked = sorted(costs, key=lambda cut: (-hits[cut], costs[cut]))
    kinds = {(bool(cut.form), cut.is_keyed, cut.lenient): cut for cut in reversed(ranked)}
    kept = dict.fromkeys([*ranked[:2], *(c for c in kinds.values() if hits[c] == hits[ranked[0]])])
    return [(cut, costs[cut]) for cut in list(kept)[:_KEPT]]


def _gives(cut: Cut, example: Example) -> bool:
    wanted = comparable(example.value)
    return any(comparable(part) == wanted for part, _ in cut.parts(example.text))


def _stretch(example: Example) -> tuple[int, int, list[str]]:
    """Where the value stands, with the field's other values beside it, and what parts them."""
    text, value, others = example
    start = next(iter(starts(text, value)), 0)
    own = (start, start + len(value))
    spans = sorted({(at, at + len(each)) for each in others for at in starts(text, each)} | {own})
    runs = [[spans[0]]]
    for span in spans[1:]:
        gap = text[runs[-1][-1][1] : span[0]]
        if 0 < len(gap) <= _LONGEST_SEPARATOR and not any(map(str.isdigit, gap)):
            runs[-1].append(span)
        elif gap or span == own:
            runs.append([span])
    run = next(run for run in runs if own in run)
    return run[0][0], run[-1][1], [text[a[1] : b[0]] for a, b in pairwise(run)]


def _cuts(
    example: Example, separators: tuple[str, ...], is_template: Callable[[str], bool]
) -> Iterator[tuple[Cut, float]]:
    text, value, _ = example
    for start in starts(text, value)[:2]:
        yield from cuts_around(text, start, start + len(value), is_template)
    if separators:
        start, end, _ = _stretch(example)
        for cut, cost in cuts_around(text, start, end, is_template):
            if not cut.form:
                yield cut.but(separators=separators), cost + _COUNTING


def cuts_around(
    text: str, start: int, end: int, is_template: Callable[[str], bool]
) -> Iterator[tuple[Cut, float]]:
    """Cuts that may give `text[start:end]`, each with its cost."""
    head, value, tail = text[:start], text[start:end], text[end:]
    befores = _delimiters(TOKEN.findall(head[-80:])[::-1], is_template, backwards=True)
    afters = _delimiters(TOKEN.findall(tail[:80]), is_template, backwards=False)
    forms: list[Form] = [name for name, form in FORMS.items() if re.fullmatch(form, value)]
    for form, before, after in product(forms, ["", *befores], ["", *afters]):
        passed = len(re.findall(re.escape(before) + FORMS[form] + re.escape(after), head))
        for skip in (passed, LAST) if passed <= _MOST_PASSED else (LAST,):
            cut = Cut(before, after, skip, form=form)
            yield cut, _cost(cut) - _FORM + 2 * _LEAN * bool(before and after)
    for before, after in product(
        befores if head.strip() else [""], afters if tail.strip() else [""]
    ):
        skips = [head.count(before) - 1, LAST] if before else [0]
        reaches = [value.count(after), LAST] if after else [0]
        for skip, reach in product(skips, reaches):
            if max(skip, reach) <= _MOST_PASSED:
                cut = Cut(before, after, skip, reach)
                # A delimiter is likeliest to turn up again on the side where the longer text is.
                lean = (skip == LAST) * (1 if len(head) < len(value) or has_word(before) else -1)
                lean += (reach == LAST) * (1 if len(value) < len(tail) or before else -1)
                yield cut, (cost := _cost(cut) + _LEAN * lean)
                yield cut.but(lenient=True), cost + _LENIENT
        if before and after:
            cut = Cut(before, after, nearest=True)
            yield cut, _cost(cut) + _LEAN * (1 - 2 * has_word(after))


def _delimiters(
    tokens: list[str], is_template: Callable[[str], bool], *, backwards: bool
) -> list[str]:
    """The nearest token, the nearest two, and so on, up to the first that is data."""
    found: list[str] = []
    joined = ""
    for token in tokens[:_DELIMITER_TOKENS]:
        joined = token + joined if backwards else joined + token
        singular = joined[:-1] if not backwards and len(token) > 3 and token[-1] == "s" else joined
        if token[-1].isdigit() or (has_word(token) and not is_template(singular)):
            if not backwards and token[0] in "$£€¥₹":
                found.append(joined[: -len(token) + 1])
            break
        found.append(singular)
    return found


def _cost(cut: Cut) -> float:
    """A space alone is no better a delimiter than one that is counted. Longer ones are safer."""
    cost = _CUT + _COUNTING * ((cut.skip > 0) + (cut.reach > 0)) - _KEYED * cut.is_keyed
    is_bare = any(each.isspace() for each in (cut.before, cut.after))
    return cost + _COUNTING * is_bare - _LEAN * min(len(cut.before + cut.after) / 10, 1)
