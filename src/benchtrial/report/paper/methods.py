"""The methods say what was done. Each sentence and citation follows from the tables and facts."""

from collections.abc import Iterator

import pandas as pd

from ...errors import count_of, name_some
from ...facts import DatasetFacts
from ...verdict import Validation
from ..answer import margin_text, over_items
from ..report import Report
from ..terms import POLICIES
from .prose import Cite, Paragraph, Phrase, Sentence, listed
from .scope import FIXED_TESTS, scope_sentences

_MOST_NAMED = 25
_HOLM: Phrase = ("Holm's correction", Cite("holm1979"))
_T_AND_BOOTSTRAP: Phrase = (
    "a paired t-test and a studentised bootstrap",
    Cite("efron1993"),
    " over datasets, which had to agree",
)
_CORRECTED_T: Phrase = ("the corrected resampled t-test", Cite("nadeau2003"))
_WIDENED = ", with the standard error widened by a factor of 1 + √((5.5/n)³) for n datasets"
_OWN_MEAN: Phrase = ("Student's t and a studentised bootstrap", Cite("efron1993"), _WIDENED)
TESTS: dict[str, Phrase] = {
    **FIXED_TESTS,
    "guarded-t": (*_T_AND_BOOTSTRAP, _WIDENED),
    "t-and-bootstrap": _T_AND_BOOTSTRAP,
    "t": ("a paired t-test over datasets",),
    "wilcoxon": ("Wilcoxon's signed-rank test", Cite("wilcoxon1945"), " over datasets"),
    "sign": ("the sign test over datasets",),
    "corrected-t": _CORRECTED_T,
    "widened-t": (*_CORRECTED_T, ", with its variance raised to at least 2.5 times its term for the overlap"),
    "folds-and-rows": (*_CORRECTED_T, " and a t-test over rows or groups, which had to agree"),
    "mcnemar": ("McNemar's test", Cite("mcnemar1947"), ", with Tango's interval", Cite("tango1998")),
    "mcnemar-exact": ("McNemar's exact test, with Fay and Lumbard's interval", Cite("fay2021")),
    "delong": ("DeLong's paired test", Cite("delong1988")),
    "influence": ("a paired test of each row's influence on the score, which allows for censoring",),
    "bootstrap": ("paired resampling of the test rows, or of their whole groups", Cite("efron1993")),
    "serial-t": ("a t-test over the periods that allows for serial dependence and for shared training rows",),
    "hartung-knapp": (
        "a weighted t-test over the centres, with the larger of Hartung and Knapp's variance",
        Cite("hartung2001"),
        " and the jackknife's, and Bell and McCaffrey's degrees of freedom",
    ),
}
_BUILT_IN: dict[str, Phrase] = {
    "cox": ("Cox regression", Cite("cox1972"), " with Efron's rule for ties", Cite("efron1977")),
    "forest": ("random forests", Cite("breiman2001")),
    "survival forest": ("random survival forests", Cite("ishwaran2008")),
    "bagging": ("bagging", Cite("breiman1996")),
    "ridge": ("ridge regression", Cite("hoerl1970")),
    "lasso": ("the lasso", Cite("tibshirani1996")),
    "splines": ("regression with restricted cubic splines",),
    "boosting": ("gradient boosting", Cite("friedman2001")),
}
_OF_TABLES = {
    "likelihood_ratio": "A likelihood-ratio test of the added features was a second reading, and decided nothing.",
    "calibration_curve": "Calibration was described by a slope, an intercept and a smooth curve.",
    "kaplan_meier": "Observed risks allowed for censoring by Kaplan and Meier's method, or by Aalen and Johansen's "
    "where events competed.",
    "instability": "The instability of predictions was described by refitting to bootstrap samples.",
}


def methods(report: Report) -> list[Paragraph]:
    facts = report.facts
    software = f"The analysis used benchtrial {facts.versions['benchtrial']}, with seed {facts.seed}."
    setting = [*_scope(report), *_learners(report), *_scoring(report)]
    if not report.facts.compares:
        return [[*setting, software]]
    return [setting, [*_inference(report), *_beside_the_verdict(report), *_conduct(report), software]]


def _scope(report: Report) -> Iterator[Sentence]:
    flow, learners = report.tables["flow"], report.facts.learners
    who = count_of(len(learners), "learner")
    if len(learners) <= _MOST_NAMED:
        who = name_some((report.described(row.name) for row in learners), _MOST_NAMED)
    opening = (
        f"We {'compared' if len(learners) > 1 and 'performance' in report.tables else 'studied'} {who} on"
    )
    if report.facts.question == "subsamples":
        yield f"{opening} {count_of(len(flow), 'random subsample')} of one dataset."
        yield from (row.text for row in report.rows("notices") if row.code in ("drawn", "feature_rows"))
    elif dataset := report.dataset:
        yield from _of_one_dataset(opening, dataset, report.validation)
        if len(flow) > 1:
            yield f"It was the only one included of {count_of(len(flow), 'candidate dataset')}."
    elif report.alone:
        yield f"{opening} one {report.unit}."
    elif (analysed := flow["analysed"].sum()) == len(flow):
        yield f"{opening} {count_of(analysed, report.unit)}."
    else:
        yield f"{opening} {analysed:,} of {count_of(len(flow), 'candidate dataset')}."


def _of_one_dataset(opening: str, dataset: DatasetFacts, validation: Validation) -> Iterator[Sentence]:
    size = f"{count_of(dataset.n_rows, 'row')}, {count_of(len(dataset.features), 'feature')}"
    source = " and ".join(filter(None, [dataset.name, validation.further_source]))
    yield f"{opening} {source} ({size}), predicting {dataset.target}."
    yield from filter(None, [dataset.words.in_methods, validation.in_methods])
    if gaps := sum(column.missing for column in dataset.features):
        yield f"The features had {count_of(gaps, 'missing value')}."
    if dropped := dataset.rows_without_target:
        yield f"We left out {count_of(dropped, 'further row')} without a target."
    if columns := list(dataset.left_out):
        yield f"We left out the column{'s' * (len(columns) > 1)} {name_some(columns, 10)}."


def _learners(report: Report) -> Iterator[Sentence]:
    learners = report.facts.learners
    used = {method for learner in learners for method in learner.methods}
    if "forest" in used:
        used = used - {"forest"} | {dataset.words.forest for dataset in report.facts.datasets}
    if sources := [phrase for method, phrase in _BUILT_IN.items() if method in used]:
        yield (f"We used benchtrial's built-in learner{'s' * (len(sources) > 1)} for ", *listed(sources), ".")
    if fitted := [learner for learner in learners if learner.sklearn_version]:
        names = name_some((report.called(own.name) for own in fitted), 10)
        yield (f"For {names} we used scikit-learn {fitted[0].sklearn_version}", Cite("pedregosa2011"), ".")
    for learner in learners:
        if learner.trees_grown:
            yield f"For {report.called(learner.name)} we grew {count_of(learner.trees_grown, 'tree')}."
    inputs: dict[str, list[str]] = {}
    for learner in (learner for learner in learners if learner.given):
        inputs.setdefault(name_some(learner.given, 10), []).append(report.called(learner.name))
    for given, names_given in inputs.items():
        yield f"We gave {name_some(names_given, 10)} {given}."
    searches: dict[str, list[str]] = {}
    for learner in learners:
        if search := learner.tuning:
            how = f"among {count_of(search.candidates, 'candidate')}, by {search.folds} inner splits"
            searches.setdefault(how, []).append(report.called(learner.name))
    for how, tuned in searches.items():
        yield f"We tuned {name_some(tuned, 10)} {how} of the training rows."


def _scoring(report: Report) -> Iterator[Sentence]:
    for row in {row.text: row for row in report.rows("notices", level="method")}.values():
        if row.code == "inspected":
            yield (
                *("We describe the models by permutation importance", Cite("breiman2001")),
                *(" and partial dependence", Cite("friedman2001"), "."),
            )
        if row.code == "scores_elsewhere" and (report.alone or report.fixed):  # folds are then tested too
            yield "The scores were computed elsewhere."
        else:
            yield row.text
    if report.facts.question == "subsamples":
        yield f"The measure was {report.primary.label}. Since the subsamples overlap, no test was made."


def _tests(names: list[str]) -> Phrase:
    return listed([TESTS.get(name, (f"the test {name}",)) for name in dict.fromkeys(names)], ", or by ")


def _inference(report: Report) -> Iterator[Sentence]:
    facts, primary = report.facts, report.primary
    measure = report.primary_with_direction
    if primary.by_task:
        measure = "the distance from a perfect score, in the measure of each dataset's task"
    others = "; results in any other measure are exploratory" if len(report.scoring_measures) > 1 else ""
    yield f"The primary measure was {measure}{others}."
    if report.facts.related_count_as_one:
        yield (
            "Datasets of one declared family, and near-duplicates, were averaged and counted as one dataset in "
            "every test, interval and rank."
        )
    yield from scope_sentences(report)
    tests = [row.test for row in report.headline if row.test]
    if not tests:
        yield "No test could be made for a verdict." if report.headline else "No verdict was sought."
        return
    guarded, several = tests[0] == "guarded-t", len(tests) > 1
    if len(report.headline) > 1:
        first = report.headline[0]
        yield (
            f"The claim was that {report.called(first.learner)} is better than every other learner."
            if facts.has_claim
            else f"Each learner was compared with {report.called(first.baseline)}."
        )
    yield ("Differences were assessed by ", *_tests(tests), f", two-sided at α = {facts.alpha:g}.")
    if several and report.conclusion.unadjusted:
        yield (
            "The claim was assessed by an intersection-union test",
            Cite("berger1982"),
            ": each comparison had to hold at α, unadjusted.",
        )
    if several:
        method = ("a step-down bootstrap of the largest t", Cite("westfall1993")) if guarded else _HOLM
        which = "P-values" if not report.conclusion.unadjusted else "For separate verdicts, p-values"
        yield (f"{which} were adjusted over {len(tests)} comparisons by ", *method, "; intervals were not.")
    if guarded and len(tests) > 20:
        yield "With more than 20 comparisons, that adjustment widened the standard errors further."
    if facts.margin:
        yield (
            f"Equivalence within {margin_text(report)} was assessed by two one-sided tests",
            Cite("schuirmann1987"),
            f" at {'α/2' if guarded else 'α'}, and non-inferiority by one of them.",
        )


def _beside_the_verdict(report: Report) -> Iterator[Sentence]:
    facts, name = report.facts, report.primary.name
    spending = ("O'Brien-Fleming alpha spending", Cite("obrien1979", "lan1983"))
    if facts.looks:
        sizes = name_some(map(str, facts.looks), 20)
        yield (
            f"Datasets ran in a seeded random order, with looks planned after {sizes} and ",
            *spending,
            ".",
        )
    elif report.tables["looks"]["exploratory"].any():
        yield (
            "A sequential design with ",
            *spending,
            " was replayed on the finished scores, as an exploration.",
        )
    if bayes := report.rows("bayes"):
        test = "correlated t-test" if bayes[0].test == "correlated-t" else "signed-rank test"
        if bayes[0].test != "folds-and-rows":
            yield (f"A Bayesian {test}", Cite("benavoli2017"), " was a second reading, and decided nothing.")
    yield from ((sentence,) for name, sentence in _OF_TABLES.items() if report.rows(name))
    if counts := sorted({str(row.imputations) for row in report.rows("coefficients") if row.imputations}):
        yield (
            f"For the coefficients, missing values were imputed {' or '.join(counts)} times by chained equations with "
            "predictive mean matching, and the fits were pooled by Rubin's rules."
        )
    if len(report.tables["net_benefit"]):
        yield ("Predicted risks were also described by their net benefit", Cite("vickers2006"), ".")
    if over_items(report):
        yield (
            "Possible ranks are those that paired t-tests of all pairs, with ",
            *_HOLM,
            ", did not exclude.",
        )
    if report.rows("heterogeneity") or report.rows("calibration_spread"):
        part = "centre" if report.rows("centres") else "period"
        yield f"The spread between {part}s was estimated by random effects, with restricted maximum likelihood."
    if report.alone:
        return
    if report.where("performance", measure=name)["low"].notna().any():
        yield ("Each learner's mean score has an interval from ", *_OWN_MEAN, ".")
    if within := list(report.where("per_dataset", measure=name)["test"].dropna()):
        yield (f"Within each {report.unit}, differences were assessed by ", *_tests(within), ".")
    if len(report.learners) > 2 and report.rows("omnibus", measure=name):
        sign = report.tables["pairwise"]["test"].iloc[0] == "sign"
        yield (
            "As an exploration, mean ranks were compared by Friedman's test",
            Cite("friedman1937", "demsar2006"),
            ", and all pairs by ",
            *(("sign tests",) if sign else ("Wilcoxon's signed-rank tests", Cite("wilcoxon1945"))),
            " with ",
            *_HOLM,
            ".",
        )
    if (board := report.rows("leaderboard")) and not over_items(report):
        yield (
            "Elo ratings came from a Bradley-Terry model",
            Cite("bradley1952"),
            " of the wins on each dataset",
            ", with t intervals from each dataset's influence" if pd.notna(board[0].elo_low) else "",
            "; a learner's possible ranks are those that sign tests of all pairs, with ",
            *_HOLM,
            ", did not exclude.",
        )


def _conduct(report: Report) -> Iterator[Sentence]:
    facts = report.facts
    if not report.alone:
        count = len(report.tables["failures"])
        failures = f"there {'was' if count == 1 else 'were'} {count_of(count, 'failure')}"
        yield f"By the failure policy, {POLICIES[facts.on_failure]}; {failures}."
    for (learner, remark), own in report.tables["remarks"].groupby(["learner", "remark"], sort=False):
        where = "" if report.alone else f" on {count_of(len(own), 'dataset')}"
        fits = count_of(own["fits"].sum(), "fit")
        yield f"For {report.called(learner)}, {fits}{where} ended with the remark “{remark}”."
    if facts.registration:
        departures = count_of(len(report.tables["deviations"]), "departure")
        yield (
            "The protocol was registered in the study's own directory before that held any result, and the study has "
            f"{departures} from it."
        )
    else:
        yield "The study was not registered."
