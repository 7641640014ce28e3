"""Geometry on the patch grid. A `Span` is a box in fractions of the photo's width and height."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from nlgkit.scene import Box

Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]
Span = tuple[float, float, float, float]

WHOLE: Span = (0.0, 0.0, 1.0, 1.0)


def to_span(box: Box, size: tuple[int, int]) -> Span:
    x0, y0, x1, y1 = (min(1.0, max(0.0, at / side)) for at, side in zip(box, size * 2, strict=True))
    return x0, y0, x1, y1


def to_box(span: Span, size: tuple[int, int]) -> Box:
    x0, y0, x1, y1 = (round(at * side, 1) for at, side in zip(span, size * 2, strict=True))
    return x0, y0, x1, y1


def grown(span: Span, margin: float) -> Span:
    """With this share of its sides added all round. It may then reach outside the photo."""
    x, y = margin * (span[2] - span[0]), margin * (span[3] - span[1])
    return span[0] - x, span[1] - y, span[2] + x, span[3] + y


def bounds(mask: Mask) -> Span:
    """The smallest span that holds a mask, which must not be empty."""
    rows, columns = np.nonzero(mask)
    height, width = mask.shape
    return (
        int(columns.min()) / width,
        int(rows.min()) / height,
        int(columns.max() + 1) / width,
        int(rows.max() + 1) / height,
    )


def cover(span: Span, shape: tuple[int, ...]) -> Floats:
    """The share of each patch that lies in the span."""

    def along(start: float, end: float, cells: int) -> Floats:
        edges = np.arange(cells + 1, dtype=np.float32).clip(start * cells, end * cells)
        return np.diff(edges)

    return np.outer(along(span[1], span[3], shape[0]), along(span[0], span[2], shape[1]))


def centrality(span: Span, shape: tuple[int, ...]) -> Floats:
    """1 at the span's centre, falling as a Gaussian to about a third at its sides."""

    def along(start: float, end: float, cells: int) -> Floats:
        centres = (np.arange(cells, dtype=np.float32) + 0.5) / cells
        offsets = (2 * centres - start - end) / max(end - start, 1 / cells)
        return np.asarray(np.exp(-(offsets**2)), np.float32)

    return np.outer(along(span[1], span[3], shape[0]), along(span[0], span[2], shape[1]))


def sigmoid(logits: NDArray[np.floating]) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2), np.float32)


def unit(vector: Floats) -> Floats:
    return vector / max(float(np.linalg.norm(vector)), 1e-9)
