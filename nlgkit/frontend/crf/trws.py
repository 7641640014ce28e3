"""Sequential tree-reweighted message passing (Kolmogorov 2006), the paper's section 4.3."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Costs = NDArray[np.float64]

# Scenes converge in a few sweeps; the limit only ends the rare one that creeps.
MAX_SWEEPS = 50
# An energy this close to the bound is the optimum, and a bound that gains less has stalled.
TOLERANCE = 1e-7


@dataclass(frozen=True, eq=False)
class Edge:
    """`costs[a, b]` is paid when node `first` takes label a and the later node `second` takes b.

    A cost may be infinite, as long as each row and each column holds a finite one.
    """

    first: int
    second: int
    costs: Costs


@dataclass(frozen=True)
class Solution:
    labels: tuple[int, ...]
    energy: float
    bounds: tuple[float, ...]  # the lower bound on the energy after each sweep


def energy(unaries: Sequence[Costs], edges: Sequence[Edge], labels: Sequence[int]) -> float:
    """The cost of giving each node its label."""
    nodes = sum(costs[label] for costs, label in zip(unaries, labels, strict=True))
    return float(nodes + sum(e.costs[labels[e.first], labels[e.second]] for e in edges))


def minimise(unaries: Sequence[Costs], edges: Sequence[Edge]) -> Solution:
    """The labelling of least energy that TRW-S finds. On a tree it is the optimum."""
    messages = _Messages(unaries, edges)
    best: tuple[int, ...] = ()
    least = math.inf
    bounds: list[float] = []
    for _ in range(MAX_SWEEPS):
        bounds.append(messages.sweep())
        labels = messages.decode()
        cost = energy(unaries, edges, labels)
        if cost < least or not best:
            best, least = labels, cost
        stalled = len(bounds) > 1 and bounds[-1] - bounds[-2] < TOLERANCE
        if stalled or least - bounds[-1] < TOLERANCE:
            break
    return Solution(best, least, tuple(bounds))


class _Messages:
    """Both messages of each edge, and each node's belief: its cost plus all that it was sent."""

    def __init__(self, unaries: Sequence[Costs], edges: Sequence[Edge]) -> None:
        self.edges = edges
        self.beliefs = [costs.astype(np.float64) for costs in unaries]
        self.to_first = [np.zeros(edge.costs.shape[0]) for edge in edges]
        self.to_second = [np.zeros(edge.costs.shape[1]) for edge in edges]
        self.later: list[list[int]] = [[] for _ in unaries]
        self.earlier: list[list[int]] = [[] for _ in unaries]
        for at, edge in enumerate(edges):
            self.later[edge.first].append(at)
            self.earlier[edge.second].append(at)
        # A node's belief is shared equally among the monotonic chains that pass through it.
        self.chains = [
            max(len(later), len(earlier), 1)
            for later, earlier in zip(self.later, self.earlier, strict=True)
        ]

    def sweep(self) -> float:
        """Passes messages forward, then backward. Returns the lower bound."""
        for node, belief in enumerate(self.beliefs):
            for at in self.later[node]:
                edge = self.edges[at]
                share = belief / self.chains[node] - self.to_first[at]
                self._send(share, edge.costs, self.to_second, at, edge.second)
        bound = 0.0
        for node in reversed(range(len(self.beliefs))):
            least = self.beliefs[node].min()
            bound += least
            for at in self.earlier[node]:
                edge = self.edges[at]
                share = (self.beliefs[node] - least) / self.chains[node] - self.to_second[at]
                bound += self._send(share, edge.costs.T, self.to_first, at, edge.first)
        return float(bound)

    def decode(self) -> tuple[int, ...]:
        """Labels the nodes in order, each given the labels before it and the messages after it."""
        labels: list[int] = []
        for node, costs in enumerate(self.beliefs):
            for at in self.earlier[node]:
                edge = self.edges[at]
                costs = costs - self.to_second[at] + edge.costs[labels[edge.first]]
            labels.append(int(costs.argmin()))
        return tuple(labels)

    def _send(self, share: Costs, costs: Costs, sent: list[Costs], at: int, receiver: int) -> float:
        """Replaces one message, and returns the constant taken out of it."""
        message = (share[:, None] + costs).min(axis=0)
        least = float(message.min())
        message -= least
        self.beliefs[receiver] += message - sent[at]
        sent[at] = message
        return least
