"""Which pairs of regions get a preposition node, and its scores: psi(prep; prepFuns)."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, permutations

import numpy as np

from nlgkit.english import converse
from nlgkit.formats.text import PathLike
from nlgkit.frontend.evidence import Pair, Region
from nlgkit.frontend.vision.prepositions.boxes import GROUPS, SHIPPED, load_model, sizes
from nlgkit.frontend.vision.prepositions.depth import in_depth
from nlgkit.frontend.vision.prepositions.masks import Surface, stuff_to_stuff, thing_to_stuff

# Only the largest things are related, so a crowd costs what a dozen people do.
MOST_THINGS = 12
# A thing whose side is this share of the largest thing's is as worth a remark as any.
PROMINENT = 0.35
# A relation is no truer than its ends: detector scores, and the trust that they earn. A road
# earns it late, since floors, sand and bare earth all pass for one at lower scores.
TRUST = {"thing": ((0.85, 0.99), (0.5, 1.0)), "stuff": ((0.5, 0.8), (0.4, 1.0))}
TRUST_IN_ROAD = ((0.75, 0.92), (0.1, 1.0))
# No text term lifts a lower score over silence, so a pair without a higher one needs no node.
LEAST_SCORE = 0.05


class Prepositions:
    """The preposition functions. `model` is a file from `nlgkit train prepositions`."""

    def __init__(self, model: PathLike | None = None) -> None:
        self._model = load_model(model or SHIPPED)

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
        boxes = {at: box for at in sorted(prominence) if (box := regions[at].box)}
        ordered = list(permutations(boxes, 2))
        if not ordered:
            return
        subjects, objects = np.array([(boxes[a], boxes[b]) for a, b in ordered], float).swapaxes(
            0, 1
        )
        scores = {}
        for (a, b), row in zip(
            ordered, self._model.scores(subjects, objects).tolist(), strict=True
        ):
            # A small thing is worth a remark for being with a large one; two small ones are not.
            lesser, greater = sorted((prominence[a], prominence[b]))
            worth = greater * math.sqrt(lesser)
            flat = {group: worth * score for group, score in zip(GROUPS, row, strict=True)}
            scores[a, b] = in_depth(flat, boxes[a], boxes[b], _noun(regions[a]), _noun(regions[b]))
        for a, b in combinations(boxes, 2):
            # Nearness has no direction; which of the two comes first is the text term's choice.
            near = {"near": (scores[a, b]["near"] + scores[b, a]["near"]) / 2}
            yield Pair(a, b, scores[a, b] | near, scores[b, a] | near)


def _prominence(regions: Sequence[Region]) -> dict[int, float]:
    """For the largest things, by index: 1, falling for a doubtful one, and to 0 for a speck."""
    sides = {
        at: float(np.sqrt(sizes(np.array(region.box)).prod()))
        for at, region in enumerate(regions)
        if region.kind == "thing" and region.box is not None
    }
    largest = sorted(sides, key=sides.__getitem__, reverse=True)[:MOST_THINGS]
    return {
        at: min(sides[at] / (PROMINENT * sides[largest[0]]), 1.0) * _trust(regions[at])
        for at in largest
    }


def _trust(region: Region) -> float:
    scores, trust = TRUST_IN_ROAD if "road" in region.labels else TRUST[region.kind]
    return float(np.interp(max(region.labels.values()), scores, trust))


def _noun(region: Region) -> str:
    return max(region.labels, key=region.labels.__getitem__)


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
                yield _pair(
                    thing,
                    at,
                    thing_to_stuff(box, Surface(masks[at], size)),
                    weight * _trust(region),
                )
            elif region.box is None:  # the scene node holds everything
                yield _pair(thing, at, {"in": 1.0, "on": 1.0}, weight * _trust(region))
    for first, second in combinations(masks, 2):
        a, b = masks[first], masks[second]
        yield Pair(first, second, stuff_to_stuff(a, b), stuff_to_stuff(b, a))


def _pair(first: int, second: int, scores: Mapping[str, float], weight: float) -> Pair:
    """A pair whose other order follows from the converses: a above b is b under a."""
    forward = {group: weight * score for group, score in scores.items()}
    backward = {other: score for group, score in forward.items() if (other := converse(group))}
    return Pair(first, second, forward, backward)
