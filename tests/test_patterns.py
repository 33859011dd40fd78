"""The studio's own patterns mean the same on every Python that it runs on.

Before 3.11.5, which is later than Debian 12's, `re` loses its place when the body of `(?:ab)*+`
fails halfway. It does not with an atomic body, as in `(?>ab)*+`.
"""

import pkgutil
import re
from importlib import import_module
from re import _constants, _parser

import pytest

import studio
from studio.engine.page import Cut


def is_unsafe(tree):
    if isinstance(tree, tuple) and tree and tree[0] is _constants.POSSESSIVE_REPEAT:
        body = tree[1][2]
        is_atomic = len(body) == 1 and body[0][0] is _constants.ATOMIC_GROUP
        is_one_character = len(body) == 1 and body[0][0].name in (
            "IN",
            "ANY",
            "LITERAL",
            "NOT_LITERAL",
        )
        if not (is_atomic or is_one_character):
            return True
    return isinstance(tree, tuple | list | _parser.SubPattern) and any(map(is_unsafe, tree))


@pytest.mark.parametrize(
    ("pattern", "unsafe"), [("x(a|(?:ab)?+)", True), ("(?>ab)*+[ab]++", False)]
)
def test_an_unsafe_repeat_is_noticed(pattern, unsafe):
    assert is_unsafe(_parser.parse(pattern)) is unsafe


def test_no_pattern_has_one():
    patterns = {"a cut": Cut(before="by", lenient=True)._compiled} | {
        f"{module.name}.{name}": value
        for module in pkgutil.walk_packages(studio.__path__, "studio.")
        if module.name.startswith(("studio.engine.", "studio.formats."))
        for name, value in vars(import_module(module.name)).items()
        if isinstance(value, re.Pattern)
    }
    assert [n for n, p in patterns.items() if is_unsafe(_parser.parse(p.pattern, p.flags))] == []
