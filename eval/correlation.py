"""How well two lists of numbers agree: Pearson's r, Spearman's rho, Kendall's tau-b and tau-c."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nlgkit.eval.ngrams import Floats, Ints


@dataclass(frozen=True)
class Correlation:
    """Over `n` pairs. Each is from -1 to 1, or None where one side never varies."""

    n: int
    pearson: float | None = None
    spearman: float | None = None
    kendall_b: float | None = None
    kendall_c: float | None = None


def correlations(xs: Sequence[float | None], ys: Sequence[float | None]) -> Correlation:
    """Pairs that hold a None are left out."""
    pairs = [(x, y) for x, y in zip(xs, ys, strict=True) if x is not None and y is not None]
    # Rounded, so that two equal scores tie however they were computed.
    x, y = np.array(pairs, dtype=np.float64).reshape(-1, 2).round(9).T
    (x_level, x_counts), (y_level, y_counts) = _levels(x), _levels(y)
    n, levels = len(pairs), min(len(x_counts), len(y_counts))
    if levels < 2:
        return Correlation(n)
    x_untied, y_untied = _untied_pairs(x_counts), _untied_pairs(y_counts)
    either_untied = _untied_pairs(_levels(x_level * n + y_level)[1])
    discordant = _inversions(y_level[np.lexsort((y_level, x_level))])
    surplus = x_untied + y_untied - either_untied - 2 * discordant
    return Correlation(
        n,
        pearson=_pearson(x, y),
        spearman=_pearson(_mean_ranks(x_counts)[x_level], _mean_ranks(y_counts)[y_level]),
        kendall_b=surplus / math.sqrt(x_untied * y_untied),
        kendall_c=2 * surplus * levels / (n**2 * (levels - 1)),
    )


def _levels(values: Floats | Ints) -> tuple[Ints, Ints]:
    """Each value's place among the distinct values, and how often each of those comes."""
    _, level, counts = np.unique(values, return_inverse=True, return_counts=True)
    return level, counts


def _untied_pairs(counts: Ints) -> int:
    return (int(counts.sum()) ** 2 - int((counts**2).sum())) // 2


def _mean_ranks(counts: Ints) -> Floats:
    return np.cumsum(counts) - (counts - 1) / 2


def _pearson(x: Floats, y: Floats) -> float:
    return float(np.corrcoef(x, y)[0, 1])


def _inversions(levels: Ints) -> int:
    """The pairs that stand in falling order, counted at the highest bit in which they differ."""
    total, parts = 0, [(levels, int(levels.max()).bit_length())]
    while parts:
        part, bits = parts.pop()
        if bits and len(part) > 1:
            high = (part >> (bits - 1) & 1).astype(bool)
            total += int(np.cumsum(high)[~high].sum())
            parts += [(part[high], bits - 1), (part[~high], bits - 1)]
    return total
