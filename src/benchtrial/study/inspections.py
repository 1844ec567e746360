"""Read the curves and importances of a study's inspection jobs from the store."""

from ..analysis.evidence import Evidence
from ..store.store import Store
from .study import Study


def add_inspections(store: Store, study: Study, evidence: Evidence) -> None:
    found, done = evidence.inspections, set(evidence.datasets)
    last_variant = {learner.name: learner.variants[-1] for learner in study.learners}
    for series in (series for series in study.series if series.role == "inspect" and series.dataset in done):
        who, job = (series.dataset, last_variant[series.learner]), store.jobs(series.digest)[0, 0]
        if job.cause:
            found.failures.append((*who, job.cause))
            continue
        arrays, points = store.output(job), []
        for feature, levels in job.details["curves"].items():
            points += [(feature, level) for level in ([None] * levels if isinstance(levels, int) else levels)]
        for (feature, level), (value, share, *lines) in zip(points, arrays["curves"].T.tolist(), strict=True):
            found.curves.append((*who, feature, value if level is None else level, *lines, share))
        names = [column.name for column in study.datasets[series.dataset].columns]
        for kind in ("permutation", "gini") if "gini" in arrays else ("permutation",):
            found.importance += [
                (*who, name, kind, *pair) for name, pair in zip(names, arrays[kind].T, strict=True)
            ]
        found.errors.append((*who, job.details["rows"], job.details["loss"]))
    if evidence.scores.empty:  # the inspections are all that the learners did
        evidence.failures = found.failures
