"""Say what a study will cover, detect and cost, before it starts."""

from collections import Counter, defaultdict
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path

import numpy as np
import pandas as pd
from loky import cpu_count

from ...analysis.evidence import FEWEST_DATASETS
from ...analysis.verdicts.power import USUAL_POWER
from ...execution.dispatch import dispatch
from ...execution.open_pool import open_pool
from ...execution.progress import Progress
from ...notices import Notice, notice
from ...protocol.protocol import Protocol
from ...protocol.sections import AUTO, Limits, ResamplingKeys
from ...resampling.registry import resampling_for
from ...resampling.ways.repeats import MOST_REPEATS
from ...stats.over_datasets import guarded
from ...stats.over_datasets.power import COLUMNS, detectable_row
from ...store.directory import open_store
from ...tables import Tables, notices_table, rows_of, table
from ..planning.job_list import guess_seconds, shown_name
from ..planning.plan import check_analysis, defaults_in, plan_study, screen_datasets
from ..results.sample_size import check_positive
from ..study import Study
from .batches import Left, batches_for, compile_forests, jobs_left

_PAPERS_SDS = (0.05, 0.1)
_WORK = "learner jobs inner_fits jobs_left seconds"
_LONGEST_PROBE, _LONGEST_GUESS_PROBED = 15.0, 0.5

Forecast = Callable[[float], float]
"""It turns the guess of a job's cost into seconds."""


def preview(
    protocol: Protocol, directory: Path, jobs: int | None, download: bool, sd: float | None
) -> Tables:
    check_positive(sd=sd)
    progress, workers, work = Progress(), jobs or cpu_count(), table(_WORK, [])
    savings: list[Notice] = []
    screened = screen_datasets(protocol, progress, download)
    unseen = sum(entry.step is None and entry.dataset not in screened.datasets for entry in screened.flow)
    if screened.datasets or not unseen:
        study = plan_study(protocol, screened, defaults_in(directory, "study"))
        if not unseen:
            check_analysis(study)
        with open_store(directory) as store:
            left = jobs_left(store, study, study.datasets)
        forecasts = _forecasts(study, left, workers, progress)
        work, savings = _work(study, left, forecasts), _savings(study, protocol.resampling, forecasts)
    flow = table(
        "dataset included analysed reason",
        [(one.dataset, not one.step, False, one.reason) for one in screened.flow],
    )
    counts = Counter(entry.step for entry in screened.flow)
    sds = ([sd] if sd else _PAPERS_SDS) if counts[None] >= FEWEST_DATASETS else []
    power = table(
        COLUMNS, [detectable_row(counts[None], own, protocol.analysis.alpha, USUAL_POWER) for own in sds]
    )

    told = [notice("included", included=counts[None], candidates=len(flow))]
    told += [
        notice("excluded", count=counts[step], step=step)
        for step in dict.fromkeys(screened.steps)
        if counts[step]
    ]
    if cases := [
        f"{row.difference:.2g} if the differences have an sd of {row.sd:g}" for row in rows_of(power)
    ]:
        told.append(notice("detects", cases=", or ".join(cases)))
    if len(work):
        expected = str(timedelta(seconds=max(round(work["seconds"].sum() / workers), 1)))
        told.append(notice("expected_time", jobs=work["jobs_left"].sum(), time=expected, workers=workers))
    told += savings
    if protocol.analysis.test == guarded.NAME and 1 < counts[None] < guarded.FEWEST:
        told.append(notice("too_few_planned", datasets=counts[None], fewest=guarded.FEWEST))
    if unseen:
        told.append(notice("not_downloaded", datasets=unseen))
    if failed := list(work[work["seconds"].isna()]["learner"]):
        told.append(notice("probes_failed", learners=failed))
    notices = notices_table(told + screened.notices)
    return Tables({"flow": flow, "power": power, "work": work, "notices": notices, "_shown": work})


def _work(study: Study, left: Left, forecasts: dict[str, Forecast]) -> pd.DataFrame:
    """A learner's seconds are on one core, and NaN if all of its probes failed."""
    rows = []
    for name, learner in study.fitters.items():
        total = sum(len(study.jobs_of(series)) for series in study.series if series.learner == name)
        own = [(series, len(splits)) for series, splits in left if series.learner == name]
        forecast = forecasts.get(name, lambda guess: np.nan)
        seconds = sum((count * forecast(guess_seconds(study, series)) for series, count in own), 0.0)
        to_run = sum(count for _, count in own)
        rows.append((shown_name(name), total, total * learner.identity.inner_fits, to_run, seconds))
    return table(_WORK, rows)


def _savings(study: Study, keys: ResamplingKeys, forecasts: dict[str, Forecast]) -> list[Notice]:
    """Say what "auto" saves the whole study against ten repeats, or would save against the protocol's own."""

    def cost(repeats: int | str) -> tuple[int, float]:
        asked = keys.model_copy(update={"repeats": repeats})
        ways = {
            name: resampling_for(asked, study.datasets[name]) if way.at_random else way
            for name, way in study.resamplings.items()
        }
        other = study.model_copy(update={"resamplings": ways})
        counts = [len(other.jobs_of(series)) for series in study.series]
        return sum(counts), float(np.dot(counts, seconds))

    seconds = [forecasts.get(one.learner, float)(guess_seconds(study, one)) for one in study.series]
    repeats = MOST_REPEATS if keys.repeats == AUTO else keys.repeats
    (jobs, time), (fixed_jobs, fixed_time) = cost(AUTO), cost(repeats)
    values = {"auto": AUTO, "jobs": jobs, "fixed_jobs": fixed_jobs, "share": max(time / fixed_time, 0.01)}
    if keys.repeats == AUTO:
        return [notice("auto_saves", repeats=repeats, **values)] if jobs < fixed_jobs else []
    worthwhile = len(study.datasets) >= FEWEST_DATASETS and time <= fixed_time / 2
    return [notice("auto_would_save", **values)] if worthwhile else []


def _forecasts(study: Study, left: Left, workers: int, progress: Progress) -> dict[str, Forecast]:
    """Time a few of each learner's fits that are left. No prediction is kept."""
    own, probes = defaultdict(list), []
    for series, splits in left:
        own[series.learner].append((guess_seconds(study, series), series, splits))
    for entries in own.values():
        entries.sort(key=lambda entry: entry[0])
        affordable = max(sum(guess <= _LONGEST_GUESS_PROBED for guess, *_ in entries), 1)
        probes += [(entries[i][1], entries[i][2][:2]) for i in sorted({affordable // 4, affordable - 1})]
    learner_of = {series.digest: series.learner for series, _ in probes}
    timed: dict[str, dict[float, float]] = defaultdict(dict)
    with open_pool(workers, None, set(), progress.say) as pool, open_store(None) as store:
        batches, rows = batches_for(store, study, probes)
        compile_forests(study, probes, pool, progress)
        for batch, job in filter(None, dispatch(batches, rows, pool, Limits(seconds=_LONGEST_PROBE))):
            if job.cause is None or "limit" in job.details:
                seconds = timed[learner_of[batch.digest]]
                seconds[batch.cost] = min(seconds.get(batch.cost, np.inf), job.elapsed or _LONGEST_PROBE)
    return {learner: _line_through(seconds) for learner, seconds in timed.items()}


def _line_through(seconds: dict[float, float]) -> Forecast:
    """It runs through two probes, since many learners have a cost that does not depend on the data."""
    (small, quick), (large, slow) = min(seconds.items()), max(seconds.items())
    slope = slow / large
    if large > 2 * small and slow > quick:
        slope = min((slow - quick) / (large - small), slope)
    return lambda guess: slow + slope * (guess - large)
