"""Trinity (Sleiman and Corchuelo, 2014): what pages share is template, the rest is data.

Find the longest pattern that all texts share, cut them into prefixes, separators and suffixes, and
go on in each of the three. `<b>Ann</b>` and `<b>Bo</b>` give `<b>{A}</b>`.

Each token is one character here, so a Text is a `str` and `str.find` does the searching.
"""

from bisect import bisect
from collections.abc import Callable, Sequence

from studio.engine.limits import Deadline
from studio.engine.page import Page
from studio.engine.papers.corpus import Corpus, TrinaryNode
from studio.engine.papers.options import Options
from studio.engine.papers.template import TokenTemplate

# The paper's bias: patterns longer than 5% of the shortest page cost time and gain nothing.
MAX_SHARE = 0.05
# On tiny pages 5% would cut even the frame around the data into pieces.
SMALLEST_DEFAULT_MAX = 10


def learn_trinity(pages: Sequence[Page], options: Options, deadline: Deadline) -> TokenTemplate:
    corpus = Corpus(pages, options.tokenisation, deadline)
    shortest = min(map(len, corpus.texts))
    max_size = options.max_size or max(
        int(MAX_SHARE * shortest), SMALLEST_DEFAULT_MAX, options.min_size
    )
    root = create_trinary_tree(corpus.texts, options.min_size, max_size, deadline.check)
    return corpus.learn_template("trinity", root)


def create_trinary_tree(
    texts: list[str], min_size: int, max_size: int, check: Callable[[], None] = lambda: None
) -> TrinaryNode:
    """Figs. 4 and 5, with a stack, since the tree can be as deep as a page is long."""
    root = TrinaryNode(texts)
    stack = [(root, max_size)]
    while stack:
        node, size = stack.pop()
        if len(node.texts) > 1 and (pattern := find_pattern(node.texts, min_size, size, check)):
            stack.extend((child, len(pattern)) for child in create_children(node, pattern))
    return root


def find_pattern(texts: list[str], min_size: int, max_size: int, check: Callable[[], None]) -> str:
    """Fig. 6 for all sizes at once: the first of the longest shared patterns, or "".

    A window slides over the shortest text. It grows while it is shared and moves on when it is
    not, for a window that fails at one size fails at every larger one.
    """
    base, *others = sorted(dict.fromkeys(filter(None, texts)), key=len) or [""]

    def is_lacking(size: int) -> bool:
        window = base[start : start + size]
        for index, text in enumerate(others):
            if window not in text:
                # The text that lacks this window will most likely lack the next one too.
                others[0], others[index] = text, others[0]
                return True
        return False

    pattern, start, size = "", 0, min_size
    while size <= max_size and start + size <= len(base):
        check()
        if not is_lacking(size):
            larger = range(size + 1, min(max_size, len(base) - start) + 1)
            pattern = base[start : start + size + bisect(larger, False, key=is_lacking)]
            size = len(pattern) + 1
        start += 1
    return pattern


def create_children(node: TrinaryNode, pattern: str) -> tuple[TrinaryNode, ...]:
    """Fig. 7. A text with one occurrence adds `nil` to the separators."""
    prefixes, separators, suffixes = TrinaryNode([]), TrinaryNode([]), TrinaryNode([])
    for text in filter(None, node.texts):
        prefix, *between, suffix = text.split(pattern)
        prefixes.texts.append(prefix)
        separators.texts.extend(between)
        separators.has_nil |= not between
        suffixes.texts.append(suffix)
    node.pattern, node.children = pattern, (prefixes, separators, suffixes)
    return node.children
