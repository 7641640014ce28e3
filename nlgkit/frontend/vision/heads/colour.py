"""The colours of an object's own pixels, as a soft histogram in CIE Lab."""

from __future__ import annotations

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from nlgkit.frontend.vision.heads.grid import Floats, Span
from nlgkit.frontend.vision.photo import Pixels

SIDE = 40  # a box is sampled at SIDE x SIDE points, unblended, so that thin parts keep their colour

_LIGHTNESS = np.array([5, 20, 35, 52, 70, 90], np.float32)
_LIGHTNESS_WIDTH = 11
# Chroma is compressed by a square root, since people name pale tints as readily as vivid ones.
_TINTS = np.array(
    [(0, 0)]
    + [
        (radius * np.cos(hue), radius * np.sin(hue))
        for radius, hues in ((3.2, 6), (5.4, 12), (7.6, 14))
        for hue in np.linspace(0, 2 * np.pi, hues, endpoint=False)
    ],
    np.float32,
)
_TINT_WIDTH = 1.3
BINS = len(_LIGHTNESS) * len(_TINTS)

_LEVELS = np.arange(256, dtype=np.float32) / 255
_LINEAR = np.where(_LEVELS > 0.04045, ((_LEVELS + 0.055) / 1.055) ** 2.4, _LEVELS / 12.92)
_XYZ = np.array([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]], np.float32)
_LAB = np.array([[0, 116, 0], [500, -500, 0], [0, 200, -200]], np.float32)


def to_lab(rgb: Pixels) -> Floats:
    """As `cv2.cvtColor`, which spends a tenth of a second on tables at its first call."""
    xyz = _LINEAR[rgb] @ _XYZ.T
    bent = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.asarray(bent @ _LAB.T - np.array([16, 0, 0], np.float32), np.float32)


def histogram(pixels: Pixels, figure: Floats, span: Span) -> Floats:
    """The root of the figure's share in each bin, so that Euclidean distance is Hellinger's."""
    lab = to_lab(_sample(pixels, span, cv2.INTER_NEAREST).reshape(-1, 3))
    chroma = np.hypot(lab[:, 1], lab[:, 2])[:, None]
    tint = _shares(lab[:, 1:] / np.sqrt(chroma + 2), _TINTS, _TINT_WIDTH)
    light = _shares(lab[:, :1], _LIGHTNESS[:, None], _LIGHTNESS_WIDTH)
    # Squared, since a patch at the outline holds background too.
    weight = _sample(figure, span, cv2.INTER_LINEAR).ravel() ** 2
    counts = ((light.T * weight) @ tint).ravel()
    return np.asarray(np.sqrt(counts / max(counts.sum(), 1e-9)), np.float32)


def _sample(plane: NDArray[Any], span: Span, interpolation: int) -> NDArray[Any]:
    height, width = plane.shape[:2]
    step_x, step_y = (span[2] - span[0]) * width / SIDE, (span[3] - span[1]) * height / SIDE
    to_plane = np.array(
        [
            [step_x, 0, span[0] * width + step_x / 2 - 0.5],
            [0, step_y, span[1] * height + step_y / 2 - 0.5],
        ]
    )
    flags = interpolation | cv2.WARP_INVERSE_MAP
    return np.asarray(
        cv2.warpAffine(plane, to_plane, (SIDE, SIDE), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    )


def _shares(points: Floats, centres: Floats, width: float) -> Floats:
    """Divide each point among the centres, by a Gaussian of its distance to each."""
    closeness = (centres @ points.T - 0.5 * (centres**2).sum(axis=1)[:, None]) / width**2
    weights = np.exp(np.maximum(closeness - closeness.max(axis=0), -20))
    return np.asarray((weights / weights.sum(axis=0)).T, np.float32)
