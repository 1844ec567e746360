"""lm-evaluation-harness writes a file of results, and beside it a file of samples for each task."""

import re
from collections.abc import Iterator
from pathlib import Path

from benchtrial.errors import BenchtrialError
from benchtrial.notices import Choice

from ...readers.formats.text.json_tables import Json, json_lines
from ...readers.formats.text.opening import read_text
from ...readers.options import DEFAULTS
from .log import Log, LoggedAnswer, flat_settings, refusing_other_shapes

TOOL = "lm-evaluation-harness"

_STAMP = r"\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d(?:\.\d+)?"
_SAMPLES = re.compile(rf"samples_(?P<task>.+)_(?P<stamp>{_STAMP})\.jsonl")
_NAMING = ("peft", "delta", "pretrained", "model", "path", "engine")


def is_results(document: Json) -> bool:
    return isinstance(document, dict) and {"results", "configs", "config"} <= document.keys()


def task_of(path: Path) -> str | None:
    """Only a file of samples has one."""
    return found["task"] if (found := _SAMPLES.fullmatch(path.name)) else None


def results_beside(samples: Path) -> Path:
    stamp = re.findall(_STAMP, samples.name)[-1]
    for path in sorted(samples.parent.glob(f"*_{stamp}.json")):
        return path
    raise BenchtrialError(
        f"{samples} holds samples of {TOOL}, which names the model only in results_{stamp}.json. Put that file "
        "beside it."
    )


def read_harness(path: Path, document: Json, group: str | None, only: str | None = None) -> Iterator[Log]:
    """A group of tasks has no configuration, and is passed over as a summary."""
    with refusing_other_shapes(path, TOOL):
        config, stamp = document["config"], "".join(re.findall(_STAMP, path.name)[-1:])
        arguments = config.get("model_args") or {}
        if isinstance(arguments, str):
            arguments = dict(part.strip().partition("=")[::2] for part in arguments.split(",") if part)
        # Without any of these the tool makes up a new name for each run.
        model = next((str(arguments[key]) for key in _NAMING if key in arguments), str(config["model"]))
        for task, own in document["configs"].items():
            if only not in (None, task):
                continue
            settings = {
                "backend": config["model"],
                "arguments": arguments,
                "num_fewshot": own.get("num_fewshot"),
                "generation": own.get("generation_kwargs"),
                "chat_template": (document.get("chat_template_sha") or "")[:8] or None,
                "system_instruction": (document.get("system_instruction_sha") or "")[:8] or None,
            }
            log = Log(TOOL, path, model, task, flat_settings(settings), {})
            directions = document.get("higher_is_better", {}).get(task, {})
            for key, value in document["results"].get(task, {}).items():
                metric, comma, way = key.partition(",")
                if comma and not metric.endswith("_stderr") and isinstance(value, int | float):
                    log.measures[_name(metric, way)] = directions.get(metric)
                    log.totals[_name(metric, way)] = value
            if (samples := path.parent / f"samples_{task}_{stamp}.jsonl").is_file():
                _add_samples(log, samples, own, group)
            yield log


def _name(metric: str, way: str) -> str:
    return metric if way == "none" else f"{metric},{way}"


def _add_samples(log: Log, path: Path, config: Json, group: str | None) -> None:
    """There is a line for each item and filter. Perplexity, BLEU and the like are no means over the items."""
    pooled = {
        one["metric"]
        for one in config.get("metric_list") or []
        if one.get("aggregation", "perplexity" if one["metric"] == "perplexity" else "mean")
        not in ("mean", "nanmean")
    }
    answers: dict[str, LoggedAnswer] = {}
    for line in json_lines(str(path), read_text(path, DEFAULTS)[0]):
        item, cluster = str(line["doc_id"]), line.get("doc", {}).get(group)
        answer = answers.setdefault(item, LoggedAnswer(item, line.get("doc_hash", ""), {}, cluster))
        for metric, value in line.items():
            name = _name(metric, line.get("filter", "none"))
            if name in log.totals and metric not in pooled and isinstance(value, int | float):
                answer.scores[name] = float(value)
    by_item = {name for answer in answers.values() for name in answer.scores}
    if by_item:
        log.answers = list(answers.values())
        log.changes += [
            Choice("measure left out", f"{name!r} (no mean over the items)", "layout")
            for name in log.measures
            if name not in by_item
        ]
