"""Flowers, tigers and windows, which DETR does not know, as connected groups of patches."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from nlgkit.english.vocabulary import NOUNS
from nlgkit.frontend.evidence import Region
from nlgkit.frontend.vision.heads.grid import (
    Floats,
    Mask,
    area,
    bounds,
    shared_area,
    sigmoid,
    to_box,
    to_span,
)
from nlgkit.frontend.vision.heads.linear import LinearModel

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


def best_noun(region: Region) -> str:
    return max(region.labels, key=region.labels.__getitem__)


def _same_animal(thing: Region, own: Region, size: tuple[int, int]) -> bool:
    if thing.box is None or own.box is None or not (_is_animal(thing) and _is_animal(own)):
        return False
    theirs, ours = to_span(thing.box, size), to_span(own.box, size)
    return shared_area(theirs, ours) > SAME_ANIMAL * area(theirs)


def _is_animal(region: Region) -> bool:
    word = NOUNS.get(best_noun(region))
    return word is not None and word.category == "animal"
