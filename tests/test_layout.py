"""The source keeps its shape. `lint-imports` checks the layers and the circles."""

import ast
import re
from collections import defaultdict
from importlib.util import resolve_name

from helpers import ROOT

SOURCE = ROOT / "src"
MODULES = {
    ".".join(path.relative_to(SOURCE).with_suffix("").parts): ast.parse(path.read_text("utf-8"))
    for path in sorted(SOURCE.rglob("*.py"))
}


def imports_of(module):
    for node in ast.walk(MODULES[module]):
        if isinstance(node, ast.ImportFrom) and node.level:
            origin = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            yield from ((origin, alias.name) for alias in node.names)


def definitions(module, name):
    """A name's statements, followed through re-exports. A module stands for all that is public in it."""
    if whole := MODULES.get(f"{module}.{name}"):
        return [(f"{module}.{name}", node) for node in whole.body if not name_of(node).startswith("_")]
    module = module if module in MODULES else f"{module}.__init__"
    own = [(module, node) for node in MODULES[module].body if name_of(node) == name]
    passed_on = (definitions(origin, name) for origin, one in imports_of(module) if one == name)
    return own or [found for every in passed_on for found in every]


def name_of(node):
    target = node.targets[0] if isinstance(node, ast.Assign) else getattr(node, "target", None)
    return getattr(node, "name", None) or getattr(target, "id", "_")


def shows_any(node):
    """In a signature, a field or an alias, and not in what is private or in a body."""
    if isinstance(node, ast.ClassDef):
        public = (one for one in node.body if not name_of(one).startswith("_") or name_of(one) == "__init__")
        return any(map(shows_any, public))
    parts = [node.args, node.returns] if isinstance(node, ast.FunctionDef) else [node]
    return any(getattr(one, "id", "") == "Any" for part in filter(None, parts) for one in ast.walk(part))


def test_the_check_for_any_sees_fields_and_signatures_alone():
    assert shows_any(ast.parse("class A:\n  def f(self) -> dict[str, Any]: ...").body[0])
    assert not shows_any(ast.parse("def f(x: int):\n  y: Any = x").body[0])


def test_no_any_crosses_the_border_of_a_package():
    crossing = {
        f"{home}.{name_of(node)}"
        for module in MODULES
        for origin, name in imports_of(module)
        for home, node in definitions(origin, name)
        if home.split(".")[1] not in (module.split(".")[1], "user_objects") and shows_any(node)
    }
    assert sorted(crossing - {"benchtrial.tables.TableRow"}) == []  # the columns of a table have no types yet


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for module, tree in MODULES.items():
        for node in tree.body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                homes[node.name].append(module)
    assert {name: modules for name, modules in homes.items() if len(modules) > 1} == {}


def test_the_page_on_architecture_names_what_exists():
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    for path in re.findall(r"`([\w/]+(?:\.py|\.toml|/))`", page):
        assert any((start / path).exists() for start in (ROOT, SOURCE, SOURCE / "benchtrial")), path
    defined = {name_of(node) for tree in MODULES.values() for node in tree.body}
    assert set(re.findall(r"`([A-Z]\w+)`", page)) <= defined
