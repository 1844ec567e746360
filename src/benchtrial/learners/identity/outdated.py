"""Functions and constants that their file no longer holds, because it was edited after it was imported."""

import ast
from collections.abc import Iterable, Iterator
from contextlib import suppress
from inspect import unwrap
from types import CodeType, FunctionType, MappingProxyType
from typing import Any

from .content import content_digest
from .provenance import Provenance

_CHANGING = {*dir(list), *dir(dict), *dir(set)} - {*dir(tuple), *dir(frozenset), *dir(MappingProxyType)}


def outdated_code(
    functions: Iterable[FunctionType], file: str, tree: ast.Module, compiled: CodeType
) -> list[str]:
    """A description of each. An edit to comments or blank lines outdates none."""
    describe = Provenance().bytecode
    written = set(map(describe, _code_in(compiled)))
    definitions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    found = set()
    for function in map(unwrap, functions):
        if not isinstance(function, FunctionType) or function.__code__.co_filename != file:
            continue
        code = function.__code__
        defaults = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
        namesakes = [node for node in definitions if node.name == code.co_name]
        same_defaults = not namesakes or any(_has_defaults(node, defaults) for node in namesakes)
        if describe(code) not in written or not same_defaults:
            found.add(repr([code.co_qualname, describe(code), content_digest(defaults)]))
    return sorted(found)


def is_constant(name: str, tree: ast.Module) -> bool:
    """Whether the file assigns it once, and has no way to change it afterwards."""
    assignments = 0
    for node in ast.walk(tree):
        match node:
            case ast.Name(own, ast.Store()) | ast.Attribute(_, own, ast.Store()) if own == name:
                assignments += 1
            case ast.alias(own, other) if (other or own) in (name, "*"):
                return False
            case ast.Subscript(holder, _, ast.Store() | ast.Del()) if _mentions(holder, name):
                return False
            case ast.Attribute(holder, method) if method in _CHANGING and _mentions(holder, name):
                return False
    return assignments == 1


def _mentions(expression: ast.expr, name: str) -> bool:
    return any(
        name in (getattr(node, "id", None), getattr(node, "attr", None)) for node in ast.walk(expression)
    )


def _code_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _code_in(inner)


def _has_defaults(node: ast.FunctionDef, values: list[Any]) -> bool:
    """As far as they are written out, and cannot have changed in use as a list can."""
    written = [*node.args.defaults, *filter(None, node.args.kw_defaults)]
    for default, value in zip(written, values, strict=False):
        with suppress(ValueError, TypeError):
            literal = ast.literal_eval(default)
            if not isinstance(literal, list | dict | set) and repr(literal) != repr(value):
                return False
    return len(written) == len(values)
