"""The coefficients of a model that was fitted by maximum likelihood get Wald's intervals."""

import numpy as np

FEWEST_GROUPS = 10  # with fewer, a variance over groups is too often too small
_RULED_OUT = 1e-3  # a fit that has stopped leaves a separated row far less for another class


def logistic_information(design: np.ndarray, fitted: np.ndarray) -> np.ndarray:
    """`fitted` has the probability of each class but the reference."""
    return np.block(
        [
            [design.T @ (design * (own * ((k == m) - other))[:, None]) for m, other in enumerate(fitted.T)]
            for k, own in enumerate(fitted.T)
        ]
    )


def possible_classes(fitted: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Each row gives equal shares to the classes that a separated fit has not ruled out."""
    possible = (fitted > _RULED_OUT) | (labels[:, None] == np.arange(fitted.shape[1]))
    return possible / possible.sum(axis=1, keepdims=True)


def split_directions(information: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Give as columns the directions of the coefficients about which there is information, and the others."""
    scale = np.sqrt(information.diagonal())
    scale = np.where(scale > 0, scale, 1)
    sizes, directions = np.linalg.eigh(information / np.outer(scale, scale))
    directions /= scale[:, None]
    return directions[:, sizes > 1e-10], directions[:, sizes <= 1e-10]


def variances(information: np.ndarray, gradients: np.ndarray | None, groups: np.ndarray | None) -> np.ndarray:
    """The covariance is the model's own or, given each row's gradient, the sandwich over rows or groups."""
    scale = np.sqrt(information.diagonal())
    try:
        inverse = np.linalg.inv(information / np.outer(scale, scale)) / np.outer(scale, scale)
    except np.linalg.LinAlgError:
        return np.full_like(information, np.nan)
    if gradients is None:
        return inverse
    if groups is not None:
        unit = np.unique(groups, return_inverse=True)[1]
        if unit.max() + 1 < FEWEST_GROUPS:
            return np.full_like(information, np.nan)
        gradients = np.column_stack([np.bincount(unit, column) for column in gradients.T])
    influence, units = gradients @ inverse, len(gradients)
    return influence.T @ influence * units / (units - 1)


def freedom(groups: np.ndarray | None) -> float:
    """It is one less than the number of groups, by Kish's count, in which a few large ones count for less."""
    return np.inf if groups is None else max(kish_count(np.bincount(groups)) - 1, 1)


def kish_count(sizes: np.ndarray) -> float:
    """Count how many equal units would give a mean as precise as these do."""
    return float(sizes.sum() ** 2 / (sizes @ sizes))


def critical_value(degrees: float, alpha: float) -> float:
    from scipy.special import ndtri, stdtrit

    return float(ndtri(1 - alpha / 2) if np.isinf(degrees) else stdtrit(degrees, 1 - alpha / 2))
