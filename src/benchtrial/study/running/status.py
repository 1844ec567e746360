"""Register a study, or see how far it is."""

from collections import Counter, defaultdict
from pathlib import Path

from ...notices import notice
from ...store.directory import claim, is_being_written, open_store, require_store
from ...tables import Tables, notices_table, table
from ..call import record_of_call
from ..history.earlier_runs import stopping_look
from ..history.registration import commitments, deviations
from ..planning.job_list import shown_name
from ..planning.plan import check_analysis
from ..results.tabulation import last_run
from ..study import Study
from .batches import jobs_left
from .placing import refuse_another
from .run import own_files, record


def register(study: Study, directory: Path) -> Tables:
    check_analysis(study)
    with claim(directory) as store:
        refuse_another(store, study, directory)
        study.call = record_of_call(directory)
        earlier = run = store.latest("registration")
        if run is None or deviations(Study.of(run), study):
            run = record(store, "registration", study)
        late = any(number < run.id for number in store.runs_with_jobs())
        if store.latest() is None:
            own_files(store, study, directory)
    what = {
        "learners": len(study.learners),
        "datasets": len(study.datasets),
        "measure": study.measures[0].name,
    }
    verb = "Recorded" if late else "Registered"
    told = [notice("registered", verb=verb, directory=str(directory), digest=run.digest, **what)]
    told += [one for one in study.notices if one.code == "unavailable"]
    if late or earlier not in (None, run):
        told.append(notice("registered_too_late" if late else "registered_again", directory=str(directory)))
    return Tables(
        {
            "registration": table("digest time before_results", [(run.digest, run.started, not late)]),
            "commitments": table(
                "key value", [(".".join(key), value) for key, value in commitments(study).items()]
            ),
            "notices": notices_table(told),
        }
    )


def status(directory: Path) -> tuple[Tables, str]:
    """It also gives the study's title."""
    require_store(directory)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    with open_store(directory) as store:
        run = store.latest_of_any() or last_run(store, directory)
        looks, _ = stopping_look(store, study := Study.of(run))
        needed = set(list(study.datasets)[: looks.sizes[looks.reached] if looks else None])
        for series in (series for series in study.series if series.dataset in needed):
            splits, ended = study.jobs_of(series), store.finished(series.digest)
            counts[series.learner]["jobs"] += len(splits)
            counts[series.learner].update(
                "failed" if ended[split] else "finished" for split in splits if split in ended
            )
        for series, splits in jobs_left(store, study, needed):
            counts[series.learner]["left"] += len(splits)
    keys = ("jobs", "finished", "failed", "left")
    jobs = table(
        "learner " + " ".join(keys),
        [(shown_name(name), *(own[key] for key in keys)) for name, own in counts.items()],
    )
    jobs["skipped"] = jobs.eval("jobs - finished - failed - left")  # after a failure on that dataset
    total, left = jobs["jobs"].sum(), jobs["left"].sum()
    state = "registered" if run.purpose != "run" else "unfinished" if left else "complete"
    state = "running" if is_being_written(directory) else state
    code = "state_unfinished" if state == "unfinished" else "state" if total else "state_without_jobs"
    told = notice(code, title=study.title, state=state, done=total - left, total=total)
    return Tables(
        {"status": jobs.assign(state=state), "notices": notices_table([told]), "_shown": jobs}
    ), study.title
