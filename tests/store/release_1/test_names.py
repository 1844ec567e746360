"""Release 1's exports, arguments, flags and protocol keys are still offered. A later release may add more."""

import inspect

import pytest
from typer.main import get_command
from typer.testing import CliRunner

import benchtrial
from benchtrial.cli.commands import app

REQUIRED = inspect.Parameter.empty
FITTING = {"learners": None, "seed": 1, "out": None, "jobs": None, "quiet": False}
ONE_TABLE = {"data": REQUIRED, "target": REQUIRED}
FOREST = {"max_features": "default", "replace": True, "oob_score": False} | dict.fromkeys(
    ["max_depth", "min_samples_split", "categorical_features", "n_jobs", "random_state"]
)
# Per export, the defaults of the arguments that have a position, and of those that have only a keyword.
ARGUMENTS = {
    "run": (
        {"study": REQUIRED},
        {"retry_failed": False, "refit": (), "quiet": False}
        | dict.fromkeys(["data", "out", "jobs", "scheduler"]),
    ),
    "compare": (
        ONE_TABLE,
        FITTING | dict.fromkeys(["baseline_column", "measure", "margin", "folds", "repeats", "holdout"]),
    ),
    "explain": (ONE_TABLE, FITTING | dict.fromkeys(["features", "positive"])),
    "subsample": (
        ONE_TABLE,
        FITTING
        | {"draws": 50, "folds": 5, "repeats": 2}
        | dict.fromkeys(["rows", "features", "feature_rows", "measure"]),
    ),
    "analyze": (
        {"scores": REQUIRED},
        {"on_failure": "drop", "test": "t-and-bootstrap", "alpha": 0.05, "seed": 1}
        | dict.fromkeys(["higher_is_better", "lower_is_better", "ignore"], ())
        | dict.fromkeys(
            ["baseline", "claim", "meta", "measure", "margin", "cuts", "looks", "holdout", "out"]
        ),
    ),
    "power": (
        {"difference": None, "sd": None},
        {"pilot": None, "datasets": None, "power": 0.8, "alpha": 0.05},
    ),
    "load": ({"directory": REQUIRED}, {}),
    "ForestClassifier": ({"n_estimators": 500}, FOREST),
    "ForestRegressor": ({"n_estimators": 500}, FOREST),
    "LogisticClassifier": ({}, {"max_iter": 50, "categorical_features": None}),
}

READING = "--encoding --sheet --separator --decimal --header-row --missing*"
TABLE = (
    "FILE! --target! --group --learners --positive --task --seed --ignore* --categorical* --keep* --keep-case* "
    f"--merge-case* {READING} --out --jobs --json?"
)
# ! is required, * can be repeated, and ? takes no value.
FLAGS = {
    "run": "STUDY! --data --out --jobs --scheduler --retry-failed? --refit* --json?",
    "compare": f"{TABLE} --baseline-column --measure --margin --folds --repeats --holdout",
    "explain": f"{TABLE} --feature*",
    "subsample": f"{TABLE} --rows --features --feature-rows --draws --measure --folds --repeats",
    "analyze": "SCORES! --baseline --claim --meta --measure --margin --higher-is-better* --lower-is-better* "
    f"--on-failure --test --alpha --cuts* --looks --holdout --seed --ignore* {READING} --out --json?",
    "power": "--difference --datasets --sd --pilot --power --alpha --json?",
    "init": "STUDY",
    "plan": "STUDY! --data --out --jobs --sd --download? --json?",
    "register": "STUDY! --data --out --json?",
    "status": "DIR! --json?",
    "report": "DIR! --json?",
}

READING_KEYS = {"encoding": "latin-1", "sheet": "a", "separator": ";", "decimal": ",", "header_row": 2}
READING_KEYS |= {"missing": ["n.d."]}
FILE_KEYS = {"file": "a.csv", "name": "a", "target": "y", "group": "patient", "positive": "yes"}
FILE_KEYS |= {"task": "classification", "family": "f", "openml_id": 3, "ignore": ["b"], "categorical": ["c"]}
FILE_KEYS |= {"keep": ["d"], "keep_case": ["e"], "merge_case": ["f"]}
META_FEATURES = [
    "n",
    "p",
    "p_over_n",
    "d",
    "d_over_n",
    "p_numeric",
    "p_categorical",
    "p_numeric_rate",
    "c_max",
]
LIMITS = dict.fromkeys([*META_FEATURES, "cells", "classes"], 1)
RANGES = {"a": [1, 2], "b": {"log": [0.1, 1]}, "c": {"uniform": [0, 1]}, "d": {"int": [1, 5]}}
PROTOCOL_KEYS = [
    {"title": "A title", "seed": 2, "task": "classification"},
    *({"task": task} for task in ("regression", "binary", "multiclass")),
    {"datasets": {"folder": "data", "starter": True, "leave_out_ids": True} | READING_KEYS},
    {"datasets": {"files": ["b.csv", FILE_KEYS | READING_KEYS]}},
    {"datasets": ["b.csv", FILE_KEYS]},
    *({"datasets": {"openml": chosen}} for chosen in ([3, 31], 99, "OpenML-CC18", "all")),
    {"inclusion": {"classes": 2, "missing_values": False, "exclude": {"a*": "why"}, "duplicates": False}},
    {
        "inclusion": {
            "max": LIMITS,
            "min": LIMITS,
            "exclude": ["a*"],
            "quoted": ["a"],
            "order": ["min", "max"],
        }
    },
    {"learners": {"a": {"method": "forest", "params": {"max_depth": 2}, "trees": [2, 5], "label": "A"}}},
    {
        "learners": {
            "a": {"method": "a.B", "tune": RANGES, "search": {"budget": 4, "folds": 2, "measure": "auc"}}
        }
    },
    *({"learners": {"a": {"method": "a.B", "input": form}}} for form in ("auto", "numbers", "frame")),
    {"resampling": {"folds": 3, "repeats": 2}},
    {"resampling": {"holdout": 0.3, "repeats": 2}},
    {"analysis": {"baseline": "lr", "margin": 0.01, "alpha": 0.01, "looks": 3, "dependence": True}},
    {
        "analysis": {
            "claim": "rf",
            "looks": [5, 10],
            "cuts": {name: [1] for name in [*META_FEATURES, "forest_seconds"]},
        }
    },
    {"analysis": {"measures": ["a.b", "a.c"], "higher_is_better": ["a.b"], "lower_is_better": ["a.c"]}},
    *({"analysis": {"on_failure": policy}} for policy in ("drop", "worst-possible", "worst-learner")),
    *({"analysis": {"test": test}} for test in ("t-and-bootstrap", "t", "wilcoxon", "sign")),
    {"limits": {"seconds": 10, "memory_mb": 2000}},
]
LEAST_PROTOCOL = {"datasets": {"folder": "data"}, "learners": {"lr": "logistic", "rf": "forest"}}


def test_exports():
    for name in [*ARGUMENTS, "BenchtrialError", "Protocol", "Result"]:
        assert name in benchtrial.__all__
        assert callable(getattr(benchtrial, name))
    assert issubclass(benchtrial.BenchtrialError, Exception)
    assert benchtrial.__version__ in CliRunner().invoke(app, ["--version"]).stdout


@pytest.mark.parametrize("name", ARGUMENTS)
def test_arguments(name):
    positional, keywords = ARGUMENTS[name]
    signature = inspect.signature(getattr(benchtrial, name))
    assert list(signature.parameters)[: len(positional)] == list(positional)
    signature.bind(*positional, **keywords)
    signature.bind(**positional, **keywords)
    signature.bind(*(key for key, default in positional.items() if default is REQUIRED))
    for key, default in (positional | keywords).items():
        if key in signature.parameters:  # one that ** takes is called in test_calls.py
            assert signature.parameters[key].default in (default, None), key


@pytest.mark.parametrize("name", FLAGS)
def test_flags(name):
    parameters = get_command(app).commands[name].params
    arguments = [one for one in parameters if one.param_type_name == "argument"]
    options = {flag: one for one in parameters if one not in arguments for flag in one.opts}
    required = []
    for word in FLAGS[name].split():
        if word.startswith("--"):
            found = options[word.rstrip("!*?")]
            assert found.is_flag == word.endswith("?"), word
            assert found.multiple or not word.endswith("*"), word
        else:
            found = arguments.pop(0)
        if word.endswith("!"):
            required.append(found)
    assert [one.name for one in parameters if one.required and one not in required] == []
    assert CliRunner().invoke(app, [name, "-h"]).exit_code == 0


@pytest.mark.parametrize("keys", PROTOCOL_KEYS, ids=lambda keys: next(iter(keys)))
def test_protocol_keys(keys):
    benchtrial.Protocol(**LEAST_PROTOCOL | keys)


@pytest.mark.parametrize("section", ["datasets", "inclusion", "resampling", "analysis", "limits"])
def test_an_unknown_key_is_refused_so_that_an_accepted_one_is_known(section):
    keys = LEAST_PROTOCOL | {section: LEAST_PROTOCOL.get(section, {}) | {"nonsense": 1}}
    with pytest.raises(benchtrial.BenchtrialError, match="nonsense"):
        benchtrial.Protocol(**keys)


@pytest.mark.parametrize("name", ["starter", "forest-vs-logistic", "forest-vs-bagging"])
def test_built_in_studies(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert CliRunner().invoke(app, ["init", name]).exit_code == 0
    assert repr(benchtrial.Protocol.read(study="protocol.toml")) == repr(benchtrial.Protocol.read(name))
