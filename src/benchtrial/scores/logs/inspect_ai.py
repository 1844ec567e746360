"""Inspect writes a log for each model and task: one JSON file, or an archive of them with the suffix .eval."""

import json
import zipfile
from collections.abc import Iterable
from hashlib import sha256
from math import nan
from pathlib import Path

from benchtrial.errors import BenchtrialError
from benchtrial.notices import Choice

from ...readers.formats.archive import read_member
from ...readers.formats.parser_errors import refusing_damage
from ...readers.formats.text.json_tables import Json, parse_json
from .log import Log, LoggedAnswer, flat_settings, refusing_other_shapes

TOOL = "Inspect"

_LETTERS = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}  # correct, partly so, incorrect, no answer
_WORDS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}


def is_log(document: Json) -> bool:
    return isinstance(document, dict) and {"version", "eval", "plan"} <= document.keys()


def read_archive(path: Path, group: str | None) -> Log:
    with refusing_damage(path, f"a log of {TOOL}"), zipfile.ZipFile(path) as archive:

        def member(name: str) -> Json:
            return parse_json(f"{path} ({name})", read_member(path, archive, name))

        names = dict.fromkeys(archive.namelist())  # A sample that was run again replaces its namesake.
        header = member("header.json" if "header.json" in names else "_journal/start.json")
        samples = (member(name) for name in names if name.startswith("samples/") and name.endswith(".json"))
        return read_log(path, header, samples, group)


def read_log(path: Path, header: Json, samples: Iterable[Json], group: str | None) -> Log:
    with refusing_other_shapes(path, TOOL):
        spec, plan = header["eval"], header["plan"]
        settings = {
            "model": spec.get("model_args"),
            "task": spec.get("task_args"),
            "generation": (spec.get("model_generate_config") or {}) | (plan.get("config") or {}),
            "solver": "+".join(step["solver"] for step in plan.get("steps", [])),
            "steps": {str(i): step.get("params") for i, step in enumerate(plan.get("steps", []))},
        }
        log = Log(TOOL, path, spec["model"], spec["task"], flat_settings(settings), {})
        if (status := header.get("status", "started")) != "success":
            log.unfinished = status
            return log
        scorers = (header.get("results") or {}).get("scores", [])
        rates = [one["name"] for one in scorers if "accuracy" in one.get("metrics", {})]
        # The first is the task's accuracy, whatever its scorer is called, so that tasks can be set side by side.
        renamed = dict.fromkeys(rates[:1], "accuracy") if "accuracy" not in rates else {}
        log.measures = {renamed.get(name, name): True for name in rates}
        for sample in samples:
            log.answers.append(_answer(sample, renamed, log.measures, group))
        if not log.answers:
            raise BenchtrialError(f"{path} holds no samples. Run {TOOL} again without --no-log-samples.")
        if others := [name for name in spec.get("config", {}).get("epochs_reducer") or [] if name != "mean"]:
            log.changes.append(Choice("epochs", f"averaged, where {TOOL} took {others[0]!r}", "assumed"))
        return log


def _answer(
    sample: Json, renamed: dict[str, str], measures: dict[str, bool | None], group: str | None
) -> LoggedAnswer:
    """A sample that ended in an error has no score, unless Inspect was told to give it one."""
    scores: dict[str, float] = {}
    for scorer, score in ({} if sample.get("invalidation") else sample.get("scores") or {}).items():
        parts = score["value"] if isinstance(score["value"], dict) else {scorer: score["value"]}
        for part, value in parts.items():
            name = renamed.get(part, str(part))
            name = f"{scorer}.{part}" if name in scores else name
            scores[name] = _number(value)
            measures.setdefault(name, True if isinstance(value, str) and value in _LETTERS else None)
    asked = sample["input"]
    asked = (
        asked if isinstance(asked, str) else [message["content"] for message in asked]
    )  # without their ids
    content = sha256(json.dumps([asked, sorted(sample.get("choices") or [])]).encode()).hexdigest()
    return LoggedAnswer(str(sample["id"]), content, scores, (sample.get("metadata") or {}).get(group))


def _number(value: Json) -> float:
    try:
        return float(
            _LETTERS.get(value, _WORDS.get(value.lower(), value)) if isinstance(value, str) else value
        )
    except (TypeError, ValueError):
        return nan
