"""The methods say with these what a verdict was about, and how runs, items and wins were tested."""

from collections.abc import Iterator

from ..report import Report
from ..scope import sample
from .prose import Cite, Phrase, Sentence

_SATTERTHWAITE: Phrase = ("Satterthwaite's degrees of freedom", Cite("satterthwaite1946"))
_FIXED: Phrase = (
    "a t-test of the mean difference, with the variances within the datasets and ",
    *_SATTERTHWAITE,
)
FIXED_TESTS: dict[str, Phrase] = {
    "welch": ("Welch's t-test over the runs", Cite("welch1947")),
    "items-t": ("a paired t-test over the items",),
    "clustered-t": (
        "a paired t-test with a jackknife over the items' clusters, and Bell and McCaffrey's degrees of freedom",
        Cite("bell2002"),
    ),
    "runs-and-items": (
        "a t-test that adds the variance between runs to that over items, with ",
        *_SATTERTHWAITE,
    ),
    "fixed-t": _FIXED,
    "fixed-t-and-seeds": (*_FIXED, ", and Welch's t-test of each seed's mean, which had to agree"),
}


def scope_sentences(report: Report) -> Iterator[Sentence]:
    if replicates := sample(report, report.headline):
        yield f"The comparisons rested on {replicates}."
    if report.conclusion.coverage.runs:
        yield "Runs were taken as independent trainings, and were not paired by their seeds."
    if report.alone or not report.headline:
        return
    if report.fixed:
        yield f"The {report.unit}s were taken as fixed, and not as a sample; the estimand was the mean over them."
    if any(row.p_wins == row.p_wins for row in report.headline):
        adjusted = ", with Holm's correction" * (len(report.headline) > 1)
        yield f"Separately, wins and losses over the {report.unit}s were compared by the exact sign test{adjusted}."
