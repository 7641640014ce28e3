"""What `vision` saw in a photo, before `crf` decides what to say of it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from nlgkit.english import NOUNS
from nlgkit.scene import Box

Scores = Mapping[str, float]

# No weight lifts a lower score over silence, and only a node's best few labels have a chance.
LEAST_SCORE, MOST_LABELS = 0.03, 4


@dataclass(frozen=True, eq=False)
class Region:
    """One object node, and the nodes that hang on it. Scores are between 0 and 1.

    Stuff without a box is the place, and a thing without one is somewhere in the photo.
    """

    labels: Scores  # rival nouns
    kind: Literal["thing", "stuff"] = "thing"
    box: Box | None = None  # in pixels of the upright photo
    mask: NDArray[np.bool_] | None = None  # a coarse grid over the whole photo
    modifiers: Scores = field(default_factory=dict)
    subtypes: Scores = field(default_factory=dict)
    actions: Scores = field(default_factory=dict)
    garments: Scores = field(default_factory=dict)  # each may open with a colour: "red shirt"
    verbs: Mapping[int, Scores] = field(default_factory=dict)  # by the index of the verb's object
    #: Whether the CRF may find that it is not there at all.
    doubtful: bool = False

    @property
    def noun(self) -> str:
        """The label with the best score."""
        return max(self.labels, key=self.labels.__getitem__)


@dataclass(frozen=True)
class Pair:
    """One preposition node. A score says that a group's words are true and worth a remark."""

    first: int  # indices into Evidence.regions
    second: int
    forward: Mapping[str, float]  # first PREPOSITION second
    backward: Mapping[str, float]


@dataclass(frozen=True)
class Evidence:
    size: tuple[int, int]
    regions: tuple[Region, ...]
    pairs: tuple[Pair, ...]
    precision: str | None = None


def contenders(scores: Scores) -> list[str]:
    """The labels that a concept's node keeps, the best first."""
    best = sorted(scores, key=lambda word: -scores[word])[:MOST_LABELS]
    return [word for word in best if scores[word] >= LEAST_SCORE]


def category(noun: str) -> str:
    """The vocabulary's category. A noun from a user's own head counts as a plain object."""
    return NOUNS[noun].category if noun in NOUNS else "object"


def area(box: Box) -> float:
    return max(0.0, box[2] - box[0]) * max(0.0, box[3] - box[1])


def shared_area(a: Box, b: Box) -> float:
    return area((max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])))


def overlap(a: Box, b: Box) -> float:
    """Intersection over union."""
    shared = shared_area(a, b)
    return shared / (area(a) + area(b) - shared) if shared else 0.0
