"""The model of Bradley and Terry (1952): a beats b with the chance 1 / (1 + exp(s_b - s_a))."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components
from scipy.special import expit

Floats = NDArray[np.float64]


def groups(wins: Floats) -> NDArray[np.int32]:
    """A number for each system. Those with different numbers are linked by no comparisons."""
    return np.asarray(connected_components(wins > 0, connection="weak")[1])


def is_one_sided(wins: Floats) -> bool:
    """Whether some systems never lost to the rest, so that their scores would have no bound."""
    return bool(connected_components(wins > 0, connection="strong")[0] > 1)


def strengths(wins: Floats, met: NDArray[np.bool_]) -> Floats:
    """The likeliest scores, with a mean of 0. `wins[a, b]` counts a tie as a half for each.

    Where the wins are one-sided, every two systems that have `met` get one tie more.
    """
    wins = wins + met / 2 if is_one_sided(wins) else wins
    scores = np.zeros(len(wins))
    for _ in range(100):  # Newton's method, which needs about six
        expected = (wins + wins.T) * expit(scores[:, None] - scores)
        step = np.linalg.solve(_information(wins, scores) + 1, (wins - expected).sum(axis=1))
        scores += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-9:
            break
    return scores


def standard_errors(wins: Floats, scores: Floats) -> Floats:
    """If every comparison were independent of the others."""
    return np.asarray(np.sqrt(np.diag(np.linalg.pinv(_information(wins, scores), hermitian=True))))


def _information(wins: Floats, scores: Floats) -> Floats:
    chances = expit(scores[:, None] - scores)
    weights = (wins + wins.T) * chances * (1 - chances)
    return np.asarray(np.diag(weights.sum(axis=1)) - weights)
