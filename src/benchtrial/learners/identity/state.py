"""What decides a learner's results, and shows neither in its parameters nor in the text of its own files."""

import ast
import dis
import os
import sys
from collections.abc import Iterator
from importlib.machinery import PathFinder
from importlib.util import resolve_name
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from ...masking import is_secret, secrets_in
from .content import content_digest
from .importing import is_users_file, is_users_own
from .outdated import is_constant, outdated_code
from .provenance import Provenance, names_in, short_digest

_PLAIN = (bool, int, float, str, bytes, list, tuple, dict, set, frozenset, np.generic, np.ndarray)


class State:
    """Digests by name. Most learners have none, and so keep the identity that an earlier release gave them."""

    def __init__(self, described: Provenance) -> None:
        self._described, self._reached = described, Provenance()
        self._found: dict[str, str] = {}
        self._notebook_code: list[Any] = []
        self._file_code: list[Any] = []
        self.outdated_files: list[str] = []  # known once the digests are

    @property
    def own_modules(self) -> list[ModuleType]:
        return list(dict.fromkeys([*self._described.own_modules, *self._reached.own_modules]))

    def add(self, name: str, value: Any) -> None:
        if is_secret(name, value):
            self._described.secrets |= secrets_in(value, within_one=True)
        else:
            self._found[name] = content_digest(value, self._reach)

    def look_into(self, thing: Any) -> None:
        """For the user's code inside other things, such as a scorer."""
        content_digest(thing, self._reach)

    def digests(self) -> dict[str, str]:
        done: list[ModuleType] = []
        names = {name for thing in self._notebook_code for code in _code_of(thing) for name in names_in(code)}
        while modules := [module for module in self.own_modules if module not in done]:
            done += modules
            trees = {module: ast.parse(Path(str(module.__file__)).read_bytes()) for module in modules}
            for module, tree in trees.items():
                code = compile(tree, module.__name__, "exec", dont_inherit=True)
                names |= {*names_in(code)}
                self._add_imports(code, module.__package__ or "", _root_of(module))
                self._add_outdated(module, tree, code)
            for module, tree in trees.items():
                unlike_the_file = self._add_values(module, module.__name__, tree.body, names)
                if any(is_constant(name, tree) for name in unlike_the_file):
                    self.outdated_files.append(Path(str(module.__file__)).name)
        for code in (code for thing in self._notebook_code for code in _code_of(thing)):
            self._add_imports(code, "", "")
        found = self._reached.code | self._found
        return {name: found[name] for name in sorted(found) if name not in self._described.code}

    def _reach(self, thing: Any) -> None:
        module = thing if isinstance(thing, ModuleType) else sys.modules.get(thing.__module__)
        if getattr(thing, "__module__", None) == "__main__" and thing not in self._notebook_code:
            self._notebook_code.append(thing)
            self._reached.describe(thing)
            self.look_into(_used_by(thing))
        elif is_users_own(module):
            self._file_code.append(thing)
            self._reached.describe(thing)

    def _add_outdated(self, module: ModuleType, tree: ast.Module, code: CodeType) -> None:
        """What runs is the code in memory, so the file's digest must not stand for it."""
        things = [*vars(module).values(), *self._file_code]
        functions = {
            own for thing in things if isinstance(thing, type | FunctionType) for own in _functions_of(thing)
        }
        if found := outdated_code(functions, str(module.__file__), tree, code):
            self._found[f"{module.__name__}, as imported"] = content_digest(found)
            self.outdated_files.append(Path(str(module.__file__)).name)

    def _add_imports(self, code: CodeType, package: str, root: str) -> None:
        """The text of each file of the user's that the code imports, even if only while it is fitted."""
        for name in _imports(code, package):
            path = _file_of(name, root)
            if path and is_users_file(path) and name not in self._found:
                source = Path(path).read_bytes()
                self._found[name] = short_digest(source)
                inner = name if Path(path).stem == "__init__" else name.rpartition(".")[0]
                try:
                    self._add_imports(compile(source, name, "exec", dont_inherit=True), inner, root)
                except SyntaxError:  # the fit will say so, if it does import this
                    continue

    def _add_values(self, holder: Any, prefix: str, body: list[ast.stmt], used: set[str]) -> list[str]:
        """Values that the file does not spell out: imported, read from elsewhere, or changed since.

        It returns the names of those changed.
        """
        spelled, changed = dict(_literals(body)), []
        classes = {node.name: node.body for node in body if isinstance(node, ast.ClassDef)}
        for name, value in list(vars(holder).items()):
            if name in classes and isinstance(value, type):
                changed += self._add_values(value, f"{prefix}.{name}", classes[name], used)
            elif name in used and _is_data(name, value) and spelled.get(name) != content_digest(value):
                self.add(f"{prefix}.{name}", value)
                changed += [name] if name in spelled else []
        return changed


def _is_data(name: str, value: Any) -> bool:
    if isinstance(value, str) and os.path.isabs(value):  # where a study lies is no part of it
        return False
    if name.startswith("__") or isinstance(value, type | FunctionType | ModuleType):
        return False
    return (
        isinstance(value, _PLAIN)
        or (hasattr(type(value), "fit") and not hasattr(value, "rvs"))  # SciPy's families have a fit too
        or type(value).__module__.partition(".")[0] in ("pandas", "types", "argparse")
        or is_users_own(sys.modules.get(type(value).__module__))
    )


def _literals(body: list[ast.stmt]) -> Iterator[tuple[str, str]]:
    for node in body:
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value is not None:
            try:
                digest = content_digest(ast.literal_eval(node.value))
            except (ValueError, TypeError):
                continue
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            yield from ((target.id, digest) for target in targets if isinstance(target, ast.Name))


def _functions_of(thing: Any) -> list[FunctionType]:
    members = vars(thing).values() if isinstance(thing, type) else [thing]
    unwrapped = (getattr(member, "__func__", getattr(member, "fget", member)) for member in members)
    return [function for function in unwrapped if isinstance(function, FunctionType)]


def _code_of(thing: Any) -> list[CodeType]:
    return [function.__code__ for function in _functions_of(thing)]


def _used_by(thing: Any) -> list[Any]:
    used = list(getattr(thing, "__bases__", ()))
    for function in _functions_of(thing):
        used += [function.__globals__.get(name) for name in names_in(function.__code__)]
    return used


def _imports(code: CodeType, package: str) -> Iterator[str]:
    """Every module that it may import, with their parents."""
    instructions = [one for one in dis.get_instructions(code) if one.opname != "EXTENDED_ARG"]
    for level, members, one in zip(instructions, instructions[1:], instructions[2:], strict=False):
        if one.opname == "IMPORT_NAME":
            try:
                steps = resolve_name("." * level.argval + one.argval, package).split(".")
            except ImportError:
                continue
            yield from (".".join(steps[: end + 1]) for end in range(len(steps)))
            yield from (".".join([*steps, member]) for member in members.argval or ())
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _imports(inner, package)


def _root_of(module: ModuleType) -> str:
    path = Path(str(module.__file__))
    return str(path.parents[module.__name__.count(".") + (path.stem == "__init__")])


def _file_of(name: str, root: str) -> str | None:
    """Without importing it."""
    steps, places, origin = name.split("."), [root, *sys.path], None
    if steps[0] in ("benchtrial", "__main__") or steps[0] in sys.stdlib_module_names:
        return None
    for step in steps:
        spec = PathFinder.find_spec(step, places)
        if spec is None:
            return None
        places, origin = list(spec.submodule_search_locations or ()), spec.origin
    return origin
