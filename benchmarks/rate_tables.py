"""Keeps the measured error rates in the package's error_rates.csv, and writes the docs' tables from them.

    python benchmarks/rate_tables.py

A table stands between the lines `<!-- rates: NAME -->` and `<!-- end -->`, where NAME is a key of TABLES.
"""

import re
from pathlib import Path

import pandas as pd
from common import markdown

ROOT = Path(__file__).parents[1]
RATES = ROOT / "src/benchtrial/analysis/verdicts/error_rates.csv"
COLUMNS = ["design", "test", "source", "setting", "size", "comparisons", "quantity", "rate", "studies"]
_BLOCK = re.compile(r"(<!-- rates: (.+?) -->\n).*?(<!-- end -->)", re.DOTALL)
DEFAULT, FORMER = "guarded-t", "t-and-bootstrap"
ON_ONE_TABLE = ["corrected-t", "folds-and-rows"]


def record(measured, by=("design",)):
    """Replace the rows of the designs, or whatever else `by` names, that were measured, and leave the others."""
    known = pd.read_csv(RATES) if RATES.exists() else measured[:0]
    rates = pd.concat([known[~known.set_index([*by]).index.isin(measured.set_index([*by]).index)], measured])
    rates.sort_values("design", kind="stable")[COLUMNS].to_csv(RATES, index=False)
    write_docs()


def write_docs():
    for page in (ROOT / "docs").glob("*.md"):
        page.write_text(with_tables(page.read_text("utf-8")), "utf-8")


def with_tables(text):
    rates = pd.read_csv(RATES)
    return _BLOCK.sub(lambda block: f"{block[1]}{markdown(TABLES[block[2]](rates))}\n{block[3]}", text)


def _percent(rate):
    return "–" if pd.isna(rate) else f"{100 * rate:.1f}"


def _complete(rates, quantity):
    return rates.query(
        "design == 'datasets' and setting == 'complete' and quantity.str.startswith(@quantity)"
    )


def _span(rates):
    return f"{100 * rates.min():.0f} to {100 * rates.max():.0f}"


def summary(rates):
    """The highest rate of any source, and the range of the power."""
    false, alike, power = (_complete(rates, name) for name in ("false verdict", "false equivalence", "power"))
    rows = []
    for label, own, show in (
        ("False `better` or `worse`, one comparison", false.query("comparisons == 1 and size >= 8"), None),
        ("Any among 2 to 20 comparisons", false.query("2 <= comparisons <= 20"), None),
        ("Any among 39 to 77 comparisons", false.query("comparisons > 20"), None),
        ("False `equivalent` or `non_inferior`", alike.query("comparisons == 1 and size >= 8"), None),
        ("Power, 12 datasets", power.query("comparisons == 1 and size == 12"), _span),
        ("Power, 24 datasets", power.query("comparisons == 1 and size == 24"), _span),
        ("Power, 100 datasets", power.query("comparisons == 1 and size == 100"), _span),
        (
            "Power of each of 5 comparisons, 24 datasets",
            power.query("comparisons == 5 and size == 24"),
            _span,
        ),
        (
            "Power of each of 5 comparisons, 50 datasets",
            power.query("comparisons == 5 and size == 50"),
            _span,
        ),
    ):
        row = {"In percent": label}
        for test in (DEFAULT, FORMER, "t"):
            found = own.loc[own["test"] == test, "rate"]
            row[f"`{test}`"] = show(found) if show and len(found) else _percent(found.max())
        rows.append(row)
    return pd.DataFrame(rows)


def _by_source(rates, lines, tests=(DEFAULT, FORMER)):
    """A column for each source. A cell has each test's highest rate."""
    rates = rates.replace({"comparisons": {19: 20}})  # the survival scores have only 19 rivals
    highest = rates.pivot_table("rate", [*lines, "source"], "test", "max").reindex(columns=tests)
    cells = highest.map(_percent).agg(" / ".join, axis=1).unstack(fill_value="–")
    found = cells[list(rates["source"].unique())].reset_index()
    return found.rename(columns={name: name.capitalize() for name in lines} | {"size": "Datasets"})


def false_verdicts(rates):
    own = _complete(rates, "false verdict").query("comparisons <= 20")
    return _by_source(own, ["comparisons", "size"], (DEFAULT, FORMER, "t"))


def _by_size(rates, lines, tests):
    """A column for each number of datasets."""
    cells = (
        rates.pivot_table("rate", [*lines, "size"], "test")[list(tests)].map(_percent).agg(" / ".join, axis=1)
    )
    found = cells.unstack().rename(columns="{} datasets".format).reset_index()
    return found.rename(columns={name: name.capitalize() for name in lines})


def many_comparisons(rates):
    own = _complete(rates, "false verdict").query("comparisons > 20")
    return _by_size(own, ["source", "comparisons"], (DEFAULT,))


def failures(rates):
    return _by_size(rates.query("design == 'failures'"), ["setting", "comparisons"], (DEFAULT, "sign"))


def own_mean(rates):
    return _by_size(rates.query("design == 'own mean'"), ["source"], (DEFAULT, "bca"))


def false_equivalence(rates):
    alone = _complete(rates, "false equivalence").query("comparisons == 1")
    return _by_source(alone, ["size"], (DEFAULT, FORMER, "t"))


def power(rates):
    own = _complete(rates, "power").query("size in (8, 12, 24, 50, 100)")
    own = own.assign(direction=own["quantity"].map({"power": "with", "power against the skew": "against"}))
    return _by_source(own, ["comparisons", "size", "direction"])


def other_designs(rates):
    own = rates.query("design in ('datasets', 'looks', 'families') and setting != 'complete'")
    own = own.query("quantity in ('false verdict', 'power')")
    return _by_source(own, ["setting", "size", "comparisons", "quantity"], (DEFAULT,))


def _one_table(rates):
    """A row for each setting, and a column for each quantity and test."""
    own = rates.query("design == 'one table'")
    return own.pivot_table("rate", ["source", "setting", "size", "studies"], ["quantity", "test"], sort=False)


def summary_on_one_table(rates):
    own = _one_table(rates)
    rows = {
        "False `better` or `worse`, highest": own["false verdict"].max().map(_percent),
        "False `equivalent`, highest": own["false equivalence"].max().map(_percent),
        "Power, mean": own["power"].mean().map(_percent),
    }
    found = pd.DataFrame(rows).T[ON_ONE_TABLE[::-1]].rename(columns="`{}`".format)
    return found.rename_axis(index="In percent", columns=None).reset_index()


def on_one_table(rates, quantities):
    own = _one_table(rates).dropna(subset=[(quantities[0], "corrected-t")])
    found = pd.DataFrame(
        {name: own[name][ON_ONE_TABLE].map(_percent).agg(" / ".join, axis=1) for name in quantities}
    )
    found["width"] = own["relative width", "folds-and-rows"].map("{:.2f}".format)
    return found.reset_index().rename(columns={"size": "rows"}).rename(columns=str.capitalize)


TABLES = {
    "summary": summary,
    "summary on one table": summary_on_one_table,
    "one table": lambda rates: on_one_table(rates, ["false verdict"]),
    "power on one table": lambda rates: on_one_table(rates, ["power", "coverage", "false equivalence"]),
    "false verdicts": false_verdicts,
    "false equivalence": false_equivalence,
    "power": power,
    "many comparisons": many_comparisons,
    "failures": failures,
    "own mean": own_mean,
    "other designs": other_designs,
}

if __name__ == "__main__":
    write_docs()
