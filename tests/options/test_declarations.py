"""An option is declared once, and all that users see of it follows."""

import inspect
import os
import shutil
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from helpers import ROOT, flags_of, score_table, table

import benchtrial
from benchtrial import BenchtrialError, api
from benchtrial.cli.flags import value_of
from benchtrial.options import DECLARATIONS, options_of

COMMANDS = sorted({command for one in DECLARATIONS for command in one.commands})
NEW = '    shade: Annotated[Share, Option("A toy, beside {margin}.", "S", "compare analyze")] = 0.5\n'
USE = """
import inspect, runpy, sys, tomllib
from pathlib import Path
import pytest
from typer.testing import CliRunner
import benchtrial
from benchtrial.cli.commands import app
from benchtrial.notices import Spelling, option, spelled

def stored(out):
    return tomllib.loads(Path(out, "protocol.toml").read_text())["analysis"]["shade"]

def shell(line):
    return " ".join(CliRunner().invoke(app, line.split()).output.split())

shell("analyze s.csv --shade 0.25 --out flag")
benchtrial.analyze("s.csv", shade=0.75, out="keyword")
assert (stored("flag"), stored("keyword")) == (0.25, 0.75)
assert "--shade 0.25" in Path("flag/README.md").read_text()
keys = {"datasets": {"starter": True}, "learners": {"lr": "logistic"}}
assert benchtrial.Protocol(**keys, analysis={"shade": 0.1}).analysis.shade == 0.1
assert benchtrial.Protocol(**keys).analysis.shade == 0.5

assert "--shade S A toy, beside --margin. By default 0.5." in shell("compare --help")
assert "--shade" not in shell("explain --help")
assert "shade" in inspect.signature(benchtrial.compare).parameters
assert "shade: A toy, beside `margin`. By default 0.5." in benchtrial.compare.__doc__
assert "--shade: it should be less than 1" in shell("analyze s.csv --shade 2")
with pytest.raises(benchtrial.BenchtrialError, match="shade=: it should be less than 1"):
    benchtrial.compare("s.csv", "y", shade=2)
with spelled(Spelling(protocol=True)):
    assert option("shade", 0.3) == "analysis.shade = 0.3"
written = {path.name: text for path, text in runpy.run_path(sys.argv[1])["files"]().items()}
assert "| `shade` | `0.5` | A toy, beside `margin`. |" in written["protocol.md"]
assert "| `shade` |" in written["api.md"]
assert "    shade: float | None = None," in written["__init__.pyi"]
"""


def python(code, *arguments, **how):
    done = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True, **how)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_one_new_line_is_a_flag_a_keyword_a_key_a_remedy_and_a_row_of_the_reference(tmp_path):
    (package := tmp_path / "source" / "benchtrial").mkdir(parents=True)
    for part in (ROOT / "src" / "benchtrial").iterdir():
        if part.name == "options":
            shutil.copytree(part, package / part.name)
        else:
            (package / part.name).symlink_to(part)
    subject, opening = package / "options" / "analysis.py", "class AnalysisOptions:\n"
    source = "from .kinds import Share\n" + subject.read_text("utf-8")
    subject.write_text(source.replace(opening, opening + NEW), "utf-8")
    score_table(a=[0.5, 0.6, 0.7], b=[0.6, 0.8, 0.75]).to_csv(tmp_path / "s.csv", index=False)
    script, environment = (
        ROOT / "scripts" / "api_reference.py",
        os.environ | {"PYTHONPATH": str(package.parent)},
    )
    python(USE, script, cwd=tmp_path, env=environment)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_shows_each_of_its_options_once(command):
    assert set(Counter(one.name for one in DECLARATIONS if command in one.commands).values()) == {1}
    parameters, declared = inspect.signature(getattr(api, command)).parameters, options_of(command)
    assert declared.keys() <= parameters.keys()
    assert all(one.kind is not one.VAR_KEYWORD for one in parameters.values())
    if command != "fit":  # which Python alone has
        assert {f"--{one.flag.replace('_', '-')}" for one in declared.values() if one.flag} <= flags_of(
            command
        )


def test_help_loads_no_library():
    loaded = python("import sys, benchtrial.cli.commands; print(*sys.modules)").split()
    assert not {"pydantic", "numpy", "pandas"} & set(loaded)


def test_a_keyword_that_is_not_the_commands_own_is_explained():
    with pytest.raises(BenchtrialError, match="Did you mean 'target'"):
        benchtrial.compare(table(), traget="y")
    with pytest.raises(BenchtrialError, match="explain takes no time=, which goes with compare alone"):
        benchtrial.explain(table(), "y", time="x0")
    with pytest.raises(TypeError, match="target"):
        benchtrial.compare(table())


def test_numpys_numbers_and_none_are_taken():
    scores = score_table(a=[0.5, 0.6, 0.7], b=[0.6, 0.8, 0.75])
    assert (
        benchtrial.analyze(scores, seed=np.int64(1), alpha=None).answer == benchtrial.analyze(scores).answer
    )
    sized = benchtrial.power(np.float64(0.02), 0.05).tables["power"]
    assert benchtrial.power(sd=0.05, datasets=sized["datasets"][0]).tables["power"]["datasets"][0] == 52


@pytest.mark.parametrize(
    ("command", "name", "typed", "value"),
    [
        ("analyze", "looks", "4", 4),
        ("analyze", "looks", "10, 20", [10, 20]),
        ("analyze", "cuts", ["n=100,2.5", " p = 3"], {"n": [100, 2.5], "p": [3]}),
        ("analyze", "learners", "1,2", "1,2"),
        ("compare", "repeats", "3", 3),
        ("compare", "repeats", "auto", "auto"),
        ("compare", "positive", "01", "01"),
        ("subsample", "rows", "100", [100]),
        ("subsample", "features", "", []),
    ],
)
def test_a_flags_text_is_read_by_its_type(command, name, typed, value):
    assert value_of(options_of(command)[name], typed) == value
