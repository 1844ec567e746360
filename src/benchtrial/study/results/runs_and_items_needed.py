"""Work out from a pilot how many more runs or items a difference needs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import ceil, floor, sqrt

import numpy as np
import pandas as pd

from ...errors import BenchtrialError, count_of
from ...notices import Notice, notice
from ...stats.runs_and_items import NO_NOISE
from ...stats.runs_and_items_power import Components, Pilot, fewest, power_at
from ...tables import Tables, notices_table, rows_of, table

_COLUMNS = "plan learner baseline difference alpha runs baseline_runs items groups standard_error power"
_MOST_RUNS, _MOST_ITEMS = 10**6, 10**9
_ROUGH_BELOW = {"runs": 20, "clusters": 30, "items": 30}


def has_runs_or_items(pilot: Mapping[str, pd.DataFrame]) -> bool:
    """A verdict about new datasets needs more of those, whatever each one holds."""
    if not len(components := pilot.get("variance_components", pd.DataFrame())):
        return False
    verdicts = pilot["comparisons"].merge(components[["learner", "baseline", "measure"]])
    only_over_datasets = verdicts["p_value"].isna().any() and len(pilot.get("power", ()))
    return bool((verdicts["scope"] == "fixed").all() and not only_over_datasets)


def runs_and_items_needed(
    pilot: Mapping[str, pd.DataFrame], difference: float, power: float, alpha: float
) -> Tables:
    pairs = list(_pairs(pilot, difference))
    own = max(pairs, key=lambda pair: pair.pilot.noise().variance)
    goal = _Goal(own, difference, power, alpha)
    plans = {"pilot": (0, 1.0)} | ({} if goal.is_met(0, 1) else goal.plans())
    found = table(_COLUMNS, [goal.row(name, *plan) for name, plan in plans.items()])
    told = [*_answer(goal, plans), *_which_helps(own), *_rough(own)]
    if len(pairs) > 1:
        told.append(notice("pilot_of_many", pairs=len(pairs), alpha=f"{alpha / len(pairs):.2g}"))
    shown = found[["plan", "runs", "baseline_runs", "items", "groups"]].dropna(axis=1).map(_cell)
    shown["power"] = [f"{chance:.0%}" for chance in found["power"]]
    return Tables({"runs_and_items": found, "notices": notices_table(told), "_shown": shown})


def _cell(value: str | float) -> str:
    return value if isinstance(value, str) else f"{value:,.0f}"


@dataclass(frozen=True)
class _Pair:
    names: tuple[str, str]
    measure: str
    difference: float
    pilot: Pilot
    groups: int

    @property
    def items(self) -> int:
        return sum(one.items for one in self.pilot.datasets)

    def runs_at(self, least: int) -> list[int]:
        """Each learner has at least these on every dataset."""
        return np.min([one.runs_at(least) for one in self.pilot.datasets], axis=0).tolist()

    @property
    def repeated(self) -> list[str]:
        most = np.max([one.runs for one in self.pilot.datasets], axis=0)
        return [name for name, runs in zip(self.names, most, strict=True) if runs > 1]

    def items_at(self, growth: float) -> str:
        clusters = f" in {_grown(self.groups, growth):,} clusters" * bool(self.groups)
        return f"{_grown(self.items, growth):,} items{clusters}"


def _grown(count: int, growth: float) -> int:
    return ceil(round(count * growth, 6))


def _pairs(pilot: Mapping[str, pd.DataFrame], difference: float) -> Iterator[_Pair]:
    components = pilot["variance_components"].groupby(["learner", "baseline", "measure"], sort=False)
    for (learner, baseline, measure), own in components:
        verdict = rows_of(pilot["comparisons"], learner=learner, baseline=baseline, measure=measure)[0]
        why = verdict.note if pd.isna(verdict.p_value) else None
        if len(own) < verdict.datasets:
            why = "only some of its datasets have runs or items"
        elif not why and not own.filter(like="variance").fillna(0).to_numpy().any():
            why = NO_NOISE
        if why:
            raise BenchtrialError(
                f"The pilot does not show the noise of {learner} against {baseline}: {why}."
            )
        # Scores of 0 or 1 cannot differ on fewer items than the difference itself.
        least = abs(difference) * (verdict.test == "mcnemar")
        rows = rows_of(own.select_dtypes("number").fillna(0))
        datasets = [
            Components(
                (int(row.runs), int(row.baseline_runs)),
                (row.run_variance, row.baseline_run_variance),
                (row.residual_variance, row.baseline_residual_variance),
                int(row.items),
                max(row.item_variance, least),
                row.freedom,
            )
            for row in rows
        ]
        found = Pilot(datasets, own["unit"].to_numpy(), verdict.test == "fixed-t-and-seeds")
        groups = int(own["groups"].sum())
        yield _Pair((str(learner), str(baseline)), str(measure), verdict.difference, found, groups)


@dataclass(frozen=True)
class _Goal:
    """A plan is the fewest runs of each learner, and the factor by which the items grow."""

    pair: _Pair
    difference: float
    power: float
    alpha: float

    def chance(self, runs: int, growth: float) -> float:
        return power_at(self.pair.pilot.noise(runs, growth), self.difference, self.alpha)

    def is_met(self, runs: int, growth: float) -> bool:
        return self.chance(runs, growth) >= self.power

    def _runs(self, growth: float) -> int | None:
        return fewest(lambda runs: self.is_met(runs, growth), 2, _MOST_RUNS) if self.pair.repeated else None

    def _growth(self, runs: int) -> float | None:
        if not (now := self.pair.groups or self.pair.items):  # clusters come whole
            return None
        needed = fewest(lambda count: self.is_met(runs, count / now), now, _MOST_ITEMS)
        return needed and needed / now

    def plans(self) -> dict[str, tuple[int, float]]:
        plans = {}
        if runs := self._runs(1):
            plans["more runs"] = runs, 1.0
        if growth := self._growth(0):
            plans["more items"] = 0, growth
        if not plans and self.pair.items and self.pair.repeated:
            now = min(count for one in self.pair.pilot.datasets for count in one.runs if count > 1)
            runs = fewest(lambda runs: self.is_met(runs, runs / now), now, _MOST_RUNS)
            if runs and (growth := self._growth(runs)):
                plans["both"] = runs, growth
        if not plans:
            raise BenchtrialError(
                f"No likely number of runs or items would detect a difference of {self.difference:g}. Check its "
                f"units: the pilot's own difference is {self.pair.difference:.3g}."
            )
        return plans

    def row(self, name: str, runs: int, growth: float) -> tuple[object, ...]:
        pair = self.pair
        sizes = (_grown(count, growth) or np.nan for count in (pair.items, pair.groups))
        error = sqrt(pair.pilot.noise(runs, growth).variance)
        asked = name, *pair.names, self.difference, self.alpha
        return *asked, *pair.runs_at(runs), *sizes, error, self.chance(runs, growth)


def _answer(goal: _Goal, plans: Mapping[str, tuple[int, float]]) -> Iterator[Notice]:
    pair, power = goal.pair, goal.power
    who = "each learner" if len(pair.repeated) == 2 else "".join(pair.repeated)
    who += " on each dataset" * (len(pair.pilot.datasets) > 1)
    yield notice(
        "pilot_power",
        size=_size(pair),
        difference=goal.difference,
        pair=list(pair.names),
        measure=pair.measure,
        chance=goal.chance(0, 1),
        found=pair.difference,
    )
    if len(plans) == 1:
        yield notice("pilot_suffices", power=power)
        return
    if "more runs" in plans:
        runs = plans["more runs"][0]
        more = sum(sum(one.runs_at(runs)) - sum(one.runs) for one in pair.pilot.datasets)
        yield notice("needs_runs", power=power, runs=runs, who=who, more=more)
    elif pair.repeated:
        yield _futile("runs", power, goal.chance(_MOST_RUNS, 1))
    if "more items" in plans:
        growth = plans["more items"][1]
        more = _grown(pair.items, growth) - pair.items
        yield notice("needs_items", power=power, items=pair.items_at(growth), more=more)
    elif pair.items:
        yield _futile("items", power, goal.chance(0, _MOST_ITEMS / (pair.groups or pair.items)))
    if "both" in plans:
        runs, growth = plans["both"]
        yield notice("needs_both", power=power, runs=runs, who=who, items=pair.items_at(growth))


def _futile(what: str, power: float, most: float) -> Notice:
    return notice("more_is_futile", what=what, power=power, most=floor(100 * most) / 100)


def _size(pair: _Pair) -> str:
    own, other = pair.runs_at(0)
    runs = f"{count_of(own, 'run')} of each" if own == other else f"{own:,} runs against {other:,}"
    if not pair.items:
        return f"the pilot's {runs}"
    return f"the pilot's {pair.items_at(1)}" + f" and {runs}" * bool(pair.repeated)


def _which_helps(pair: _Pair) -> Iterator[Notice]:
    if not pair.items:
        yield notice("items_unknown", sets="sets" if len(pair.pilot.datasets) > 1 else "set")
    elif single := [name for name in pair.names if name not in pair.repeated]:
        yield notice("runs_unknown", learners=single, models="models" if len(single) > 1 else "model")
    if pair.items and pair.repeated:
        doubled = {"runs": pair.pilot.noise(times=2), "items": pair.pilot.noise(growth=2)}
        gains = {what: 1 - sqrt(own.variance / pair.pilot.noise().variance) for what, own in doubled.items()}
        (worse, less), (better, more) = sorted(gains.items(), key=lambda one: one[1])
        code = "help_alike" if round(100 * less) == round(100 * more) else "helps_more"
        yield notice(code, better=better, worse=worse, gain=more, other_gain=less)


def _rough(pair: _Pair) -> Iterator[Notice]:
    counts = {"runs": sum(count for one in pair.pilot.datasets for count in one.runs if count > 1)}
    counts |= {"clusters": pair.groups, "items": pair.items}
    for what, count in counts.items():
        if 0 < count < _ROUGH_BELOW[what]:
            yield notice("rough_pilot", count=count, what=what)
            return
