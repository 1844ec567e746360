"""Describe a learner's settings, code and libraries, so that a change in any of them is noticed."""

import hashlib
import re
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from ...masking import MASK, is_secret, masked, secrets_in
from .content import content_digest
from .importing import is_users_own

# Every release keeps the interface of the first, so a user's code that imports us rests on that one alone.
_OWN_INTERFACE = "0.1.0"

DISTRIBUTIONS = "scipy.stats."


def short_digest(*parts: bytes | str) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(hashlib.sha256(part.encode() if isinstance(part, str) else part).digest())
    return digest.hexdigest()[:16]


class Provenance:
    """Collects, from the things that it describes, the user's code and the libraries that they rest on."""

    def __init__(self) -> None:
        self.code: dict[str, str] = {}
        self.versions: dict[str, str] = {}
        self.own_modules: list[ModuleType] = []
        self.secrets: set[str] = set()  # they are masked, so that a new key is not a new learner

    def describe(self, thing: Any) -> Any:
        """Plain data that is the same in every process."""
        if thing is None or isinstance(thing, bool | int | str):
            return masked(thing)
        if isinstance(thing, float):
            return float(thing) if np.isfinite(thing) else repr(thing)
        if isinstance(thing, list | tuple):
            return [self.describe(item) for item in thing]
        if isinstance(thing, set | frozenset):
            return sorted(repr(self.describe(item)) for item in thing)
        if isinstance(thing, dict):
            self.secrets |= secrets_in({key: value for key, value in thing.items() if is_secret(key, value)})
            return {
                str(key): MASK if is_secret(key, value) else self.describe(value)
                for key, value in thing.items()
            }
        if isinstance(thing, partial):
            return self.describe([thing.func, thing.args, thing.keywords])
        if isinstance(thing, ModuleType):
            self._note_module(thing)
            return thing.__name__
        if isinstance(thing, type | FunctionType):
            return self._note_code(thing)
        kind = self._note_code(type(thing))
        if kind.startswith(DISTRIBUTIONS) and hasattr(thing, "rvs"):  # its pickle holds the global generator
            return {kind: _distribution(thing)}
        if hasattr(thing, "get_params"):
            return {kind: self.describe(thing.get_params(deep=False))}
        holds_secret = any(is_secret(*pair) for pair in getattr(thing, "__dict__", {}).items())
        if holds_secret and not hasattr(thing, "fit"):  # such as a service's client, whose parts refer to it
            self.describe({key: value for key, value in vars(thing).items() if is_secret(key, value)})
            return {kind: content_digest(thing)}
        if hasattr(thing, "fit") and hasattr(thing, "__dict__"):
            return {kind: self.describe(vars(thing))}
        from joblib import hash as content_hash

        try:
            return {kind: content_hash(thing)}
        except Exception:  # it cannot be pickled
            return {kind: re.sub(r" at 0x\w+", "", repr(thing))}

    def _note_code(self, thing: Any) -> str:
        name, module = f"{thing.__module__}.{thing.__qualname__}", sys.modules.get(thing.__module__)
        if thing.__module__ != "__main__" and module is not None:
            self._note_module(module)
            if not (is_users_own(module) and "<locals>" in name):
                return name
        # Defined in a notebook, a script or a function: only the code itself tells what it does.
        key = (
            f"{name}:{short_digest(self.bytecode(thing.__code__))}"
            if isinstance(thing, FunctionType)
            else name
        )
        if key not in self.code:
            self.code[key] = ""  # it may refer to itself
            self.code[key] = short_digest(repr(self.describe(_contents(thing))))
        return key

    def bytecode(self, code: CodeType) -> str:
        constants = [
            self.bytecode(c) if isinstance(c, CodeType) else self.describe(c) for c in code.co_consts
        ]
        return repr([code.co_code, code.co_names, constants])

    def _note_module(self, module: ModuleType) -> None:
        if not is_users_own(module):
            library = module.__name__.partition(".")[0]
            version = (
                _OWN_INTERFACE
                if library == "benchtrial"
                else getattr(sys.modules.get(library), "__version__", None)
            )
            if version and library not in sys.stdlib_module_names:
                self.versions[library] = str(version)
        elif module not in self.own_modules:
            self.own_modules.append(module)
            self.code[module.__name__] = short_digest(Path(str(module.__file__)).read_bytes())
            for value in list(vars(module).values()):
                used = (
                    value
                    if isinstance(value, ModuleType)
                    else sys.modules.get(getattr(value, "__module__", None) or "")
                )
                if used is not None and used.__name__ != "__main__":
                    self._note_module(used)


def _distribution(thing: Any) -> str:
    name = getattr(getattr(thing, "dist", thing), "name", "")
    arguments = [*map(str, getattr(thing, "args", ()))]
    arguments += [f"{key}={value}" for key, value in getattr(thing, "kwds", {}).items()]
    return f"{name}({', '.join(arguments)})" if arguments and _is_scipys(thing) else content_digest(thing)


def _is_scipys(frozen: Any) -> bool:
    """Whether its name tells which distribution it is."""
    family = getattr(frozen, "dist", None)
    return type(getattr(sys.modules["scipy.stats"], getattr(family, "name", ""), None)) is type(
        family
    ) and bool(family)


def _contents(thing: Any) -> list[Any]:
    """All that a function or a class refers to."""
    if isinstance(thing, type):
        members = {
            name: getattr(member, "__func__", getattr(member, "fget", member))
            for name, member in vars(thing).items()
        }
        plain = FunctionType | bool | int | float | str | tuple | list | dict
        return [
            thing.__bases__,
            {
                name: member
                for name, member in members.items()
                if isinstance(member, plain) and name != "__slotnames__"
            },
        ]
    code = thing.__code__
    positional = code.co_varnames[: code.co_argcount]
    used = {name: thing.__globals__[name] for name in names_in(thing.__code__) if name in thing.__globals__}
    return [
        thing.__defaults__ and _unless_secret(positional[-len(thing.__defaults__) :], thing.__defaults__),
        thing.__kwdefaults__,
        used,
        _unless_secret(code.co_freevars, [cell.cell_contents for cell in thing.__closure__ or ()]),
    ]


def _unless_secret(names: Sequence[str], values: Sequence[Any]) -> list[Any]:
    return [
        {name: value} if is_secret(name, value) else value for name, value in zip(names, values, strict=False)
    ]


def names_in(code: CodeType) -> list[str]:
    return [
        *code.co_names,
        *(name for inner in code.co_consts if isinstance(inner, CodeType) for name in names_in(inner)),
    ]
