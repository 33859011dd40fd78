"""The tolerant matcher for token templates: it cuts a page the way the learner cut its pages.

At each node it finds the pattern within the stretch that the node's parent left, and goes on into
the children that lead to a label. Where a new advert has broken a pattern, the pattern's head and
tail still say where the neighbours end. Where nothing of it is left, the neighbours' ends are
open, and a group there takes only the one text that touches its sure side.
"""

from bisect import bisect
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from studio.engine.limits import MATCHING_TIME, Deadline
from studio.engine.page import Page
from studio.engine.papers.nodes import Node, leading_to
from studio.engine.papers.place import TokenPlace
from studio.engine.papers.tokens import Lexeme, Tokenisation, TokenStream
from studio.engine.rules import SKIPPED, Captured, FieldsOf, Match, Worry

UNKNOWN = "\0"
# Fewer tokens of a broken pattern than this turn up by chance.
SHORTEST_REMNANT = 3
# What is left of a value's certainty after each kind of guess.
BROKEN, AMBIGUOUS, OPEN_ENDED, GROWN = 0.95, 0.8, 0.6, 0.7
QUOTED = 60


class Stretch(NamedTuple):
    """Tokens from `start` to `end`. An open side has no pattern to bound it."""

    start: int
    end: int
    open_start: bool = False
    open_end: bool = False
    certainty: float = 1.0


class TokenMatcher:
    def __init__(self, nodes: Sequence[Node], tokenisation: Tokenisation, fields_of: FieldsOf):
        self.nodes, self._tokenisation, self.fields_of = nodes, tokenisation, fields_of
        tokens = dict.fromkeys(token for node in nodes for token in node.pattern)
        self._symbols = {token: chr(number) for number, token in enumerate(tokens, 1)}
        self.patterns = ["".join(map(self._symbols.__getitem__, node.pattern)) for node in nodes]
        self.wanted = leading_to(nodes, fields_of)

    def __call__(self, page: Page) -> Match:
        stream = TokenStream(page, self._tokenisation)
        text = "".join([self._symbols.get(token, UNKNOWN) for token in stream.tokens])
        walk = _Walk(self, stream, text)
        walk.visit(0, Stretch(0, len(text)))
        walk.check_lists()
        walk.match.page = page
        return walk.match


class _Walk:
    def __init__(self, matcher: TokenMatcher, stream: TokenStream, text: str) -> None:
        self._matcher, self._stream, self._text = matcher, stream, text
        self._deadline = Deadline(MATCHING_TIME, "Matching the page")
        self._taken = 0
        """The end of the last value, so that no token is given to two groups."""
        self.match = Match()

    def visit(self, index: int | None, stretch: Stretch) -> None:
        while index is not None and index in self._matcher.wanted and stretch.start < stretch.end:
            self._deadline.check()
            node = self._matcher.nodes[index]
            if node.group is not None:
                self._capture(node, node.group, stretch)
                return
            if starts := self._occurrences(index, stretch):
                stretch = self._cut(index, starts, stretch)
            else:
                stretch = self._go_on_without(index, stretch)
            index = node.suffix

    def _occurrences(self, index: int, stretch: Stretch) -> list[int]:
        pattern, starts, start = self._matcher.patterns[index], [], stretch.start
        while (start := self._text.find(pattern, start, stretch.end)) >= 0:
            starts.append(start)
            start += len(pattern)
        return starts

    def _cut(self, index: int, starts: list[int], stretch: Stretch) -> Stretch:
        """Visit the prefix and the separators, and return the suffix's stretch."""
        node, size = self._matcher.nodes[index], len(self._matcher.patterns[index])
        if not node.closure and len(starts) > 1:
            starts = [self._likeliest(node, starts, size, stretch)]
            stretch = stretch._replace(certainty=stretch.certainty * AMBIGUOUS)
        self.visit(node.prefix, stretch._replace(end=starts[0], open_end=False))
        for start, end in pairwise(starts):
            self.visit(node.separator, Stretch(start + size, end, certainty=stretch.certainty))
        return stretch._replace(start=starts[-1] + size, open_start=False)

    def _likeliest(self, node: Node, starts: list[int], size: int, stretch: Stretch) -> int:
        """The first occurrence that leaves the children's patterns on their own sides."""
        if stretch.open_start and not stretch.open_end:
            return starts[-1]
        before = "" if node.prefix is None else self._matcher.patterns[node.prefix]
        earliest = self._text.find(before, stretch.start, stretch.end) + len(before)
        return next((start for start in starts if start >= earliest), starts[0])

    def _go_on_without(self, index: int, stretch: Stretch) -> Stretch:
        node, pattern = self._matcher.nodes[index], self._matcher.patterns[index]
        stretch = stretch._replace(certainty=stretch.certainty * BROKEN)
        head = self._remnant(pattern, stretch, from_start=True)
        rest = stretch if head is None else stretch._replace(start=head[1])
        tail = self._remnant(pattern, rest, from_start=False)
        if head is not None:
            self.visit(node.prefix, stretch._replace(end=head[0], open_end=False))
        else:
            end = stretch.end if tail is None else tail[0]
            self.visit(node.prefix, stretch._replace(end=end, open_end=True))
        if tail is not None:
            return stretch._replace(start=tail[1], open_start=False)
        return rest._replace(open_start=True)

    def _remnant(
        self, pattern: str, stretch: Stretch, *, from_start: bool
    ) -> tuple[int, int] | None:
        """Where the longest head, or tail, of a broken pattern stands, if it stands just once."""

        def piece(size: int) -> tuple[str, int, int]:
            return pattern[:size] if from_start else pattern[-size:], stretch.start, stretch.end

        size = bisect(range(1, len(pattern)), False, key=lambda n: self._text.find(*piece(n)) < 0)
        if size < SHORTEST_REMNANT or self._text.count(*piece(size)) > 1:
            return None
        return (start := self._text.find(*piece(size))), start + size

    def _capture(self, node: Node, group: str, stretch: Stretch) -> None:
        start, end, open_start, open_end, certainty = stretch
        lexemes = self._stream.lexemes
        if open_start or open_end:
            start = end - 1 if open_start else start
            end, certainty = start + 1, certainty * OPEN_ENDED
            if (open_start and open_end) or node.tags:
                if not node.optional:
                    self._warn(group, "may be missing a value, as the markup around it has changed")
                return
        if start < self._taken:
            return
        if text := self._stream.value(start, end):
            if sum(lexeme.kind == "tag" for lexeme in lexemes[start:end]) > node.tags:
                certainty *= GROWN
                if not node.tags and _runs_across_blocks(lexemes[start:end]):
                    problem = "was one text in the learning pages, and here it is several"
                    self._warn(group, f"{problem}: “{text[:QUOTED]}”")
            self._taken = end
            place = TokenPlace(self._stream, start, end)
            self.match.captured.append(Captured((start,), group, text, certainty, place))

    def _warn(self, group: str, problem: str) -> None:
        self.match.worries.append((group, Worry("markup", problem)))

    def check_lists(self) -> None:
        """Worry about a repeated value that stands more often than it was taken.

        A value's kin are the texts between the same two tags, where the first has a class.
        """
        tokens, taken = self._stream.tokens, {value.trail[0] for value in self.match.captured}
        frames: dict[tuple[str, str], list[str]] = {}
        for (start,), group, *_ in self.match.captured:
            if 0 < start < len(tokens) - 1 and " class=" in tokens[start - 1]:
                frames.setdefault((tokens[start - 1], tokens[start + 1]), []).append(group)
        for index in range(1, len(tokens) - 1):
            if index not in taken and (
                groups := frames.pop((tokens[index - 1], tokens[index + 1]), None)
            ):
                reason = f"may be incomplete: “{tokens[index][:QUOTED]}” looks like one more value"
                self.match.worries += [(group, Worry(SKIPPED, reason)) for group in set(groups)]


def _runs_across_blocks(lexemes: list[Lexeme]) -> bool:
    texts = [index for index, lexeme in enumerate(lexemes) if lexeme.kind == "text"]
    return bool(texts) and any(each.is_break for each in lexemes[texts[0] : texts[-1]])
