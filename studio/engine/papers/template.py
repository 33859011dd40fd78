"""A template over the token stream."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import count
from typing import Self

from studio.engine.papers.matcher import TokenMatcher
from studio.engine.papers.nodes import Node, check_tree, closures, expression_of, pruned
from studio.engine.papers.simplify import NEAR, fold, simplify
from studio.engine.papers.tokens import Tokenisation
from studio.engine.papers.twins import as_records, find_twins
from studio.engine.rules import (
    Capture,
    FieldsOf,
    Literal,
    Matcher,
    OutlineNode,
    Part,
    Repeat,
    Repetition,
    Template,
    groups_in,
    pieces,
)

_SHOWN = 120


class TokenTemplate(Template, frozen=True):
    nodes: tuple[Node, ...]
    tokenisation: Tokenisation

    def __post_init__(self) -> None:
        check_tree(self.nodes, self.group_names)

    @cached_property
    def _parts(self) -> list[Part]:
        return expression_of(self.nodes)

    def matcher(self, fields_of: FieldsOf) -> Matcher:
        return TokenMatcher(self.nodes, self.tokenisation, fields_of)

    def repetitions(self, groups: FieldsOf) -> list[Repetition]:
        found = []
        for index, number in closures(self.nodes).items():
            if (separator := self.nodes[index].separator) is not None:
                inside = groups_in(expression_of(self.nodes, separator))
                if heights := {group: 0 for group in inside if group in groups}:
                    found.append(Repetition(f"R{number}", "repetition", heights, True))
        # Where lists were equally long, and always with `pairwise`, each record has groups of its
        # own. Their labels then tell the records apart: a new one starts when a field comes again.
        looped = {name for each in found for group in each.heights for name in groups[group]}
        counts = Counter(name for names in groups.values() for name in names)
        again = {name for name, count in counts.items() if count > 1} | looped
        if heights := {group: 0 for group, names in groups.items() if again.intersection(names)}:
            found.append(Repetition("R0", "round of the fields", heights, True, is_likely=False))
        return found

    def only(self, groups: Collection[str]) -> Self:
        kept = tuple(group for group in self.groups if group.name in groups)
        return self.but(groups=kept, nodes=pruned(self.nodes, groups))

    def expression(self, simplified_for: FieldsOf | None = None) -> Sequence[Part]:
        return simplify(self._parts, simplified_for) if simplified_for else self._parts

    @cached_property
    def twins(self) -> Mapping[str, tuple[str, ...]]:
        return {group: some for some in find_twins(self._parts) for group in some}

    def excerpt(self, shown: Mapping[str, str], leads: Mapping[str, str]) -> Sequence[Part]:
        return fold(as_records(self._parts, leads), shown, NEAR)

    def specimens(self, fields_of: FieldsOf) -> list[str]:
        return self._specimens

    @cached_property
    def _specimens(self) -> list[str]:
        numbers = count(1)
        return ["".join(_spelt(self._parts, numbers, times)) for times in (2, 3)]

    def outline(self) -> list[OutlineNode]:
        if self.learner == "pairwise":
            flat = pieces(self._parts, {}, by_field=False)
            return [
                OutlineNode(0, _shorten(piece.text), (piece.group,) if piece.group else ())
                for piece in flat
                if piece.kind != "operator"
            ]
        outline = []
        places = {0: (0, "pages")}
        for index, node in enumerate(self.nodes):
            depth, side = places.pop(index)
            sides = {node.prefix: "prefixes", node.separator: "separators", node.suffix: "suffixes"}
            places |= {child: (depth + 1, sides[child]) for child in node.children}
            notes = ["optional"] * node.optional + ["repeats"] * bool(node.closure)
            heading = f"{side} ({', '.join(notes)})" if notes else side
            text = f"{heading}: {_shorten(''.join(node.pattern))}".strip()
            outline.append(OutlineNode(depth, text, (node.group,) if node.group else ()))
        return outline


def _spelt(parts: Sequence[Part], numbers: Iterator[int], times: int) -> Iterator[str]:
    for part in parts:
        match part:
            case Literal(text):
                yield text.replace("/>", ">").replace(">", ">\n" if text[1:2] == "/" else " >\n")
            case Capture():
                yield f"value{next(numbers)} "
            case Repeat(body, operator):
                for _ in range(1 if operator == "?" else times):
                    yield from _spelt(body, numbers, times - (operator != "?" and times > 1))


def _shorten(text: str) -> str:
    return text if len(text) <= _SHOWN else f"{text[: _SHOWN // 2]} … {text[-_SHOWN // 2 :]}"
