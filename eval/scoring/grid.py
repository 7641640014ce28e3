"""Where a run crosses planners with realizers: the grid, and each one's share of its spread."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from nlgkit.eval.comparison import SystemRow

# Scores closer than this differ only by rounding.
_TOLERANCE = 1e-9


@dataclass(frozen=True)
class Spread:
    """The two-way sums of squares of a complete grid, as percentages of their total."""

    planner: float
    realizer: float
    #: What is left: how a planner and a realizer do together, and chance.
    interaction: float
    #: The part of the grid that was used.
    planners: Sequence[str]
    realizers: Sequence[str]


@dataclass(frozen=True)
class Grid:
    planners: Sequence[str]
    realizers: Sequence[str]
    #: By planner and realizer. A pair that did not run is absent.
    systems: Mapping[tuple[str, str], SystemRow]

    def spread(self, metric: str) -> Spread | str:
        """Over the largest part of the grid that has no gap; or why there is none."""
        scores = {pair: row.scores[metric].score for pair, row in self.systems.items()}
        filled = {
            planner: frozenset(r for r in self.realizers if scores.get((planner, r)) is not None)
            for planner in self.planners
        }
        planners, realizers = _largest_complete(filled, self.realizers)
        if not planners:
            return "no two planners have scores with the same two realizers"
        table = np.array([[scores[p, r] for r in realizers] for p in planners], dtype=np.float64)
        if np.ptp(table) < _TOLERANCE:
            return "the scores do not vary"
        table -= table.mean()
        by_planner = np.broadcast_to(table.mean(axis=1, keepdims=True), table.shape)
        by_realizer = np.broadcast_to(table.mean(axis=0, keepdims=True), table.shape)
        planner, realizer, rest = (
            float(100 * (part**2).sum() / (table**2).sum())
            for part in (by_planner, by_realizer, table - by_planner - by_realizer)
        )
        return Spread(planner, realizer, rest, planners, realizers)

    def is_whole(self, spread: Spread) -> bool:
        return (spread.planners, spread.realizers) == (self.planners, self.realizers)


def crossing(systems: Sequence[SystemRow]) -> Grid | None:
    """The grid, if some realizer ran with two planners, and some planner with two realizers."""
    cells: dict[tuple[str, str], SystemRow] = {}
    for row in systems:
        if row.planner and row.realizer:
            # A second system for one cell gets a column of its own, and hides nothing.
            taken = (row.planner, row.realizer) in cells
            cells[row.planner, f"{row.realizer} ({row.name})" if taken else row.realizer] = row
    planners, realizers = (Counter(pair[side] for pair in cells) for side in (0, 1))
    if not cells or max(planners.values()) < 2 or max(realizers.values()) < 2:
        return None
    return Grid(list(planners), list(realizers), cells)


def _largest_complete(
    filled: Mapping[str, frozenset[str]], columns: Sequence[str]
) -> tuple[list[str], list[str]]:
    """The rows and columns of the largest block without a gap, of at least two by two."""
    # Its columns are those that all its rows have, so only such sets need be tried. A dict keeps
    # their order, so that a tie always goes the same way.
    shared: dict[frozenset[str], None] = {}
    for own in filled.values():
        shared |= {both: None for both in (own, *(own & s for s in shared)) if len(both) > 1}
    blocks = [([row for row, own in filled.items() if s <= own], s) for s in shared]
    rows, kept = max(
        (block for block in blocks if len(block[0]) > 1),
        key=lambda block: len(block[0]) * len(block[1]),
        default=([], frozenset()),
    )
    return rows, [column for column in columns if column in kept]
