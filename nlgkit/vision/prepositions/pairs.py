"""Which pairs of regions get a preposition node, and its scores: psi(prep; prepFuns)."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path

import numpy as np

from nlgkit.english import converse
from nlgkit.evidence import Pair, Region
from nlgkit.formats.text import PathLike
from nlgkit.vision.prepositions.boxes import GROUPS, SHIPPED, Floats, load_model, sizes
from nlgkit.vision.prepositions.masks import Surface, stuff_to_stuff, thing_to_stuff

# Only the largest things are related, so a crowd costs what a dozen people do.
MOST_THINGS = 12
# A thing whose side is this share of the largest thing's is as worth a remark as any.
PROMINENT = 0.35
# No text term lifts a lower score over silence, so a pair without a higher one needs no node.
LEAST_SCORE = 0.05


class Prepositions:
    """The preposition functions. `model` is a file from `nlgkit train prepositions`."""

    def __init__(self, model: PathLike | None = None) -> None:
        self._model = load_model(Path(model or SHIPPED))

    def relate(self, regions: Sequence[Region], size: tuple[int, int]) -> tuple[Pair, ...]:
        """Scores each group of prepositions, in both orders, for the pairs worth a remark."""
        prominence = _prominence(regions)
        pairs = [
            *self._between_things(regions, prominence),
            *_with_stuff(regions, prominence, size),
        ]
        return tuple(
            pair
            for pair in pairs
            if max([0.0, *pair.forward.values(), *pair.backward.values()]) >= LEAST_SCORE
        )

    def _between_things(
        self, regions: Sequence[Region], prominence: Mapping[int, float]
    ) -> Iterator[Pair]:
        pairs = list(combinations(sorted(prominence), 2))
        if not pairs:
            return
        a, b = (np.array([regions[p[side]].box for p in pairs], np.float64) for side in (0, 1))
        forward, backward = self._model.scores(a, b), self._model.scores(b, a)
        worth = _closeness(a, b)
        for row, (first, second) in enumerate(pairs):
            weight = worth[row] * np.sqrt(prominence[first] * prominence[second])
            yield Pair(
                first,
                second,
                dict(zip(GROUPS, (weight * forward[row]).tolist(), strict=True)),
                dict(zip(GROUPS, (weight * backward[row]).tolist(), strict=True)),
            )


def _prominence(regions: Sequence[Region]) -> dict[int, float]:
    """For the largest things, by index: 1, falling to 0 for a speck beside the main subject."""
    sides = {
        at: float(np.sqrt(sizes(np.array(region.box)).prod()))
        for at, region in enumerate(regions)
        if region.kind == "thing" and region.box is not None
    }
    largest = sorted(sides, key=sides.__getitem__, reverse=True)[:MOST_THINGS]
    return {at: min(sides[at] / (PROMINENT * sides[largest[0]]), 1.0) for at in largest}


def _closeness(a: Floats, b: Floats) -> Floats:
    """For each pair and group, a factor that falls as the things lie further apart.

    The paper's distance is the gap between the boxes. A photo also hides depth, which shows
    in how much higher up one of them meets the ground.
    """
    size_a, size_b = sizes(a), sizes(b)
    gaps = np.maximum(np.maximum(a[:, :2], b[:, :2]) - np.minimum(a[:, 2:], b[:, 2:]), 0)
    reach = np.minimum(np.hypot(*size_a.T), np.hypot(*size_b.T))
    close = np.exp(-((2 * np.hypot(*gaps.T) / reach) ** 2))
    depth = np.abs(a[:, 3] - b[:, 3]) / np.maximum(size_a[:, 1], size_b[:, 1])
    factors = np.repeat(close[:, None], len(GROUPS), axis=1)
    factors[:, GROUPS.index("near")] *= np.exp(-((1.5 * depth) ** 2))
    return factors


def _with_stuff(
    regions: Sequence[Region], prominence: Mapping[int, float], size: tuple[int, int]
) -> Iterator[Pair]:
    masks = {
        at: region.mask
        for at, region in enumerate(regions)
        if region.kind == "stuff" and region.mask is not None
    }
    for thing, weight in prominence.items():
        box = regions[thing].box
        for at, region in enumerate(regions):
            if at in masks and box is not None:
                yield _pair(thing, at, thing_to_stuff(box, Surface(masks[at], size)), weight)
            elif region.box is None:  # the scene node holds everything
                yield _pair(thing, at, {"in": 1.0, "on": 1.0}, weight)
    for first, second in combinations(masks, 2):
        a, b = masks[first], masks[second]
        yield Pair(first, second, stuff_to_stuff(a, b), stuff_to_stuff(b, a))


def _pair(first: int, second: int, scores: Mapping[str, float], weight: float) -> Pair:
    """A pair whose other order follows from the converses: a above b is b under a."""
    forward = {group: weight * score for group, score in scores.items()}
    backward = {other: score for group, score in forward.items() if (other := converse(group))}
    return Pair(first, second, forward, backward)
