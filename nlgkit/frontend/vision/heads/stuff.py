"""Stuff: one region a noun, where enough patches show it (the paper's section 5.1)."""

from __future__ import annotations

import numpy as np

from nlgkit.frontend.evidence import Region
from nlgkit.frontend.vision.heads.grid import Floats, bounds, to_box
from nlgkit.frontend.vision.heads.linear import LinearModel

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
        area, sure = NEEDED_FOR.get(noun, NEEDED)
        if mask.mean() >= area and (score := float(scores[mask, at].mean())) >= sure:
            found.append(Region({noun: score}, "stuff", to_box(bounds(mask), size), mask))
    return found
