"""Paul (2015): read two pages side by side, and keep a flat list of what they share.

Take the tokens that both start with as a shared pattern, drop the unshared chunk up to the next
tag, and repeat. A group stands between each two patterns: `<b>Ann</b><i>3</i>` and
`<b>Bo</b><i>4</i>` give `<b>{A}</b><i>{B}</i>`.

The paper leaves open what happens when the next tags differ. Then the chunks reach to the nearest
place where the pages agree again, whatever their texts say.
"""

import sys
from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

from studio.engine.limits import Deadline
from studio.engine.page import Page
from studio.engine.papers.corpus import Corpus, TrinaryNode
from studio.engine.papers.options import Options
from studio.engine.papers.template import TokenTemplate

# This many equal tokens rarely meet by chance, so they show that the pages are in step again.
AGREEMENT = 6
_ANY_TEXT = chr(sys.maxunicode)


class Shared(NamedTuple):
    """A shared pattern, and where it starts in each page."""

    pattern: str
    starts: tuple[int, int]


def learn_pairwise(pages: Sequence[Page], options: Options, deadline: Deadline) -> TokenTemplate:
    corpus = Corpus(pages[:2], options.tokenisation, deadline)
    first, second = corpus.texts
    shared = find_shared(first, second, corpus.is_tag, deadline)
    shared = [each for each in shared if len(each.pattern) >= options.min_size]
    return corpus.learn_template("pairwise", _as_tree(first, second, shared, deadline))


def find_shared(
    first: str, second: str, is_tag: Callable[[str], bool], deadline: Deadline
) -> list[Shared]:
    shared = []
    masks = {ord(symbol): _ANY_TEXT for symbol in {*first, *second} if not is_tag(symbol)}
    outlines = first.translate(masks), second.translate(masks)
    i = j = 0
    while i < len(first) and j < len(second):
        deadline.check()
        size = 0
        while i + size < len(first) and first[i + size] == second[j + size : j + size + 1]:
            size += 1
        if size:
            shared.append(Shared(first[i : i + size], (i, j)))
        i, j = i + size, j + size
        while i < len(first) and not is_tag(first[i]):
            i += 1
        while j < len(second) and not is_tag(second[j]):
            j += 1
        if first[i : i + 1] != second[j : j + 1]:
            i, j = _next_agreement(*outlines, i, j, deadline)
    return shared


def _next_agreement(first: str, second: str, i: int, j: int, deadline: Deadline) -> tuple[int, int]:
    best = (len(first), len(second))
    for start in range(i, len(first)):
        deadline.check()
        if start + j >= sum(best):
            break
        found = second.find(first[start : start + AGREEMENT], j)
        if found >= 0 and start + found < sum(best):
            best = (start, found)
    return best


def _as_tree(first: str, second: str, shared: list[Shared], deadline: Deadline) -> TrinaryNode:
    """The same flat list, with its surest patterns on top, so that the matcher finds them first."""
    root = TrinaryNode([first, second])
    stack = [(root, shared, (0, 0))]
    while stack:
        deadline.check()
        node, patterns, origins = stack.pop()
        pivot = _pivot(node.texts, origins, patterns)
        if pivot is None:
            continue
        index, size = patterns.index(pivot), len(pivot.pattern)
        cuts = [start - origin for start, origin in zip(pivot.starts, origins, strict=True)]
        prefixes = TrinaryNode([text[:cut] for text, cut in zip(node.texts, cuts, strict=True)])
        suffixes = TrinaryNode([t[cut + size :] for t, cut in zip(node.texts, cuts, strict=True)])
        node.pattern = pivot.pattern
        node.children = (prefixes, TrinaryNode([], has_nil=True), suffixes)
        stack.append((prefixes, patterns[:index], origins))
        after = (pivot.starts[0] + size, pivot.starts[1] + size)
        stack.append((suffixes, patterns[index + 1 :], after))
    return root


def _pivot(texts: list[str], origins: tuple[int, int], patterns: list[Shared]) -> Shared | None:
    """The longest pattern that occurs once, else the first that is its own first occurrence.

    The matcher would take a look-alike in an earlier chunk for any other.
    """

    def is_found_by(search: Callable[[str, str], int], each: Shared) -> bool:
        places = zip(texts, origins, each.starts, strict=True)
        return all(origin + search(text, each.pattern) == start for text, origin, start in places)

    longest_first = sorted(patterns, key=lambda each: -len(each.pattern))
    unique = (p for p in longest_first if is_found_by(str.find, p) and is_found_by(str.rfind, p))
    return next(chain(unique, (p for p in patterns if is_found_by(str.find, p))), None)
