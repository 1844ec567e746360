"""Options become a function's parameters, for `help`, `inspect.signature` and the stub that type checkers read."""

import inspect
import textwrap
from collections.abc import Iterable, Sequence
from inspect import Parameter

from .declaration import Declaration, options_of
from .kinds import written


def parameters_of(command: str, positional: Sequence[str]) -> list[Parameter]:
    declared = options_of(command)
    first = [
        _parameter(declared.pop(name), command).replace(kind=Parameter.POSITIONAL_OR_KEYWORD)
        for name in positional
    ]
    return first + [_parameter(one, command) for one in declared.values()]


def _parameter(declared: Declaration, command: str) -> Parameter:
    """None stands for an option that is not given."""
    default, annotation = declared.default_in(command), written(declared.kind).removesuffix(" | None")
    if declared.option.required:
        default = Parameter.empty
    elif not isinstance(default, bool):
        annotation += " | None"
        # To name a table's key is a choice, even at its default: `folds` then rules out `holdout`.
        if not default or ("." in (declared.key or "") and default is declared.default):
            default = None
    return Parameter(declared.name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def documented(docstring: str | None, declared: Iterable[Declaration], command: str | None = None) -> str:
    """Add the options to a docstring's arguments, which end where its example begins."""
    before, heading, example = inspect.cleandoc(docstring or "").partition("\n\nExample:")
    lines = [
        textwrap.fill(
            f"{one.name}: {one.help(command)}",
            100,
            initial_indent=" " * 4,
            subsequent_indent=" " * 8,
            break_on_hyphens=False,
        )
        for one in declared
    ]
    return "\n".join([before if "Args:" in before else f"{before}\n\nArgs:", *lines]) + heading + example
