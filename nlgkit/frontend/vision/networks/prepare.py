"""Pixels as both networks take them: resized to an area, and normalised as ImageNet was."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from nlgkit.frontend.vision.photo import Pixels

_MEAN = np.array([0.485, 0.456, 0.406], np.float32)[:, None, None] * 255
_DEVIATION = np.array([0.229, 0.224, 0.225], np.float32)[:, None, None] * 255
MAX_ASPECT = 8  # a longer strip is squeezed, or its short side would vanish


def grid_shape(pixels: Pixels, cells: int, least: int = 1) -> tuple[int, int]:
    """Rows and columns of about `cells` square cells, or of more to keep `least` on each side."""
    aspect = min(MAX_ASPECT, max(1 / MAX_ASPECT, pixels.shape[1] / pixels.shape[0]))
    cells = max(cells, round(least**2 * max(aspect, 1 / aspect)))
    return round(math.sqrt(cells / aspect)), round(math.sqrt(cells * aspect))


def to_tensor(pixels: Pixels, height: int, width: int) -> NDArray[np.float32]:
    resized = Image.fromarray(pixels).resize((width, height), Image.Resampling.BILINEAR)
    planes = np.asarray(resized).transpose(2, 0, 1).astype(np.float32, order="C")
    planes -= _MEAN
    planes /= _DEVIATION
    return planes[None]
