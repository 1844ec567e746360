"""Typer is told of each option as a flag, and the flag's text becomes a value."""

from contextlib import suppress
from inspect import Parameter
from typing import Annotated, Any, get_args, get_origin

from typer import Argument, Option

from ..errors import BenchtrialError
from ..notices import option
from ..options import Declaration
from ..options.kinds import alternatives


def parameter(name: str, kind: Any, shown: object, default: object = Parameter.empty) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, shown])


def argument(name: str, kind: Any, placeholder: str, text: str) -> Parameter:
    return parameter(name, kind, Argument(metavar=placeholder, help=text))


def flag(declared: Declaration, command: str) -> Parameter:
    """One that is not given is left to the function's default."""
    kind, name = _parsed_as(declared), str(declared.flag)
    text = declared.help(command, _bare, flags=True) + " Repeatable." * (kind == list[str])
    placeholder = declared.option.placeholder or None
    shown = Option(f"--{name.replace('_', '-')}", metavar=placeholder, help=text, show_default=False)
    default = Parameter.empty if declared.option.required else False if kind is bool else None
    return parameter(name, kind, shown, default)


def _bare(value: object) -> str:
    return str(value) if any(map(str.isalnum, str(value))) else repr(value)


def _parsed_as(declared: Declaration) -> Any:
    """A list's flag is repeated, unless its placeholder shows commas."""
    kind, *others = alternatives(declared.kind)
    if get_origin(kind) is dict or (get_origin(kind) is list and "," not in declared.option.placeholder):
        return list[str]
    return kind if kind in (bool, int, float) and not others else str


def value_of(declared: Declaration, parsed: Any) -> object:
    """Read what typer left as text: NAME=VALUE pairs, numbers with commas, and a count that may be a word."""
    kinds = alternatives(declared.kind)
    if get_origin(kinds[0]) is dict:
        pairs = (pair.partition("=") for pair in parsed)
        inner = alternatives(get_args(kinds[0])[1])
        return {name.strip(): _read(text or "?", inner, declared.name) for name, _, text in pairs}
    return _read(parsed, kinds, declared.name) if isinstance(parsed, str) else parsed


def _read(text: str, kinds: list[Any], name: str) -> object:
    for number in (int, float):
        if number in kinds:
            with suppress(ValueError):
                return number(text)
        if any(get_origin(kind) is list and number in alternatives(*get_args(kind)) for kind in kinds):
            try:
                return [number(part) for part in text.split(",") if part.strip()]
            except ValueError:
                raise BenchtrialError(
                    f"{option(name)} takes numbers separated by commas, such as 100,200, not {text!r}."
                ) from None
    return text
