"""Copy into a script the helpers that it calls, those that they call, and their imports."""

import ast
import inspect
import sys
from collections.abc import Sequence
from itertools import groupby
from types import ModuleType
from typing import Any, NamedTuple

from studio.engine.export.helpers import plain, thorough


class _Helper(NamedTuple):
    source: str
    uses: frozenset[str]
    is_constant: bool


def _names(source: str) -> frozenset[str]:
    """Those that the code reads and does not bind. A variable may have a helper's name."""
    nodes = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)]
    return frozenset({n.id for n in nodes} - {n.id for n in nodes if isinstance(n.ctx, ast.Store)})


def _read(module: ModuleType) -> tuple[dict[str, _Helper], dict[str, str]]:
    """What it defines, in its order, and from where it imports each name: "" for a module."""
    source = inspect.getsource(module)
    lines, helpers = source.splitlines(), {}
    imports: dict[str, str] = {}
    for node in ast.parse(source).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            imports |= {each.name: getattr(node, "module", "") for each in node.names}
        elif isinstance(node, ast.Assign | ast.FunctionDef | ast.ClassDef):
            start = node.lineno - 1 - lines[node.lineno - 2].startswith("#")
            name = ast.unparse(node.targets[0]) if isinstance(node, ast.Assign) else node.name
            text = "\n".join(lines[start : node.end_lineno])
            helpers[name] = _Helper(text, _names(text), isinstance(node, ast.Assign))
    return helpers, imports


_THOROUGH, _THOROUGH_IMPORTS = _read(thorough)
PLAIN, _PLAIN_IMPORTS = _read(plain)
_IMPORTS = _THOROUGH_IMPORTS | _PLAIN_IMPORTS | {"sys": "", "Path": "pathlib"}


def _helpers(plain: frozenset[str]) -> dict[str, _Helper]:
    """`plain` names those of which a script gets the plain twin."""
    return _THOROUGH | {name: PLAIN[name] for name in plain}


def called(code: Sequence[str], plain: frozenset[str]) -> set[str]:
    """The names that the code needs, by itself or through helpers."""
    helpers, used = _helpers(plain), {name for each in code for name in _names(each)}
    while more := {n for name in used & helpers.keys() for n in helpers[name].uses} - used:
        used |= more
    return used


def with_helpers(own: Sequence[str], main: str, plain: frozenset[str]) -> str:
    used = called([*own, main], plain)
    copied = [helper for name, helper in _helpers(plain).items() if name in used]
    top = "\n\n".join(
        filter(
            None, [*_imports(used), "\n".join(each.source for each in copied if each.is_constant)]
        )
    )
    return "\n\n\n".join(
        [top, *own, *(each.source for each in copied if not each.is_constant), main]
    )


def _imports(used: set[str]) -> list[str]:
    """Those of the standard library, and the others."""
    names = sorted(used & _IMPORTS.keys(), key=lambda name: (_IMPORTS[name], name))
    blocks: dict[bool, list[str]] = {True: [], False: []}
    for origin, some in groupby(names, lambda name: _IMPORTS[name] or name):
        own = list(some)
        line = f"from {origin} " * bool(_IMPORTS[own[0]]) + f"import {', '.join(own)}"
        blocks[origin.partition(".")[0] in sys.stdlib_module_names].append(line)
    return ["\n".join(lines) for lines in blocks.values()]


def loaded(plain: frozenset[str]) -> dict[str, Any]:
    """All helpers, ready to be called."""
    sources = [each.source for each in _helpers(plain).values()]
    program: dict[str, Any] = {}
    exec("\n".join([*_imports(set(_IMPORTS)), *sources]), program)
    return program
