"""Object nodes (the paper's section 4): overlapping detections become one node's rival labels."""

from __future__ import annotations

import numpy as np

from nlgkit.english import vocabulary
from nlgkit.formats.text import PathLike
from nlgkit.frontend.evidence import Region
from nlgkit.frontend.vision.heads.grid import Floats, to_box
from nlgkit.frontend.vision.networks.detr import NOUNS, Detections
from nlgkit.frontend.vision.networks.dino import Features
from nlgkit.frontend.vision.things.candidates import Candidates, find_candidates, overlaps
from nlgkit.frontend.vision.things.judge import load_judge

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

_CATEGORIES = np.array([vocabulary.NOUNS[noun].category for noun in NOUNS])


class Things:
    """`model` is a file from `nlgkit train things`."""

    def __init__(self, model: PathLike | None = None) -> None:
        self._judge = load_judge(model)

    def find(
        self, detections: Detections, features: Features, size: tuple[int, int]
    ) -> list[Region]:
        found = find_candidates(detections, features)
        return make_nodes(found, self._judge.beliefs(found), size)


def make_nodes(found: Candidates, beliefs: Floats, size: tuple[int, int]) -> list[Region]:
    """The nodes, from the most believed down."""
    sides = np.sqrt((found.boxes[:, 2:] - found.boxes[:, :2]).prod(axis=1))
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
