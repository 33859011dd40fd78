"""What a group's learning values say about it."""

from collections.abc import Sequence

from studio.engine.features import Likeness
from studio.engine.rules.template import Group

_CONSTANT_SHOWN = 80


def describe_values(name: str, values: Sequence[tuple[int, str]], pages: int) -> tuple[Group, str]:
    """From texts with their pages' numbers: the group, and its text if it never changes."""
    by_page: dict[int, list[str]] = {}
    for page, text in values:
        by_page.setdefault(page, []).append(text)
    texts = [text for _, text in values]
    is_one_text = len(set(texts)) == 1
    if len(by_page) == 1:
        varies = pages > 1 or not is_one_text
    else:
        varies = not is_one_text and len(set(map(tuple, by_page.values()))) > 1
    constant = texts[0][:_CONSTANT_SHOWN] if is_one_text and not varies else ""
    return Group(name, varies, Likeness.of(texts), once=len(by_page) == len(values)), constant
