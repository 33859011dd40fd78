"""Parts of a text that nobody has asked for yet: what lies between the words that all texts share.

"12 points by ann" and "7 points by bob" share " points by ", and so have two parts.
"""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from studio.engine.features import evenly, shape
from studio.engine.page import Cut

TOKEN = re.compile(r"[$£€¥₹]?\d+(?:[.,:/]\d+)*|[^\W\d]+(?:['’-][^\W\d]+)*|.")
_SHARED = 0.8
_LONGEST = 200
_MOST_PARTS = 8


def shared_cuts(texts: Sequence[str]) -> list[Cut]:
    sample = evenly(list(dict.fromkeys(texts)), 30)
    if len(sample) < 2 or min(map(len, sample)) > _LONGEST:
        return []
    if all(shape(text) == "price" for text in sample):
        return [Cut(form="number")]
    if any(shape(text) in ("url", "date") for text in sample[:3]):
        return []
    model = sorted(sample, key=len)[len(sample) // 2][:_LONGEST]
    cuts = []
    edges = [(0, 0), *_delimiters(model, sample), (len(model), len(model))]
    for (opening, start), (end, closing) in pairwise(edges):
        before, after = model[opening:start], model[end:closing]
        passed = model.count(before, 0, opening) if before else 0
        if model[start:end].strip() and (before or after) and passed < _MOST_PARTS:
            cuts.append(Cut(before, after, passed))
    return cuts if len(cuts) <= _MOST_PARTS else []


def _delimiters(model: str, sample: list[str]) -> list[tuple[int, int]]:
    """The stretches of `model` that nearly all texts have, in words and punctuation."""
    needed = max(2, _SHARED * len(sample))
    vocabularies = [set(TOKEN.findall(text[: _LONGEST * 2])) for text in sample]

    def is_shared(token: re.Match[str]) -> bool:
        word = token[0]
        spellings = {word, word.removesuffix("s"), f"{word}s"} if len(word) > 2 else {word}
        return not word[-1].isdigit() and (
            sum(not spellings.isdisjoint(words) for words in vocabularies) >= needed
        )

    found = []
    for shared, run in groupby(TOKEN.finditer(model), is_shared):
        tokens = list(run)
        start, end = tokens[0].start(), tokens[-1].end()
        if shared and model[start:end].strip():
            if sum(model[start:end] in text for text in sample) < needed:  # As with plurals.
                end = start + len(model[start:end].rstrip().removesuffix("s"))
            if sum(model[start:end] in text for text in sample) >= needed:
                found.append((start, end))
    return found
