"""Compare machine-learning methods to the standard of a clinical trial."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api import analyze, compare, explain, fit, load, power, run, subsample
    from .errors import BenchtrialError
    from .learners.builtin.estimators import ForestClassifier, ForestRegressor, LogisticClassifier
    from .protocol.protocol import Protocol
    from .report.result import Result

__all__ = [
    "BenchtrialError",
    "ForestClassifier",
    "ForestRegressor",
    "LogisticClassifier",
    "Protocol",
    "Result",
    "analyze",
    "compare",
    "explain",
    "fit",
    "load",
    "power",
    "run",
    "subsample",
]

# Each is imported when it is first used, so that the command starts at once.
_HOMES = {
    "Result": "report.result",
    "Protocol": "protocol.protocol",
    "BenchtrialError": "errors",
    **dict.fromkeys(["run", "compare", "analyze", "explain", "fit", "subsample", "power", "load"], "api"),
    **dict.fromkeys(
        ["ForestClassifier", "ForestRegressor", "LogisticClassifier"], "learners.builtin.estimators"
    ),
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
