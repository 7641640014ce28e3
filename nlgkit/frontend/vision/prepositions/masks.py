"""Preposition functions of a box and a stuff mask, and of two masks.

Stuff is too large and too ragged for its box to say anything: the sky's box holds the bicycle.
So each function asks how much of some strip beside the thing the mask covers.
"""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from nlgkit.scene import Box

Mask = NDArray[np.bool_]

# Strips are a quarter of the thing's size, and never thinner than a DINOv2 patch or so.
STRIP_OF_THING = 0.25
STRIP_OF_PHOTO = 0.07
# A box that ends this close to the photo's lower edge is cut off, and its footing unseen.
CUT_OFF = 0.015
UNSEEN_SUPPORT = 0.6
# Ground is seldom seen all round a thing's feet; this share of the strip is full support.
FULL_SUPPORT = 0.4


class Surface:
    """A mask in the photo's own coordinates, which tells its share of any rectangle."""

    def __init__(self, mask: Mask, size: tuple[int, int]) -> None:
        self.mask = mask
        self.width, self.height = size

    def share(self, x0: float, y0: float, x1: float, y1: float) -> float:
        cells = self.cells(x0, y0, x1, y1)
        return np.count_nonzero(cells) / cells.size if cells.size else 0.0

    def cells(self, x0: float, y0: float, x1: float, y1: float) -> Mask:
        rows, columns = self.mask.shape
        return self.mask[_span(y0, y1, rows / self.height), _span(x0, x1, columns / self.width)]

    def base(self, x0: float, x1: float) -> float | None:
        """How far down the photo the mask reaches between two verticals."""
        rows = np.flatnonzero(self.cells(x0, 0, x1, self.height).any(axis=1))
        return float(rows[-1] + 1) * self.height / len(self.mask) if len(rows) else None


def thing_to_stuff(box: Box, stuff: Surface) -> dict[str, float]:
    """Scores for `thing PREPOSITION stuff`."""
    x0, y0, x1, y1 = box
    width, height = max(x1 - x0, 1), max(y1 - y0, 1)
    least = STRIP_OF_PHOTO * min(stuff.width, stuff.height)
    dx, dy = (max(STRIP_OF_THING * length, least) for length in (width, height))
    flanks = [left for left in (x0 - dx, x1) if -dx / 2 < left < stuff.width - dx / 2]
    sides = [stuff.share(left, y0, left + dx, y1) for left in flanks]
    beside = sum(sides) / len(sides) if sides else 0.0
    over = stuff.share(x0, y0 - dy, x1, y0)
    if y1 > (1 - CUT_OFF) * stuff.height:
        lowest = (stuff.share(left, y1 - dy, left + dx, y1) for left in flanks)
        support = UNSEEN_SUPPORT * min(lowest, default=0.0)
    else:
        footing = stuff.share(x0 - least, y1 - least / 2, x1 + least, y1 + 1.5 * least)
        support = min(footing / FULL_SUPPORT, 1.0)
    # Upright stuff stands as far off as the thing does if both meet the ground at one height.
    base = stuff.base(x0 - dx, x1 + dx)
    level = 0.0 if base is None else math.exp(-((2 * max(y1 - base, 0) / height) ** 2))
    around = max([*sides, over])
    return {
        "on": support,
        "in": support * (1 + max(beside, over)) / 2,
        "near": level * min(around / FULL_SUPPORT, 1.0),
        "under": level * over,
        "against": min(beside, over),
        "above": (1 - support) * stuff.share(x0, y1 + dy, x1, stuff.height),
    }


def stuff_to_stuff(a: Mask, b: Mask) -> dict[str, float]:
    """Scores for `a PREPOSITION b`. As in the paper, "above" is the share of a over b's top."""
    if a.shape != b.shape:
        rows, columns = (np.arange(n) * m // n for n, m in zip(a.shape, b.shape, strict=True))
        b = b[np.ix_(rows, columns)]
    if not (a.any() and b.any()):
        return {}
    padded = np.pad(b, 1)
    touching = a & (padded[:-2, 1:-1] | padded[2:, 1:-1] | padded[1:-1, :-2] | padded[1:-1, 2:])
    rows_of_b = np.flatnonzero(b.any(axis=1))
    return {
        "near": min(float(touching.sum() / math.sqrt(min(a.sum(), b.sum()))), 1.0),
        "above": float(a[: rows_of_b[0]].sum() / a.sum()),
        "under": float(a[rows_of_b[-1] + 1 :].sum() / a.sum()),
    }


def _span(start: float, end: float, scale: float) -> slice:
    """The cells whose centres lie between two coordinates, or else the nearest one."""
    first = round(start * scale)
    return slice(max(first, 0), max(round(end * scale), first + 1, 0))
