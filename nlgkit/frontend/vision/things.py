"""Things: which of DETR's guesses to believe, merged into one node an object with rival labels."""

from __future__ import annotations

from dataclasses import asdict, dataclass

import numpy as np
from numpy.typing import NDArray

from nlgkit.formats.text import PathLike
from nlgkit.frontend.evidence import Region, category
from nlgkit.frontend.model_files import Arrays, Layout, load_arrays
from nlgkit.frontend.vision.detr import NOUNS, Detections
from nlgkit.frontend.vision.dino import FEATURES, Features
from nlgkit.frontend.vision.grid import Floats, centrality, cover, sigmoid, to_box

# The guesses that are worth weighing, and the cues that tell a true one from a false one.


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
    return unit_rows(np.reshape(weights, (len(boxes), len(patches))) @ patches)


def unit_rows(rows: Floats) -> Floats:
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9), np.float32)


def overlaps(a: Floats, b: Floats) -> Floats:
    """Intersection over union of every box of `a` with every box of `b`."""
    sides = np.minimum(a[:, None, 2:], b[:, 2:]) - np.maximum(a[:, None, :2], b[:, :2])
    shared = sides.clip(min=0).prod(axis=2)
    return np.asarray(shared / (_areas(a)[:, None] + _areas(b) - shared + 1e-9), np.float32)


def _areas(boxes: Floats) -> Floats:
    return np.asarray((boxes[:, 2:] - boxes[:, :2]).prod(axis=1))


# The chance that a guess is a real object that people would mark, by logistic regression.

_LAYOUT: Layout = {
    "mean": (FEATURES,),
    "whitening": (FEATURES, FEATURES),
    "typical": (len(NOUNS), FEATURES),
    "weights": (len(CUES) + 1,),
    "biases": (len(NOUNS),),
}


@dataclass(frozen=True, eq=False)
class Prototypes:
    """How each noun typically looks to DINOv2: a second opinion, from a network trained apart."""

    mean: Floats
    whitening: Floats
    typical: Floats

    def likeness(self, looks: Floats, nouns: NDArray[np.intp]) -> Floats:
        white = unit_rows((looks - self.mean) @ self.whitening)
        return np.asarray((white * self.typical[nouns]).sum(axis=1))


@dataclass(frozen=True, eq=False)
class Judge:
    prototypes: Prototypes
    weights: Floats  # of the cues, then of the likeness
    biases: Floats  # for each noun

    @classmethod
    def load(cls, path: PathLike | None) -> Judge:
        arrays = load_arrays(path, "things", _LAYOUT)
        prototypes = Prototypes(arrays["mean"], arrays["whitening"], arrays["typical"])
        return cls(prototypes, arrays["weights"], arrays["biases"])

    def arrays(self) -> Arrays:
        halves = {name: array.astype(np.float16) for name, array in asdict(self.prototypes).items()}
        return halves | {"weights": self.weights, "biases": self.biases}

    def beliefs(self, found: Candidates) -> Floats:
        cues = np.column_stack([found.cues, self.prototypes.likeness(found.looks, found.nouns)])
        return sigmoid(cues @ self.weights + self.biases[found.nouns])


# Object nodes (the paper's section 4): overlapping detections become one node's rival labels.


# The belief that a noun's first object needs, and each further one. Naming what is not there is
# worse than miscounting what is. Both were chosen on held-out folds of the training photos.
FIRST, FURTHER = 0.58, 0.42
# A weak guess at the paper's overlap is another name for the node. A strong one must cover nearly
# the same box, or two sheep that overlap would become one.
RIVAL_OVERLAP, SAME_OVERLAP = 0.3, 0.75
LEAST_RIVAL = 0.05
# Of the photo's side. DETR takes specks for birds and people, with great confidence.
LEAST_SIDE = 0.025
LEAST_PIXELS = 8  # in the original, where fewer show no object however much we enlarge them

_CATEGORIES = np.array([category(noun) for noun in NOUNS])


def make_nodes(found: Candidates, beliefs: Floats, size: tuple[int, int]) -> list[Region]:
    """The nodes, from the most believed down."""
    sides = np.sqrt(_areas(found.boxes))
    visible = sides >= max(LEAST_SIDE, LEAST_PIXELS / np.sqrt(size[0] * size[1]))
    # Only nouns of one category are rivals, which keeps a rider and a horse apart.
    categories = _CATEGORIES[found.nouns]
    shared = overlaps(found.boxes, found.boxes) * (categories[:, None] == categories)
    nodes: dict[int, Floats] = {}
    for at in np.argsort(-beliefs, kind="stable").tolist():
        known = any(found.nouns[node] == found.nouns[at] for node in nodes)
        strong = visible[at] and beliefs[at] >= (FURTHER if known else FIRST)
        nearest = max(nodes, key=shared[at].__getitem__, default=None)
        if nearest is not None and shared[at, nearest] > (
            SAME_OVERLAP if strong else RIVAL_OVERLAP
        ):
            rivals = found.scores[at] * beliefs[at] / beliefs[nearest]
            nodes[nearest] = np.maximum(nodes[nearest], rivals)
        elif strong:
            nodes[at] = found.scores[at]
    return [
        Region(_labels(scores), "thing", to_box(tuple(found.boxes[at].tolist()), size))
        for at, scores in nodes.items()
    ]


def _labels(scores: Floats) -> dict[str, float]:
    ranked = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores >= LEAST_RIVAL)]
    return {NOUNS[at]: round(float(scores[at]), 4) for at in ranked}
