"""The commands. Each imports its work only when it runs, so that --help answers at once."""

import sys
from collections import Counter
from collections.abc import Callable
from contextlib import redirect_stdout
from inspect import Signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option, Typer
from typer.core import TyperCommand

import benchtrial

from ..errors import BenchtrialError, IncompleteError
from ..notices import Spelling, spelled
from ..study.call import UsualDirectory, calling
from . import stop_for
from .flags import numbers, parameter
from .output import Answer

if TYPE_CHECKING:
    from ..report.result import Result

Flags = dict[str, Any]
_READING = "ignore encoding sheet separator decimal header_row no_header missing"
_COLUMNS = "categorical keep keep_case merge_case merge_punctuation keep_na split_copies"
_TABLE = f"positive task seed {_COLUMNS} {_READING} min_subjects out jobs retry_failed refit"

app = Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


class _OnceEach(TyperCommand):
    """Of an option that takes one value and is given twice, the last would count in silence."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        for given, count in Counter(self.make_parser(ctx).parse_args(list(args))[2]).items():
            if count > 1 and not (given.multiple or getattr(given, "is_flag", False)):
                listed = " To give several, separate them with commas." * ("," in (given.metavar or ""))
                stop_for(
                    BenchtrialError(f"{given.opts[0]} is given {count} times, and takes one value.{listed}")
                )
        return super().parse_args(ctx, args)


def _command(name: str, summary: str, flags: str, prepare: Callable[[Flags], None] | None = None) -> None:
    """It calls the function of the same name in `api`, with the flags that were given, and shows the result."""

    def call(json: bool, **every: Any) -> None:
        given = {flag: value for flag, value in every.items() if value is not None}
        called = calling(name, dict(given), shell=True)
        source = [given.pop(flag) for flag in ("study", "file", "scores") if flag in given]
        if source:
            first = source[0][0] if isinstance(source[0], list) else source[0]
            stem = Path(Path(first).name.removesuffix(".gz")).stem
            given.setdefault(
                "out", UsualDirectory(f"{stem}-{name}" if name in ("explain", "subsample") else stem)
            )
        answer = Answer(json)
        try:
            # Whatever a user's own code prints is no result.
            with spelled(Spelling(command_line=True)), redirect_stdout(sys.stderr), called:
                if prepare:
                    prepare(given)
                result = _carry_out(name, source, given, answer)
            answer.conclude(result)
            if result._report and result._report.design.unfinished:
                raise IncompleteError("The study is unfinished. Run its command again to resume.")
        except BrokenPipeError:
            raise
        except (BenchtrialError, KeyboardInterrupt, OSError, MemoryError) as error:
            stop_for(error)

    parameters = [parameter(flag, name) for flag in [*flags.split(), "json"]]
    call.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    call.__annotations__ = {one.name: one.annotation for one in parameters}
    app.command(name, help=summary, cls=_OnceEach)(call)


def _carry_out(name: str, source: list[Any], flags: Flags, answer: Answer) -> "Result":
    from ..head_start import head_start

    head_start(name, flags.get("jobs"), flags.get("scheduler"))
    from .. import api

    told = api.on_answer.set(answer.show)
    try:
        return getattr(api, name)(*source, **flags)
    finally:
        api.on_answer.reset(told)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"benchtrial {benchtrial.__version__}")
        raise Exit


@app.callback()
def _overall(
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Is this machine-learning method better than that one? Start with: benchtrial run starter"""


def _cuts_and_looks(flags: Flags) -> None:
    cuts = (cut.partition("=") for cut in flags.get("cuts", []))
    flags["cuts"] = {name.strip(): numbers(listed or "?", "cuts", float) for name, _, listed in cuts}
    if "looks" in flags:
        sizes = numbers(flags["looks"], "looks")
        flags["looks"] = sizes[0] if len(sizes) == 1 else sizes


def _features(flags: Flags) -> None:
    flags["features"] = flags.pop("feature", None)


def _sizes(flags: Flags) -> None:
    flags |= {name: numbers(flags[name], name) for name in ("rows", "features") if name in flags}


_command("run", "Run a study, or resume it.", "study data out jobs scheduler wait retry_failed refit")
_command(
    "compare",
    "Compare learners on one table.",
    f"file target group learners baseline_column measure margin dataset_test folds repeats holdout "
    "higher_is_better lower_is_better takes "
    f"points added threshold by test_data split_column time origins gap centre weights {_TABLE}",
)
_command(
    "analyze",
    "Analyse scores that were computed elsewhere.",
    "scores baseline claim meta measure margin higher_is_better lower_is_better on_failure test "
    "dataset_test independent_datasets alpha cuts looks "
    "holdout folds seed learners dataset_column learner_column fold_column repeat_column columns_are "
    "files_are common_learners blanks_are "
    f"keep {_READING} out",
    _cuts_and_looks,
)
_command(
    "explain",
    "Show importance and partial dependence on one table.",
    f"file target feature group learners {_TABLE}",
    _features,
)
_command(
    "subsample",
    "Score learners on random subsets of one table's rows and features.",
    f"file target rows features feature_rows draws group learners measure higher_is_better lower_is_better "
    "takes "
    f"folds repeats {_TABLE}",
    _sizes,
)
_command("power", "Find how many datasets a study needs.", "difference datasets sd pilot power alpha")
_command(
    "plan",
    "Screen the datasets, and show the power and the expected time.",
    "study data out jobs sd download",
)
_command("register", "Freeze the protocol and the dataset list before the run.", "study data out")
_command("splits", "Write a study's splits, for other tools.", "directory to predictions")
_command("status", "Show how far a study is.", "directory")
_command("report", "Analyse and render a study again from its store.", "directory")


@app.command()
def init(
    study: Annotated[
        str | None,
        Argument(metavar="[STUDY]", help="A built-in study to start from, or the .toml file to write."),
    ] = None,
) -> None:
    """Write a commented protocol to start from."""
    from ..protocol.protocol import write_template

    try:
        path = write_template(study)
    except (BenchtrialError, OSError) as error:
        stop_for(error)
    print(f"Wrote {path}. Edit it, then: benchtrial plan {path}")
