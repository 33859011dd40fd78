"""Learning pages as Texts, one character a token, and a trinary tree of them as a template."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass

from studio.engine.errors import LearningError
from studio.engine.features import Fingerprint, Likeness
from studio.engine.limits import Deadline
from studio.engine.page import Page
from studio.engine.papers.nodes import MAX_NESTING, Node
from studio.engine.papers.template import TokenTemplate
from studio.engine.papers.tokens import Lexeme, Tokenisation, TokenStream, value_of
from studio.engine.rules import Group, generated_names


@dataclass(eq=False)
class TrinaryNode:
    """The paper's Node. Its children are the prefixes, the separators and the suffixes."""

    texts: list[str]
    has_nil: bool = False
    pattern: str = ""
    children: tuple["TrinaryNode", ...] = ()

    @property
    def is_optional(self) -> bool:
        return any(self.texts) and not all(self.texts)

    @property
    def has_variability(self) -> bool:
        return len(set(self.texts)) > 1


class Corpus:
    def __init__(self, pages: Sequence[Page], tokenisation: Tokenisation, deadline: Deadline):
        if len(pages) < 2:
            raise LearningError(
                "There is only one page, and this learner finds the template by comparing pages. "
                "Add another page of the same kind."
            )
        self._pages, self._tokenisation = pages, tokenisation
        self._meaning: dict[str, tuple[str, Lexeme]] = {}
        self.texts: list[str] = []
        symbols: dict[str, str] = {}
        for page in pages:
            deadline.check()
            stream = TokenStream(page, tokenisation)
            if len(symbols) + len(stream.tokens) > sys.maxunicode:
                raise LearningError("The pages hold over a million tokens. Learn from fewer pages.")
            for token, lexeme in zip(stream.tokens, stream.lexemes, strict=True):
                if token not in symbols:
                    symbols[token] = chr(len(symbols))
                    self._meaning[symbols[token]] = (token, lexeme)
            self.texts.append("".join([symbols[token] for token in stream.tokens]))

    def is_tag(self, symbol: str) -> bool:
        return self._meaning[symbol][1].kind == "tag"

    def learn_template(self, learner: str, root: TrinaryNode) -> TokenTemplate:
        """Fig. 8, as data: `nodes.py` says what each node adds to the expression."""
        if not root.has_variability:
            raise LearningError(
                "The pages are identical but for scripts, comments or attributes, so nothing tells "
                "template from data. Add a page of the same kind with other content."
            )
        if not root.pattern or sum(map(bool, root.texts)) < 2:
            raise LearningError(
                "The pages share nothing: no run of tokens as long as min is in all of them. "
                "Learn from pages of one template, or lower min."
            )
        nodes: list[Node] = []
        groups: list[Group] = []
        names = generated_names()
        stack = [(root, 0, -1, "")]
        while stack:  # In pre-order, so that groups are named from left to right.
            source, nesting, parent, side = stack.pop()
            if parent >= 0:
                nodes[parent] = nodes[parent].but(**{side: len(nodes)})
            if source.pattern and nesting < MAX_NESTING:
                prefixes, separators, suffixes = source.children
                inner = nesting + source.is_optional
                sides = (suffixes, inner, "suffix"), (separators, inner + 1, "separator")
                for child, depth, name in (*sides, (prefixes, inner + 1, "prefix")):
                    if any(child.texts):
                        stack.append((child, depth, len(nodes), name))
                node = Node(self._tokens(source.pattern), optional=source.is_optional)
                if separators.texts:
                    node = node.but(closure="*" if separators.has_nil else "+")
            elif source.has_variability:
                seen = ([self._meaning[symbol][1] for symbol in text] for text in source.texts)
                likeness = Likeness.of([value_of(lexemes) for lexemes in seen if lexemes])
                groups.append(Group(next(names), bool(likeness.shapes), likeness))
                tags = max(sum(map(self.is_tag, text)) for text in source.texts)
                node = Node(group=groups[-1].name, tags=tags, optional=source.is_optional)
            else:
                node = Node(self._tokens(source.texts[0]))
            nodes.append(node)
        if not groups:
            raise LearningError(
                "The pages differ only in parts that some have and others lack, so no value "
                "varies. Add a page of the same kind with other content."
            )
        learnt_from = tuple(page.sha256 for page in self._pages)
        return TokenTemplate(
            2, learner, learnt_from, Fingerprint(), tuple(groups), tuple(nodes), self._tokenisation
        )

    def _tokens(self, text: str) -> tuple[str, ...]:
        return tuple(self._meaning[symbol][0] for symbol in text)
