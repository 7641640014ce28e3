"""DETR's guesses that are worth weighing, and the cues that tell a true one from a false one."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nlgkit.frontend.vision.heads.grid import Floats, centrality, cover
from nlgkit.frontend.vision.networks.detr import Detections
from nlgkit.frontend.vision.networks.dino import Features

LEAST_SCORE = 0.25  # no other cue makes up for a lower one
# Below this share of the photo's side, DETR's mistakes multiply and people stop marking objects.
SMALL = 0.1
CUES = ("odds", "doubt", "size", "smallness", "prominence", "repeat", "crowding", "support")


@dataclass(frozen=True, eq=False)
class Candidates:
    """One row a guess, from the highest score down."""

    scores: Floats  # for every noun
    nouns: NDArray[np.intp]  # the best noun's place in `detr.NOUNS`
    boxes: Floats
    cues: Floats  # as `CUES` names them
    looks: Floats  # DINOv2's view of the box


def find_candidates(detections: Detections, features: Features) -> Candidates:
    scores, boxes = detections.scores, detections.boxes
    best, nouns = scores.max(axis=1), scores.argmax(axis=1)
    kept = np.argsort(-best, kind="stable")[: np.count_nonzero(best > LEAST_SCORE)]
    size = np.log(_areas(boxes) + 1e-9) / 2
    largest = size[best >= min(best.max(), 0.9)].max()
    shared = overlaps(boxes[kept], boxes)
    shared[np.arange(len(kept)), kept] = 0
    # Overlap with stronger guesses of the same noun, which DETR often repeats.
    repeats = shared * (nouns[kept, None] == nouns) * (best[kept, None] < best)
    score = best[kept].clip(max=1 - 1e-4)
    cues = {
        "odds": np.log(score / (1 - score)),
        "doubt": np.log(1.0001 - scores[kept].sum(axis=1)),  # the chance of no object at all
        "size": size[kept],
        "smallness": np.maximum(0, np.log(SMALL) - size[kept]),
        "prominence": size[kept] - largest,
        "repeat": repeats.max(axis=1),
        "crowding": repeats @ best,
        # When several guesses share one object, each scores low, but together they vouch for it.
        "support": np.log1p((shared * scores[:, nouns[kept]].T).sum(axis=1)),
    }
    table = np.column_stack([cues[name] for name in CUES]).astype(np.float32)
    return Candidates(scores[kept], nouns[kept], boxes[kept], table, looks(boxes[kept], features))


def looks(boxes: Floats, features: Features) -> Floats:
    """For each box, the mean of its patches with most weight at the centre, at unit length."""
    grid = features.grid
    weights = [cover(box, grid.shape) * centrality(box, grid.shape) for box in map(tuple, boxes)]
    patches = grid.reshape(-1, grid.shape[2])
    return unit(np.reshape(weights, (len(boxes), len(patches))) @ patches)


def unit(rows: Floats) -> Floats:
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9), np.float32)


def overlaps(a: Floats, b: Floats) -> Floats:
    """Intersection over union of every box of `a` with every box of `b`."""
    sides = np.minimum(a[:, None, 2:], b[:, 2:]) - np.maximum(a[:, None, :2], b[:, :2])
    shared = sides.clip(min=0).prod(axis=2)
    return np.asarray(shared / (_areas(a)[:, None] + _areas(b) - shared + 1e-9), np.float32)


def _areas(boxes: Floats) -> Floats:
    return np.asarray((boxes[:, 2:] - boxes[:, :2]).prod(axis=1))
