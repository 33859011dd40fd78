"""No module or class of the studio has a cache, a lock or a variable that changes."""

import ast
import re
from pathlib import Path

import pytest

import studio

PACKAGE = Path(studio.__file__).parent
_STATEFUL = re.compile(
    r"cache|lru_cache|R?Lock|\w*Semaphore|Condition|Event|local|ContextVar|Weak\w+|Desk"
)
_CONTAINERS = {"dict", "list", "set", "Counter", "OrderedDict", "deque"}
_READ_BY_DJANGO = {"urlpatterns", "dependencies", "operations"}


def _name(node):
    node = node.value if isinstance(node, ast.Subscript) else node  # As in `dict[str, int]()`.
    return getattr(node, "id", None) or getattr(node, "attr", "")


def _run_at_import(node):
    """Of a function, that is its decorators and its defaults."""
    yield node
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
        parts = [*getattr(node, "decorator_list", ()), *node.args.defaults, *node.args.kw_defaults]
    elif isinstance(node, ast.ClassDef) and "Struct" in map(_name, node.bases):
        # msgspec gives each instance a copy of a field's default.
        parts = [each for each in node.body if not isinstance(each, ast.AnnAssign)]
    else:
        parts = ast.iter_child_nodes(node)
    for part in filter(None, parts):
        yield from _run_at_import(part)


def _is_empty_container(value):
    """It can only be there to be filled."""
    if isinstance(value, ast.Call):
        is_bare = not (value.args or value.keywords)
        return _name(value.func) == "defaultdict" or (is_bare and _name(value.func) in _CONTAINERS)
    return isinstance(value, ast.Dict | ast.List) and ast.unparse(value) in ("{}", "[]")


def shared_state(source):
    """The numbers of the lines that make some."""
    tree = ast.parse(source)
    found = [node for node in ast.walk(tree) if isinstance(node, ast.Global)]
    for node in _run_at_import(tree):
        used = [node.func] if isinstance(node, ast.Call) else getattr(node, "decorator_list", [])
        found += (each for each in used if _STATEFUL.fullmatch(_name(each)))
        if isinstance(node, ast.Assign | ast.AnnAssign) and _is_empty_container(node.value):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            found += [node] * (_name(target) not in _READ_BY_DJANGO)
    return sorted(node.lineno for node in found)


def test_no_module_or_class_keeps_state():
    found = [
        f"{path.relative_to(PACKAGE.parent)}:{line}"
        for path in sorted(PACKAGE.rglob("*.py"))
        for line in shared_state(path.read_text())
    ]
    assert found == [], "Give it an owner: see “What is kept, and by whom” in docs/architecture.md."


@pytest.mark.parametrize(
    "source",
    [
        "@cache\ndef f(): ...",
        "@functools.lru_cache(8)\ndef f(): ...",
        "class A:\n @staticmethod\n @functools.cache\n def f(): ...",
        "zones = cache(f)",
        "class A:\n lock = threading.RLock()",
        "def f(lock=Lock()): ...",
        "kept: dict[str, int] = {}",
        "class A:\n seen = []",
        "kept = dict[str, int]()",
        "kept = WeakKeyDictionary()",
        "def f():\n global x",
    ],
)
def test_shared_state_is_noticed(source):
    assert len(shared_state(source)) == 1


def test_state_with_an_owner_is_let_be():
    assert not shared_state(
        "NAMES = ['a']\n"
        "class Row(msgspec.Struct):\n"
        " names: list[str] = []\n"
        "class A:\n"
        " lock: Lock = field(default_factory=Lock)\n"
        " def __init__(self): self.find, self.lock, self.kept = cache(f), Lock(), {}\n"
        " @cached_property\n"
        " def b(self):\n"
        "  @cache\n"
        "  def inner(): ..."
    )
