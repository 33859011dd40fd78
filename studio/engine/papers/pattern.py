r"""A trinary tree as a pattern for the `regex` module, over a page with one token a line.

Written out as the notation reads, the expression can cut a page in so many ways that matching does
not end. The learner made just one cut: each stretch ends where its `stop`, the pattern of the node
above, first occurs. So the pattern commits at every cut, and looks for the stop before it enters an
optional or repeats. `<b>{A}</b>` becomes `<b>\n(?P<A>(?:[^<\n]*+\n)*?)</b>\n`.
"""

from collections.abc import Collection, Sequence

import regex

from studio.engine.papers.nodes import Node, leading_to

Tokens = tuple[str, ...]

# A longer repetitive literal can overrun the module's time-out.
CHUNK = 100
_TOKEN = r".*+\n"
_TEXT_TOKEN = r"[^<\n]*+\n"
_SKIP = f"(?:{_TOKEN})*?"


def lines(tokens: Sequence[str]) -> str:
    return "".join([f"{token}\n" for token in tokens])


def render(nodes: Sequence[Node], groups: Collection[str] | None = None) -> str:
    """With `groups`, the branches that lead to none of them are skipped."""
    kept = range(len(nodes)) if groups is None else leading_to(nodes, groups)

    def stretch(index: int | None, stop: Tokens) -> str:
        pieces, optionals = [], 0
        while index is not None and index in kept and (node := nodes[index]).group is None:
            if node.optional:
                pieces.append(f"(?:(?!{_literal(stop)})" if stop else "(?:")
                optionals += 1
            pattern = _literal(node.pattern)
            prefix = stretch(node.prefix, node.pattern)
            pieces.append(f"(?>{prefix}{pattern})" if prefix else pattern)
            if node.closure:
                another = _before(node.pattern, stop)
                if node.separator in kept:
                    body = stretch(node.separator, node.pattern) + pattern
                    pieces.append(f"(?:(?={another}){body}){node.closure}+(?!{another})")
                else:
                    pieces.append(f"(?:{another}){node.closure}+")
            index = node.suffix
        if index is not None:
            pieces.append(_group(nodes[index]) if index in kept else _SKIP)
        return "".join(pieces) + ")?" * optionals

    return stretch(0, ())


def _group(node: Node) -> str:
    return f"(?P<{node.group}>(?:{_TOKEN if node.tags else _TEXT_TOKEN})*?)"


def _before(pattern: Tokens, stop: Tokens) -> str:
    """Up to the end of the next `pattern`, if all of it lies before the next `stop`."""
    if not stop:
        return _SKIP + _literal(pattern)
    overlaps = (size for size in range(1, len(stop)) if pattern[-size:] == stop[:size])
    unshared = "".join(f"(?!{_literal(stop[size:])})" for size in overlaps)
    return f"(?:(?!{_literal(stop)}){_TOKEN})*?{_literal(pattern)}{unshared}"


def _literal(tokens: Tokens) -> str:
    text = lines(tokens)
    chunks = [
        regex.escape(text[start : start + CHUNK], literal_spaces=True).replace("\n", "n")
        for start in range(0, len(text), CHUNK)
    ]
    return chunks[0] if len(chunks) == 1 else "".join(f"(?>{chunk})" for chunk in chunks)
