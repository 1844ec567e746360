"""People mark keys and summaries by these words. A word only raises a doubt, which the values settle."""

import re
from typing import Literal

_each = str.split

# Synonyms are in `loose` form, the likeliest first.
DATASET = (
    *_each("dataset datasets datasetname data problem benchmark benchmarkname benchmarkid task taskname"),
    *_each("corpus domain"),
)
DATASET_IF_NO_OTHER = ("name", "datasetid", "dataid", "openmlid", "taskid", "did", "id", "file")
LEARNER = tuple(
    noun + ending
    for noun in _each("learner method algorithm model classifier regressor estimator algo system framework")
    for ending in ("", "s", "name", "id")
)
REPEAT = ("repeat", "repetition", "rep", "replicate", "replication", "run", "seed", "trial")
SEED = ("seed", "seeds", "randomseed")
ITEM = re.compile("(test)?(item|question|example|sample|doc|instance|prompt|image)(id|idx|index|no)?|qid")
# These three stand beside a column of items.
ANSWER = tuple(_each("epoch attempt sample sampleid sampleidx sampleindex generation rollout"))
CLUSTER = re.compile(
    "(group|cluster|passage|context|paragraph|article|story|document|repository|repo|conversation|dialogue"
    "|patient|speaker|video)(id|name)?"
)
ITEM_TEXT = set(_each("question prompt input text answer response output completion prediction pred"))
ITEM_TEXT |= set(_each("target label gold reference"))
FOLD = ("fold", "cvfold", "foldid", "split", "resample", "iteration", "iter", "bootstrap", "boot", "slice")
TREES = ("trees", "ntrees", "ntree")
MEASURE = ("measure", "metric")
VALUE = ("value", "score", "result", "estimate", "mean")
# Counts that papers print beside each dataset.
_SIZES = {
    "",
    *_each("n p d k no index size rows instances samples examples cases features attributes dim dimensions"),
    *_each("columns classes train test year length"),
}
# The parts of the data on which a score may be taken.
_PARTS = {
    **dict.fromkeys(_each("train training"), "training"),
    **dict.fromkeys(_each("val valid validation dev eval"), "validation"),
    **dict.fromkeys(_each("test testing holdout"), "test"),
}
_OF_A_SCORE = {
    *_PARTS,
    *_each("acc accuracy balanced auc auroc roc pr f1 precision recall sensitivity specificity kappa mcc"),
    *_each("ppv npv brier log loss logloss err error rmse mse mae mape r2 score time fit macro weighted"),
}

Summary = Literal["rank", "p-value", "tally", "spread", "extreme", "median", "total", "mean"]

# 'Mean rank' is a rank, so the order matters.
_SUMMARIES: dict[Summary, set[str]] = {
    "rank": {"rank", "ranks", "ranking"},
    "p-value": {"pvalue", "wilcoxon", "friedman"},
    "tally": set(_each("count win wins won winner losses ties draws wtl wdl wlt"))
    | {"diff", "difference", "delta", "δ", "improvement"},
    "spread": {"sd", "std", "stdev", "stddev", "se", "sem", "stderr", "ci", "deviation"},
    "extreme": {"min", "max", "minimum", "maximum", "best", "worst"},
    "median": {"median"},
    "total": {"total", "totals", "subtotal", "sum", "summe", "gesamt", "合计", "合計"},
    "mean": set(_each("average averages avg ave mean means geomean overall summary"))
    | {"mittelwert", "durchschnitt", "moyenne", "promedio", "平均"},
}
_IN_A_SUMMARY = set().union(
    *_SUMMARIES.values(),
    _each("grand geometric arithmetic harmonic weighted macro micro standard dev rel relative all of over"),
    _each("across the vs no num number times tie loss lose draw datasets data sets tasks score value"),
    _each("accuracy acc error auc f rmse test performance result results rate"),
)


def summary_kind(name: str) -> Summary | None:
    """'Avg. rank' and 'W/T/L' have a kind, but 'mean-shift' and 'rank2' have none."""
    if name in ("All", "all", "All datasets"):  # but ALL is a leukaemia dataset
        return "mean"
    name = re.sub(r"\(.*\)|\d+(?= (data|task))", "", name.casefold())
    name = re.sub(r"\bw\W+([tdl])\W+([tdl])\b", r"w\1\2", re.sub(r"\bp\W?val(ues?)?\b", "pvalue", name))
    words = set(_words(name.replace("f1", "f")))
    if not words <= _IN_A_SUMMARY:
        return None
    return next((kind for kind, marks in _SUMMARIES.items() if words & marks), None)


def spread_of(name: str) -> str | None:
    """It gives 'rf' for 'rf_sd' or 'rf (std)', '' for 'sd', and None for a name that is no spread."""
    words, marks = _words(name), _SUMMARIES["spread"]
    return "".join(word for word in words if word not in marks) if marks.intersection(words) else None


def names_a_count(word: str) -> bool:
    noun = re.sub("^(#|num|no|n)(?:of)?(?=[a-z]{3})|#", "", word)
    return word in (*DATASET, *DATASET_IF_NO_OTHER, *REPEAT, *FOLD) or noun in _SIZES or word.startswith("#")


def only_numbered(labels: list[str], or_labelled: bool) -> bool:
    """Such labels count from 0 or 1. With `or_labelled`, 'part 1' and 'part 2' do too, but not 'd1' and 'd2'."""
    split = [re.fullmatch(r"(\D*)(\d{1,9})(\D*)", label) for label in labels]
    found = [match for match in split if match]
    stems = {"".join(_words(match[1] + match[3])) for match in found}
    if len(found) < max(len(labels), 3) or len(stems) > 1 or stems & {"d", "ds", *DATASET}:
        return False
    numbers = sorted(int(match[2]) for match in found)
    counted = numbers[0] <= 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    return counted and (or_labelled or stems == {""})


def part_of(name: str) -> str:
    """It gives 'training' for 'train_acc', likewise 'validation' and 'test', and '' for 'acc' or 'train_time'."""
    if re.search("time|sec|duration", name.casefold()):
        return ""
    return next((_PARTS[word] for word in _words(name) if word in _PARTS), "")


def without_part(name: str) -> str:
    """It gives 'acc' for 'test_acc', 'acc (val)' or 'metrics.acc'."""
    return "_".join(
        word for word in _words(name) if word not in _PARTS and word not in ("metrics", "best", "final")
    )


def whose_and_what(name: str) -> tuple[str, str]:
    """It gives 'rf' and 'test auc' for 'rf_test_auc'. Either may be empty."""
    whose = " ".join(word for word in _words(name) if word not in _OF_A_SCORE)
    return whose, " ".join(word for word in _words(name) if word in _OF_A_SCORE)


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name.casefold())
