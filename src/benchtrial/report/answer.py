"""The answer gives the finding, and says what it is about."""

from collections import defaultdict
from collections.abc import Sequence
from math import isinf
from typing import Any

import pandas as pd

from ..errors import count_of, name_some
from ..notices import option, spelled
from ..notices.numbers import BLANK, interval, number, rounded
from ..tables import rows_of
from ..verdict import Verdict
from .own_scores import with_own_scores
from .report import Report
from .scope import covers, of_wins, on_each_dataset, sample, span

_FINDINGS = {  # each with the word that leads to a rival's name
    "better": ("better", "than"),
    "worse": ("worse", "than"),
    "equivalent": ("equivalent on average", "to"),
    "identical": ("identical in every score", "to"),
    "inconclusive": ("not shown to differ", "from"),
    "not assessable": ("not assessable", "against"),
}


def answer(report: Report) -> str:
    facts = report.facts
    if facts.unfinished:
        done, planned = len(facts.done), len(facts.done) + facts.not_run
        return f"Not assessable: the study is unfinished, with {done} of {planned} datasets done."
    if facts.question == "subsamples":
        return _of_subsamples(report)
    if facts.question == "explanation":
        return _of_explanation(report)
    if not report.headline:
        with spelled(facts.spelling):
            return _without_pairs(report)
    sentence = _of_one_pair(report, report.headline[0]) if len(report.headline) == 1 else _of_several(report)
    if not any(row.tested for row in report.headline):
        seen = with_own_scores(sentence + _without_a_verdict(report), report)
        return seen + on_each_dataset(report) + of_wins(report)
    return with_own_scores(sentence, report) + covers(report) + of_wins(report) + _of_non_inferiority(report)


def _scope(report: Report, shown: Sequence[Verdict]) -> str:
    replicates = sample(report, shown) if report.headline else ""
    if report.alone and report.conclusion.coverage.replicates:
        place = f"on {report.facts.done[0]}" * report.conclusion.coverage.named
        return ", ".join(filter(None, [place, replicates and f"over {replicates}"])) or "on this test set"
    if report.alone:
        weights = report.dataset.weights if report.dataset else None
        weighted = weights and f"weighted by {weights}"
        return ", ".join(filter(None, [f"on {report.facts.done[0]}", report.validation.phrase, weighted]))
    used = report.tables["flow"].query("analysed")["dataset"]
    rows = report.tables["meta_features"].set_index("dataset")["n"].reindex(used).dropna()
    sizes = f" of {rows.min():,.0f} to {rows.max():,.0f} rows" if rows.nunique() > 1 else ""
    datasets, families = [row.datasets for row in shown], [row.families for row in shown]
    joined = f" in {span(families)} famil{'y' if max(families) == 1 else 'ies'}" * (families != datasets)
    counted = f"{span(datasets)} {report.unit}{'s' * (max(datasets) != 1)}"
    return f"over {counted}{sizes}{joined}{f', with {replicates}' * bool(replicates)}"


def _unit(report: Report) -> str:
    return " percentage points" if report.facts.percent else ""


def margin_text(report: Report) -> str:
    return f"±{report.facts.margin:g}{_unit(report)}"


def has_ratio(row: Any) -> bool:
    return pd.notna(getattr(row, "ratio", None))


def _size(report: Report, row: Verdict) -> str:
    if has_ratio(row) and not report.facts.margin:
        size, ends = f"median ratio is {rounded(row.ratio)}", _ratio_interval(row)
    else:
        size = f"{row.statistic} difference is {number(row.difference, True)}{_unit(report)}"
        ends = interval(row.low, row.high)
    if not row.tested:
        return size
    allowing = ", allowing for the planned looks" if report.facts.looks else ""
    return f"{size} ({report.confidence} interval {ends}{allowing})"


def _ratio_interval(row: Verdict) -> str:
    if pd.isna(row.ratio_low):
        return BLANK
    return f"{rounded(row.ratio_low)} to {'∞' if isinf(row.ratio_high) else rounded(row.ratio_high)}"


def _without_a_verdict(report: Report) -> str:
    """It says what was seen, on too few datasets to test it."""
    if report.alone or (row := report.conclusion.leading_unequal) is None:
        return ""
    size = "" if report.fixed and report.has_units(report.primary) else f" the {_size(report, row)}, and"
    return (
        f" For {row.learner} against {row.baseline} in {report.primary_with_direction},{size} {row.learner} is "
        f"ahead on {row.wins} of {count_of(row.datasets, report.unit)}."
    )


def _of_non_inferiority(report: Report) -> str:
    parts = []
    for shown, words in ((True, "non-inferior"), (False, "not shown to be non-inferior")):
        if rows := [row for row in report.headline if row.non_inferior == shown]:
            learners = dict.fromkeys(row.learner for row in rows)
            baselines = name_some(dict.fromkeys(row.baseline for row in rows), 4)
            parts.append(
                f"{name_some(learners, 4)} {'is' if len(learners) == 1 else 'are'} {words} to {baselines}"
            )
    if not parts:
        return ""
    return f" Allowing a loss of up to {report.facts.margin:g}{_unit(report)}, {'; '.join(parts)}."


def _of_one_pair(report: Report, row: Verdict) -> str:
    learner, baseline = map(report.described, row.pair)
    measure = report.primary_with_direction
    if not row.tested:
        return f"Whether {learner} is better than {baseline} is not assessable: {row.note}."
    scope, size = _scope(report, [row]), _size(report, row)
    if row.verdict == "equivalent":
        ahead = row.learner if report.primary.sign * row.difference > 0 else row.baseline
        direction = f", with {ahead} slightly ahead" if row.p_adjusted <= report.facts.alpha else ""
        direction = ", and their scores are identical" if row.identical else direction
        return (
            f"{learner} and {baseline} are equivalent on average in {measure}, within "
            f"{margin_text(report)} by two one-sided tests{direction}: {scope}, the {size}."
        )
    if row.verdict == "inconclusive":
        why = row.note or "any difference in that interval remains possible"
        why = "their scores are identical" if row.identical and not row.note else why
        return (
            f"The comparison of {learner} with {baseline} in {measure} is inconclusive: {scope}, the "
            f"{size}, and {why}."
        )
    return f"{learner} is {row.verdict} than {baseline} in {measure}: {scope}, the {size}."


def _of_several(report: Report) -> str:
    rows, claim, by_verdict = report.headline, report.facts.has_claim, defaultdict[str, list[str]](list)
    tested, quoted = [row for row in rows if row.tested], report.conclusion.leading
    if not (tested and quoted):
        return f"The comparison is not assessable: {rows[0].note}."
    for row, verdict in zip(rows, report.conclusion.decisions, strict=True):
        by_verdict[verdict].append(row.baseline if claim else row.learner)
    scope = _scope(report, tested)
    if claim:
        supported = report.conclusion.verdict == "supported"
        parts = "; ".join(
            f"{words} {link} {name_some(by_verdict[verdict], 4)}"
            for verdict, (words, link) in _FINDINGS.items()
            if verdict in by_verdict
        )
        differs = any(row.verdict != row.decision(report.conclusion.unadjusted) for row in rows)
        each = ", taking each comparison on its own" if differs and not supported else ""
        return (
            f"The claim that {report.described(rows[0].learner)} is better than every other learner "
            f"in {report.primary_with_direction} is "
            f"{report.conclusion.verdict}: {scope}{each}, it is {parts}; against its "
            f"strongest rival, {quoted.baseline}, the {_size(report, quoted)}."
        )
    parts = "; ".join(
        f"{name_some(names, 4)} {'is' if len(names) == 1 else 'are'} {words}"
        for verdict, (words, _) in _FINDINGS.items()
        if (names := by_verdict[verdict])
    )
    return (
        f"Against {report.described(rows[0].baseline)} in {report.primary_with_direction}, {scope}: {parts}; for "
        f"the best of these, {quoted.learner}, the {_size(report, quoted)}."
    )


def _without_pairs(report: Report) -> str:
    ranked = report.ranked
    if not ranked:
        return f"There is no verdict: no dataset has a score in {report.primary.label} for every learner."
    if len(report.facts.learners) == 1:
        own = report.rows("performance", measure=report.primary.name)[-1]
        kind, score = ("median", own.median) if pd.isna(own.mean) else ("mean", own.mean)
        return (
            f"With one learner there is no verdict: {report.described(own.learner)} has a {kind} "
            f"{report.primary.label} of {number(score)} {_scope(report, report.ranked[:1])}."
        )
    if board := over_items(report):
        best = [row.learner for row in board if row.mean_rank == board[0].mean_rank]
        return (
            f"Over {items_ranked(report)}, the best of {len(board)} scores in {report.primary_with_direction} is "
            f"{number(board[0].score)}, for {name_some(best)}, and {contenders(report)}; for a verdict, name a "
            f"learner with {option('claim')} or {option('baseline')}."
        )
    best = [row.learner for row in ranked if row.mean_rank == ranked[0].mean_rank]
    return (
        f"The best mean rank in {report.primary.label} {_scope(report, ranked[:1])} is "
        f"{rounded(ranked[0].mean_rank)} of {len(ranked)}, "
        f"for {name_some(best)}; for a verdict, name a learner with {option('claim')} or {option('baseline')}."
    )


def over_items(report: Report) -> list[Any]:
    """Give the leaderboard's rows, if it ranks by the scores on items."""
    return [row for row in report.rows("leaderboard") if pd.notna(row.items)]


def items_ranked(report: Report) -> str:
    first = over_items(report)[0]
    return count_of(first.items, "item") + f" of {count_of(first.datasets, report.unit)}" * (not report.alone)


def contenders(report: Report) -> str:
    """It says, as a clause, which learners may be the best."""
    names = [report.called(row.learner) for row in report.rows("leaderboard", rank_low=1)]
    if len(names) == 1 and report.rows("leaderboard", rank_high=1):
        return f"{names[0]} is shown to be first"
    if not names:
        return "no order is consistent"
    return f"tests of all pairs leave first place open to {name_some(names, 3)}"


def _of_explanation(report: Report) -> str:
    """A feature counts if its importance is more than twice its standard error."""
    parts = []
    for learner, own in report.where("importance", kind="permutation").groupby("learner", sort=False):
        clear = list(own[own["importance"] > 2 * own["se"]].nlargest(3, "importance")["feature"])
        how = f"most on {name_some(clear)}" if clear else "clearly on no feature"
        parts.append(f"{report.described(str(learner))} relies {how}")
    return f"On {report.facts.done[0]}, {'; '.join(parts) or 'no learner could be fitted'}."


def _of_subsamples(report: Report) -> str:
    if (pair := report.first_pair) is None:
        return "With one learner there is no difference; the table subsamples has its scores."
    parts = []
    gaps = report.where("subsample_differences", measure=report.primary.name, **pair._asdict())
    for vary, own in gaps.groupby("vary", sort=False):
        rows = rows_of(own.iloc[sorted({0, len(own) - 1})])
        ends = (f"{number(row.difference, True)} with {row.size:,} {vary}" for row in rows)
        parts.append(" and ".join(ends))
    return (
        f"The mean difference in {report.primary_with_direction}, {pair.learner} minus {pair.baseline}, is "
        f"{'; '.join(parts) or 'unknown, since no draw has both scores'}."
    )
