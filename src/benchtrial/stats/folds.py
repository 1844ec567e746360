"""Deal rows into folds. Nothing here depends on how the classes are numbered."""

import numpy as np

ALWAYS_TRAINS = -1


def deal_folds(
    strata: np.ndarray, groups: np.ndarray | None, seed: int, folds: int, holdout: float | None = None
) -> np.ndarray:
    """Give each row's fold. With `holdout`, that share of the rows is fold 0 and the rest are ALWAYS_TRAINS."""
    random = np.random.RandomState(seed)  # the one generator whose stream NumPy promises never to change
    strata = in_order_of_appearance(strata)
    if groups is not None:
        shares = np.full(folds, 1 / folds) if holdout is None else np.array([1 - holdout, holdout])
        dealt = _deal_groups(strata, in_order_of_appearance(groups), shares, random)
        return (dealt if holdout is None else dealt + ALWAYS_TRAINS).astype(np.int16)
    shuffled = random.permutation(len(strata))
    queue, turn = shuffled[np.argsort(strata[shuffled], kind="stable")], np.arange(len(strata))
    dealt = np.empty(len(strata), np.int16)
    if holdout is None:
        dealt[queue] = random.permutation(folds)[turn % folds]
    else:
        dealt[queue] = ALWAYS_TRAINS + (np.floor((turn + 1) * holdout + 0.5) > np.floor(turn * holdout + 0.5))
    return dealt


def in_order_of_appearance(labels: np.ndarray) -> np.ndarray:
    _, first, codes = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[codes]


def _deal_groups(
    strata: np.ndarray, groups: np.ndarray, shares: np.ndarray, random: np.random.RandomState
) -> np.ndarray:
    """Each group in turn joins the fold that is shortest of its classes."""
    holds = np.zeros((groups.max() + 1, strata.max() + 1))
    np.add.at(holds, (groups, strata), 1)
    holds /= holds.sum(axis=0)
    # Large groups go first, or nothing would be left to balance them; the noise keeps the repeats different.
    order = np.argsort(-holds.max(axis=1) * random.uniform(0.25, 1, len(holds)), kind="stable")
    filled, fold_of = np.zeros((len(shares), holds.shape[1])), np.empty(len(holds), np.int64)
    for turn, group in enumerate(order):
        fold = turn if turn < len(shares) else int(np.argmin(filled @ holds[group]))
        fold_of[group] = fold
        filled[fold] += holds[group] / shares[fold]
    return fold_of[groups]
