"""Stuff: one region a noun, where enough patches show it (the paper's section 5.1)."""

from __future__ import annotations

import numpy as np

from nlgkit.evidence import Region
from nlgkit.vision.heads.grid import Floats, bounds, to_box
from nlgkit.vision.heads.linear import LinearModel

# Chosen on the captions of pascal/train and coco, against stuff that people name and we miss.
LIKELY = 0.4  # the probability from which a patch counts
MIN_AREA = 0.04  # of the photo; less is often a view through a window, or a wall
MIN_GROUND_AREA = 0.02  # whatever stands on the ground hides most of it
_GROUND = ("road", "water", "grass")


def find_stuff(model: LinearModel, grid: Floats, size: tuple[int, int]) -> list[Region]:
    scores = model(grid)
    winner = np.where(scores.max(axis=-1) > LIKELY, scores.argmax(axis=-1), -1)
    found = []
    for at, noun in enumerate(model.nouns):
        mask = winner == at
        if mask.mean() >= (MIN_GROUND_AREA if noun in _GROUND else MIN_AREA):
            score = float(scores[mask, at].mean())
            found.append(Region({noun: score}, "stuff", to_box(bounds(mask), size), mask))
    return found
