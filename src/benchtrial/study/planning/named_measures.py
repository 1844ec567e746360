"""Find the measures that a protocol names: built-ins, and the user's own functions."""

import inspect
import json
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import numpy as np

from ...errors import BenchtrialError
from ...learners.identity.fingerprint import Fingerprint, short_digest
from ...learners.identity.importing import import_object
from ...measures import MEASURES, Measure
from ...notices import Choice, option
from ...protocol.analysis import Analysis
from ...tasks import Family, Output, task_of
from ...tasks.prediction import OF_SURVIVAL

_OUTPUTS: dict[str, Output] = {
    "classes": "label",
    "probabilities": "probability",
    "scores": "score",
    "values": "value",
}


def find_measure(name: str, analysis: Analysis, folder: Path, family: Family) -> Measure:
    """The name is that of a built-in, or of a user's function of (truth, prediction)."""
    if known := MEASURES.get(name):
        if name in analysis.takes:
            raise BenchtrialError(f"{name} is built in. List only your own measures under takes.")
        if name in (analysis.lower_is_better if known.higher_is_better else analysis.higher_is_better):
            raise BenchtrialError(
                f"For {name}, {'higher' if known.higher_is_better else 'lower'} is better, and the protocol "
                "says the reverse. List only your own measures under higher_is_better and lower_is_better."
            )
        return known
    try:
        function = import_object(name, folder, list(MEASURES))
        parameter = "".join(list(inspect.signature(function).parameters)[1:2])
    except (BenchtrialError, TypeError, ValueError) as error:
        raise BenchtrialError(f"The measure {name!r}: {error}") from error
    if name not in analysis.higher_is_better + analysis.lower_is_better:
        raise BenchtrialError(
            f"Say which way the measure {name!r} runs: name it with {option('higher_is_better')} or "
            f"{option('lower_is_better')}."
        )
    guessed = _by_parameter(parameter, family)
    needs = _declared(name, analysis, family) if name in analysis.takes else guessed
    fingerprint = Fingerprint()
    identity = [fingerprint.describe(function), fingerprint.code, fingerprint.versions]
    if needs != guessed:
        identity.append(needs)  # the same code then gives other scores
    version = short_digest(fingerprint.as_verbatim(json.dumps(identity)))
    formula = partial(_call_users_measure, name, function)
    return Measure(
        name,
        name,
        name in analysis.higher_is_better,
        None,
        family != "regression",
        needs,
        formula,
        version,
    )


def measure_reading(measures: Iterable[Measure], analysis: Analysis) -> list[Choice]:
    """Say what each of the user's own measures is given."""
    words = {output: word for word, output in _OUTPUTS.items()}
    words |= {own: words[shared] for shared, own in OF_SURVIVAL.items()}
    return [
        Choice(
            "measure takes",
            f"{words[measure.needs]}, for {measure.name}",
            "declared" if measure.name in analysis.takes else "assumed",
            "takes",
        )
        for measure in measures
        if measure.name not in MEASURES and measure.needs
    ]


def _declared(name: str, analysis: Analysis, family: Family) -> Output:
    if (output := _for_family(_OUTPUTS[declared := analysis.takes[name]], family)) not in task_of(
        family
    ).outputs:
        raise BenchtrialError(
            f"The measure {name!r} takes {declared}, which {family} does not give. "
            f"Check {option('takes')} and {option('task')}."
        )
    return output


def _for_family(output: Output, family: Family) -> Output:
    return OF_SURVIVAL.get(output, output) if family == "survival" else output


def _by_parameter(name: str, family: Family) -> Output:
    """Where nothing is declared, the name of the function's second parameter decides."""
    outputs, signs = task_of(family).outputs, {"probability": "prob", "score": "score"}
    signs = {_for_family(output, family): sign for output, sign in signs.items()}
    return next((output for output, sign in signs.items() if sign in name and output in outputs), outputs[0])


def _call_users_measure(
    name: str,
    function: Callable[..., float],
    truth: np.ndarray,
    predicted: np.ndarray,
    weights: np.ndarray | None = None,
) -> float:
    """Two classes give one column, the positive class's, as scikit-learn's metrics expect."""
    weighted = {} if weights is None else {"sample_weight": weights.copy()}
    try:
        score = float(
            function(
                truth.copy(),
                np.array(predicted[:, 1] if predicted.shape[1:] == (2,) else predicted),
                **weighted,
            )
        )
    except Exception as error:
        raise BenchtrialError(
            f"The measure {name!r} raised {type(error).__name__}: {error}. Mend it and run again; no "
            "fit is lost."
        ) from error
    return score if np.isfinite(score) else np.nan
