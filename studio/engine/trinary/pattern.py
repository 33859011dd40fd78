"""An expression over tokens as a pattern for the `regex` module."""

from collections.abc import Mapping, Sequence
from itertools import groupby

import regex

from studio.engine.expression import Capture, Literal, Part, Repeat

# A longer repetitive literal can overrun the module's time-out.
CHUNK = 100


def render(parts: Sequence[Part], tags: Mapping[str, int]) -> str:
    """`tags` is the most tags that each group held. Holding it to that curbs backtracking."""
    pieces = []
    for is_literal, stretch in groupby(parts, lambda part: isinstance(part, Literal)):
        if is_literal:
            pieces.append(_literal("".join(p.text for p in stretch if isinstance(p, Literal))))
        else:
            pieces += [_part(part, tags) for part in stretch]
    return "".join(pieces)


def _literal(text: str) -> str:
    chunks = [
        regex.escape(text[start : start + CHUNK], literal_spaces=True)
        for start in range(0, len(text), CHUNK)
    ]
    return chunks[0] if len(chunks) == 1 else "".join(f"(?>{chunk})" for chunk in chunks)


def _part(part: Part, tags: Mapping[str, int]) -> str:
    match part:
        case Capture(group) if tags[group]:
            return f"(?P<{group}>[^<]*?(?:<[^<]*?){{0,{tags[group]}}}?)"
        case Capture(group):
            return f"(?P<{group}>[^<]*?)"
        case Repeat(body, operator):
            return f"(?:{render(body, tags)}){operator}"
    return ".*?"
