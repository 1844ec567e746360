"""A model file is read from its JSON, and written as JSON that a person can read."""

import json
import re
from collections import Counter
from pathlib import Path

from pydantic import ValidationError

from ...errors import BenchtrialError, suggest
from ...user_objects import UserObject
from .parts import VERSION, ModelFile, SavedEquation

_KEY = "benchtrial_model"
_PICKLE = re.compile(rb"\x80|c[\w.]+\n[\w.]+\n")
_WIDTH = 100


def is_pickle(path: Path) -> bool:
    """One of the oldest protocols has no mark, but starts by naming a module."""
    with path.open("rb") as file:
        return bool(_PICKLE.match(file.read(200)))


def read_model_file(path: Path) -> ModelFile:
    if not path.is_file():
        raise BenchtrialError(f"There is no file {path}.")
    if is_pickle(path):
        raise BenchtrialError(
            f"{path} is a pickle, which can run code, and was not opened. Ask its author for a model file."
        )
    try:
        keys = json.loads(path.read_bytes(), object_pairs_hook=_once_each)
    except (ValueError, RecursionError) as error:
        raise BenchtrialError(
            f"{path} is not a model file, or is damaged: it cannot be read as JSON ({error})."
        ) from None
    if not isinstance(keys, dict) or _KEY not in keys:
        raise BenchtrialError(f'{path} is not a model file: it lacks "{_KEY}": {VERSION}.')
    if (version := keys[_KEY]) != VERSION:
        remedy = "Upgrade benchtrial" if isinstance(version, int) and version > VERSION else "Correct it"
        raise BenchtrialError(f"{path} has the version {version!r:.20}, and not {VERSION}. {remedy}.")
    try:
        return ModelFile.model_validate(keys)
    except ValidationError as error:
        raise BenchtrialError(f"The model file {path} cannot be used: {_fault(error)}") from None


def _once_each(pairs: list[tuple[str, UserObject]]) -> dict[str, UserObject]:
    if len(keys := dict(pairs)) < len(pairs):
        raise ValueError(f"{Counter(key for key, _ in pairs).most_common(1)[0][0]!r} is given twice")
    return keys


def _fault(error: ValidationError) -> str:
    """A misspelt key comes first, as it also makes the right one seem absent."""
    first = min(error.errors(), key=lambda one: one["type"] != "extra_forbidden")
    *place, last = [str(part) for part in first["loc"] if part not in ("float", "str")] or [""]
    where = ".".join([*place, last])
    if first["type"] == "extra_forbidden":
        known = (
            SavedEquation.model_fields if "equations" in place else () if place else ModelFile.model_fields
        )
        return f"{where} is no key of it. {suggest(last, known) if known else ''}".strip()
    if first["type"] == "missing":
        return f"it lacks {where}."
    if first["type"] == "value_error":
        return f"{f'in {where}, ' * bool(where)}{first['ctx']['error']}."
    return f"{first['msg'].replace('Input', where, 1) if 'Input' in first['msg'] else f'in {where}, ' + first['msg']}."


def as_text(file: ModelFile) -> str:
    return _laid_out(file.model_dump(exclude_defaults=True), "") + "\n"


def _laid_out(thing: UserObject, margin: str) -> str:
    """What is short, or only a list of numbers, takes one line."""
    inner = margin + "  "
    if isinstance(thing, dict) and (len(thing) > 3 or len(json.dumps(thing)) > _WIDTH):
        parts = [
            f"{json.dumps(key, ensure_ascii=False)}: {_laid_out(own, inner)}" for key, own in thing.items()
        ]
    elif isinstance(thing, list) and thing and isinstance(thing[0], dict):
        parts = [_laid_out(own, inner) for own in thing]
    else:
        return json.dumps(thing, ensure_ascii=False, allow_nan=False)
    opening, closing = "{}" if isinstance(thing, dict) else "[]"
    return f"{opening}\n{inner}" + f",\n{inner}".join(parts) + f"\n{margin}{closing}"
