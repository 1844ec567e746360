"""The answer, in one sentence."""

from collections import defaultdict
from math import isinf
from typing import Any

import pandas as pd

from ..errors import count_of, name_some
from ..notices import option, spelled
from ..notices.numbers import BLANK, interval, number, rounded
from ..tables import rows_of
from .own_scores import with_own_scores
from .report import Report
from .tested_how import tested_how

_AGAINST_BASELINE = {
    "better": "better",
    "worse": "worse",
    "equivalent": "equivalent on average",
    "identical": "identical in every score",
    "inconclusive": "not shown to differ",
    "not assessable": "not assessable",
}
_OF_CLAIM = {
    "better": "better than",
    "worse": "worse than",
    "equivalent": "equivalent on average to",
    "identical": "identical in every score to",
    "inconclusive": "not shown to differ from",
    "not assessable": "not assessable against",
}


def answer(report: Report) -> tuple[str, str | None]:
    """The sentence, and the verdict where there is just one."""
    if report.design.unfinished:
        done, left = len(report.design.done), report.design.not_run
        return (
            f"Not assessable: the study is unfinished, with {done} of {done + left} datasets done.",
            "not assessable",
        )
    if "subsamples" in report.tables:
        return _of_subsamples(report), None
    if "performance" not in report.tables:
        return _of_explanation(report), None
    if not report.headline:
        with spelled(report.design.spelling):
            return _without_pairs(report), None
    if len(report.headline) == 1:
        sentence, verdict = _of_one_pair(report, report.headline[0]), report.headline[0].verdict
    else:
        sentence, verdict = _of_several(report)
    return with_own_scores(sentence, report) + _of_non_inferiority(report), verdict


def deciding_field(report: Report) -> str:
    """Which of a row's two verdicts the answer rests on."""
    return "unadjusted_verdict" if report.design.claim and report.design.claim_rule == "each" else "verdict"


def shown_verdicts(report: Report) -> list[str]:
    """Of the headline's rows: those on which the answer rests."""
    rows = report.headline
    if len(rows) == 1:
        return [rows[0].verdict]
    return [
        "identical" if _is_identical(report, row) else getattr(row, deciding_field(report)) for row in rows
    ]


def _scope(report: Report, shown: list[Any]) -> str:
    if report.alone:
        return f"on {report.design.done[0]}{tested_how(report)}"
    used = report.tables["flow"].query("analysed")["dataset"]
    rows = report.tables["meta_features"].set_index("dataset")["n"].reindex(used).dropna()
    sizes = f" of {rows.min():,.0f} to {rows.max():,.0f} rows" if rows.nunique() > 1 else ""
    datasets, families = [row.datasets for row in shown], [row.families for row in shown]
    joined = f" in {_span(families)} famil{'y' if max(families) == 1 else 'ies'}" * (families != datasets)
    return f"over {_span(datasets)} dataset{'s' * (max(datasets) != 1)}{sizes}{joined}"


def _span(counts: list[int]) -> str:
    return " to ".join(f"{count:,}" for count in sorted({min(counts), max(counts)}))


def _unit(report: Report) -> str:
    return " percentage points" if report.design.percent else ""


def margin_text(report: Report) -> str:
    return f"±{report.design.margin:g}{_unit(report)}"


def has_ratio(row: Any) -> bool:
    return pd.notna(getattr(row, "ratio", None))


def _tests_the_mean(report: Report) -> bool:
    design = report.design
    test = design.test if design.on_failure == "drop" else design.stand_in_test
    return bool(report.primary.averages and test != "sign")


def _size(report: Report, row: Any) -> str:
    if has_ratio(row) and not report.design.margin:
        size, ends = f"median ratio is {rounded(row.ratio)}", _ratio_interval(row)
    else:
        usual = "mean" if report.alone or _tests_the_mean(report) else "median"
        kind = {"sign": "median", "wilcoxon": "typical"}.get(row.test, usual)
        size = f"{kind} difference is {number(row.difference, True)}{_unit(report)}"
        ends = interval(row.low, row.high)
    if row.verdict == "not assessable":
        return size
    allowing = ", allowing for the planned looks" if report.design.looks else ""
    return f"{size} ({report.confidence} interval {ends}{allowing})"


def _ratio_interval(row: Any) -> str:
    if pd.isna(row.ratio_low):
        return BLANK
    return f"{rounded(row.ratio_low)} to {'∞' if isinf(row.ratio_high) else rounded(row.ratio_high)}"


def _is_identical(report: Report, row: Any) -> bool:
    if report.alone:
        return bool(row.low == row.high == 0)
    return bool(0 < row.ties == row.datasets)


def _without_a_verdict(report: Report, rows: list[Any]) -> str:
    """What was seen, on too few datasets to test it."""
    seen = [row for row in rows if pd.notna(row.difference) and not _is_identical(report, row)]
    if report.alone or not seen:
        return ""
    # The best of the learners, or a claim's strongest rival.
    row = (min if report.design.claim else max)(seen, key=lambda row: report.primary.sign * row.difference)
    return (
        f" For {row.learner} against {row.baseline} in {_measure(report)}, the {_size(report, row)}, and "
        f"{row.learner} is ahead on {row.wins} of {count_of(row.datasets, 'dataset')}."
    )


def _of_non_inferiority(report: Report) -> str:
    parts = []
    for shown, words in ((True, "non-inferior"), (False, "not shown to be non-inferior")):
        if rows := [
            row for row in report.headline if pd.notna(row.non_inferior) and row.non_inferior == shown
        ]:
            learners = dict.fromkeys(row.learner for row in rows)
            baselines = name_some(dict.fromkeys(row.baseline for row in rows), 4)
            parts.append(
                f"{name_some(learners, 4)} {'is' if len(learners) == 1 else 'are'} {words} to {baselines}"
            )
    if not parts:
        return ""
    return f" Allowing a loss of up to {report.design.margin:g}{_unit(report)}, {'; '.join(parts)}."


def _measure(report: Report) -> str:
    return report.primary.label + ("" if report.primary.higher_is_better else " (lower is better)")


def _of_one_pair(report: Report, row: Any) -> str:
    learner, baseline, measure = (
        report.described(row.learner),
        report.described(row.baseline),
        _measure(report),
    )
    if row.verdict == "not assessable":
        refusal = f"Whether {learner} is better than {baseline} is not assessable: {row.note}."
        return refusal + _without_a_verdict(report, [row])
    scope, size = _scope(report, [row]), _size(report, row)
    if row.verdict == "equivalent":
        ahead = row.learner if report.primary.sign * row.difference > 0 else row.baseline
        direction = f", with {ahead} slightly ahead" if row.p_adjusted <= report.design.alpha else ""
        direction = ", and their scores are identical" if _is_identical(report, row) else direction
        return (
            f"{learner} and {baseline} are equivalent on average in {measure}, within "
            f"{margin_text(report)} by two one-sided tests{direction}: {scope}, the {size}."
        )
    if row.verdict == "inconclusive":
        why = row.note if pd.notna(row.note) else "any difference in that interval remains possible"
        why = "their scores are identical" if _is_identical(report, row) and pd.isna(row.note) else why
        return (
            f"The comparison of {learner} with {baseline} in {measure} is inconclusive: {scope}, the "
            f"{size}, and {why}."
        )
    return f"{learner} is {row.verdict} than {baseline} in {measure}: {scope}, the {size}."


def _of_several(report: Report) -> tuple[str, str | None]:
    rows, claim, by_verdict = report.headline, report.design.claim, defaultdict(list)
    tested, quoted = [row for row in rows if row.verdict != "not assessable"], report.leading_pair
    if not tested:
        refusal = f"The comparison is not assessable: {rows[0].note}."
        return refusal + _without_a_verdict(report, rows), "not assessable"
    for row, verdict in zip(rows, shown_verdicts(report), strict=True):
        by_verdict[verdict].append(row.baseline if claim else row.learner)
    scope = _scope(report, tested)
    if claim:
        supported = set(by_verdict) == {"better"}
        parts = "; ".join(
            f"{words} {name_some(by_verdict[verdict], 4)}"
            for verdict, words in _OF_CLAIM.items()
            if verdict in by_verdict
        )
        differs = any(row.verdict != getattr(row, deciding_field(report)) for row in rows)
        each = ", taking each comparison on its own" if differs and not supported else ""
        return (
            f"The claim that {report.described(rows[0].learner)} is better than every other learner "
            f"in {_measure(report)} is "
            f"{'supported' if supported else 'not supported'}: {scope}{each}, it is {parts}; against its "
            f"strongest rival, {quoted.baseline}, the {_size(report, quoted)}."
        ), "supported" if supported else "not supported"
    parts = "; ".join(
        f"{name_some(names, 4)} {'is' if len(names) == 1 else 'are'} {words}"
        for verdict, words in _AGAINST_BASELINE.items()
        if (names := by_verdict[verdict])
    )
    return (
        f"Against {report.described(rows[0].baseline)} in {_measure(report)}, {scope}: {parts}; for "
        f"the best of these, {quoted.learner}, the {_size(report, quoted)}.",
        None,
    )


def _without_pairs(report: Report) -> str:
    ranked = report.ranked
    if not ranked:
        return f"There is no verdict: no dataset has a score in {report.primary.label} for every learner."
    if len(report.rows("_learners")) == 1:
        own = report.rows("performance", measure=report.primary.name)[-1]
        kind, score = ("median", own.median) if pd.isna(own.mean) else ("mean", own.mean)
        return (
            f"With one learner there is no verdict: {report.described(own.learner)} has a {kind} "
            f"{report.primary.label} of {number(score)} {_scope(report, report.ranked[:1])}."
        )
    best = [row.learner for row in ranked if row.mean_rank == ranked[0].mean_rank]
    return (
        f"The best mean rank in {report.primary.label} {_scope(report, ranked[:1])} is "
        f"{rounded(ranked[0].mean_rank)} of {len(ranked)}, "
        f"for {name_some(best)}; for a verdict, name a learner with {option('claim')} or {option('baseline')}."
    )


def _relied_on(report: Report, learner: str) -> list[str]:
    """Up to three features, whose importance is more than twice its standard error."""
    own = report.where("importance", kind="permutation", learner=learner)
    return list(own[own["importance"] > 2 * own["se"]].nlargest(3, "importance")["feature"])


def _of_explanation(report: Report) -> str:
    parts = []
    for learner in report.where("importance", kind="permutation")["learner"].unique():
        clear = _relied_on(report, learner)
        parts.append(
            f"{report.described(learner)} relies "
            f"{'most on ' + name_some(clear) if clear else 'clearly on no feature'}"
        )
    return f"On {report.design.done[0]}, {'; '.join(parts) or 'no learner could be fitted'}."


def _of_subsamples(report: Report) -> str:
    if (pair := report.first_pair) is None:
        return "With one learner there is no difference; the table subsamples has its scores."
    parts = []
    for vary, own in report.where(
        "subsample_differences", measure=report.primary.name, **pair._asdict()
    ).groupby("vary", sort=False):
        ends = [
            f"{number(row.difference, True)} with {row.size:,} {vary}"
            for row in rows_of(own.iloc[sorted({0, len(own) - 1})])
        ]
        parts.append(" and ".join(ends))
    return (
        f"The mean difference in {_measure(report)}, {pair.learner} minus {pair.baseline}, is "
        f"{'; '.join(parts) or 'unknown, since no draw has both scores'}."
    )
