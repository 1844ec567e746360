"""A study may look at the first datasets of a seeded order, and stop there."""

from math import ceil

import numpy as np
import pandas as pd

from ...errors import BenchtrialError
from ...stats.over_datasets.sequential import boundary, nominal_levels
from ...stats.seeds import derive_seed
from ...tables import table
from ...verdict import BETTER, EQUIVALENT, WORSE, Verdict
from ..evidence import FEWEST_DATASETS, Evidence
from .comparisons import judge_family, run_test, undecided


def look_sizes(planned: int | list[int], datasets: int) -> tuple[int, ...]:
    """The last look is always at all the datasets."""
    sizes = (
        [ceil(datasets * (look + 1) / planned) for look in range(planned)]
        if isinstance(planned, int)
        else planned
    )
    if max(sizes) > datasets:
        raise BenchtrialError(
            f"A look is planned at {max(sizes)} datasets, but the study has {datasets}. Change looks."
        )
    return tuple(sorted({size for size in sizes if size >= FEWEST_DATASETS} | {datasets}))


def _design(evidence: Evidence) -> tuple[np.ndarray, tuple[int, ...]]:
    """Give the datasets' positions in the order of the looks, and the looks' sizes."""
    if evidence.replay and evidence.analysis.looks and evidence.compared.any():
        usable = np.flatnonzero(evidence.compared)
        order = sorted(usable, key=lambda i: derive_seed(evidence.seed, "order", evidence.datasets[i]))
        return np.array(order), look_sizes(evidence.analysis.looks, len(usable))
    return np.arange(len(evidence.datasets)), evidence.looks.sizes if evidence.looks else ()


def boundaries(evidence: Evidence) -> pd.DataFrame:
    """Every planned look, reached or not, has a size of z that stops the study."""
    sizes = evidence.get(_design)[1]
    levels = nominal_levels(sizes, evidence.analysis.alpha) if sizes else []
    return table("datasets boundary", zip(sizes, map(boundary, levels), strict=True))


def looks(evidence: Evidence) -> pd.DataFrame:
    """It has a row per look and pair, up to the look that stops. `z` is signed as the difference is."""
    measure, rows = evidence.primary, []
    order, sizes = evidence.get(_design)
    gaps = [evidence.gaps(pair, measure) for pair in evidence.headline]
    for look in range(evidence.looks.reached + 1 if evidence.looks else len(sizes)):
        level = nominal_levels(sizes, evidence.analysis.alpha)[look]
        tests = [run_test(evidence, own, measure, level, among=order[: sizes[look]]) for own in gaps]
        judged = judge_family(evidence, undecided(evidence), tests, measure, level)
        stop = _is_settled(evidence, judged) or look == len(sizes) - 1
        for one in judged:
            row = one.row() | {"look": look + 1, "datasets": sizes[look], "planned": sizes[-1], "stop": stop}
            z = boundary(one.p_value) * np.sign(one.difference)
            rows.append(row | {"level": level, "z": z, "boundary": boundary(level)})
        if stop:
            break
    columns = "look datasets planned learner baseline measure difference low high p_value level z boundary verdict stop"
    found = table(columns, rows).assign(exploratory=evidence.replay)
    return found.assign(unadjusted_verdict=[row["unadjusted_verdict"] for row in rows])


def _is_settled(evidence: Evidence, judged: list[Verdict]) -> bool:
    """To refute a claim, any one comparison will do, so that needs the adjusted verdicts."""
    found = {one.verdict for one in judged}
    if evidence.analysis.claim and found & {WORSE, EQUIVALENT}:
        return True
    supported = all(one.decision(evidence.unadjusted) == BETTER for one in judged)
    return supported or found <= {BETTER, WORSE, EQUIVALENT}
