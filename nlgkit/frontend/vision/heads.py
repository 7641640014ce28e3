"""The linear heads on DINOv2 features: stuff, three objects that DETR lacks, and the place."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from nlgkit.formats.text import PathLike
from nlgkit.frontend.evidence import Region, area, category, shared_area
from nlgkit.frontend.model_files import Arrays, Layout, load_arrays
from nlgkit.frontend.vision.dino import FEATURES, Features
from nlgkit.frontend.vision.grid import Floats, Mask, bounds, sigmoid, to_box, to_span, unit

_LAYOUT: Layout = {"nouns": ("n",), "weights": (FEATURES, "n"), "bias": ("n",)}


@dataclass(frozen=True, eq=False)
class LinearModel:
    """A linear SVM a noun, with its margins mapped to probabilities."""

    nouns: tuple[str, ...]
    weights: Floats  # Platt's slope and offset are folded into the weights and the bias
    bias: Floats

    @classmethod
    def load(cls, path: PathLike | None, kind: str) -> LinearModel:
        arrays = load_arrays(path, kind, _LAYOUT)
        return cls(tuple(map(str, arrays["nouns"])), arrays["weights"], arrays["bias"])

    def arrays(self) -> Arrays:
        return {"nouns": np.array(self.nouns), "weights": self.weights, "bias": self.bias}

    def __call__(self, vectors: Floats) -> Floats:
        """Each noun's probability, along the last axis."""
        return sigmoid(self.logits(vectors))

    def logits(self, vectors: Floats) -> Floats:
        return vectors @ self.weights + self.bias


# Stuff: one region a noun, where enough patches show it (the paper's section 5.1).


LIKELY = 0.4  # the probability from which a patch counts
# A region's least share of the photo, and the least mean probability of its patches. They were
# chosen on pascal/train and coco, to drop the most mistakes while keeping what people name.
NEEDED = (0.04, 0.6)
NEEDED_FOR = {
    "road": (0.013, 0.64),  # whatever stands on the ground hides most of it
    "grass": (0.02, 0.6),
    "water": (0.013, 0.5),  # nothing else was taken for water
    "sky": (0.04, 0.72),  # any plain wall is a little like the sky
}


def find_stuff(model: LinearModel, grid: Floats, size: tuple[int, int]) -> list[Region]:
    scores = model(grid)
    winner = np.where(scores.max(axis=-1) > LIKELY, scores.argmax(axis=-1), -1)
    found = []
    for at, noun in enumerate(model.nouns):
        mask = winner == at
        least, sure = NEEDED_FOR.get(noun, NEEDED)
        if mask.mean() >= least and (score := float(scores[mask, at].mean())) >= sure:
            found.append(Region({noun: score}, "stuff", to_box(bounds(mask), size), mask))
    return found


# Flowers, tigers and windows, which DETR does not know, as connected groups of patches.


MIN_AREA = 0.025  # of the photo: eight patches. Smaller groups are mostly mistakes
MANY_SMALL = 0.07  # unless together they cover this much, as the windows of a facade do
SURE = 0.9  # the probability of the group's median patch
# Patches around a clear object take on some of its score. A group ends at this share of the peak.
HALO = 0.35
MOST_OF_A_KIND = 3  # a facade has dozens of windows, and nobody lists them
SAME_ANIMAL = 0.5  # the share of a detected animal's box that an animal of ours must cover


def find_objects(model: LinearModel, grid: Floats, size: tuple[int, int]) -> list[Region]:
    found = []
    for noun, logits in zip(model.nouns, np.moveaxis(model.logits(grid), -1, 0), strict=True):
        for mask in _groups(logits > HALO * max(logits.max(), 0)):
            if (score := float(sigmoid(np.median(logits[mask])))) >= SURE:
                found.append(Region({noun: score}, "thing", to_box(bounds(mask), size), mask))
    return found


def _groups(likely: Mask) -> list[Mask]:
    _, groups = cv2.connectedComponents(likely.astype(np.uint8), connectivity=4)
    order = np.argsort(-np.bincount(groups.ravel())[1:], kind="stable")
    largest = [groups == at + 1 for at in order[:MOST_OF_A_KIND]]
    large = [mask for mask in largest if mask.mean() >= MIN_AREA]
    return large or (largest if likely.mean() >= MANY_SMALL else [])


def merge(detected: Sequence[Region], objects: list[Region], size: tuple[int, int]) -> list[Region]:
    """DETR takes a tiger for a zebra or a cat: one animal gets one node, with rival labels."""
    things = list(detected)
    for own in objects:
        same = [at for at, thing in enumerate(things) if _same_animal(thing, own, size)]
        for at in same:
            # DETR could not have chosen our label, so its scores share what ours leaves.
            doubt = 1 - max(own.labels.values())
            rivals = {noun: score * doubt for noun, score in things[at].labels.items()}
            things[at] = replace(things[at], labels={**own.labels, **rivals})
        if not same:
            things.append(own)
    return things


def _same_animal(thing: Region, own: Region, size: tuple[int, int]) -> bool:
    animals = category(thing.noun) == category(own.noun) == "animal"
    if thing.box is None or own.box is None or not animals:
        return False
    theirs, ours = to_span(thing.box, size), to_span(own.box, size)
    return shared_area(theirs, ours) > SAME_ANIMAL * area(theirs)


# The scene node: the kind of place that the whole photo shows.


# Scores are the chance that a caption names the place, and many a true kitchen goes unnamed.
STRONG = 0.55
ROOMS = ("living room", "kitchen", "bedroom", "bathroom")


def gist(features: Features) -> Floats:
    """The class token tells rooms apart best, and the mean patch streets and fields."""
    return unit(features.whole) + unit(features.grid.mean(axis=(0, 1)))


def find_place(model: LinearModel, features: Features) -> Region | None:
    scores = model(gist(features))
    best = int(scores.argmax())
    if scores[best] < STRONG:
        return None
    return Region({model.nouns[best]: float(scores[best])}, "stuff", None)
