"""DETR's hundred guesses about a photo, each a box with a probability for every class."""

from __future__ import annotations

import functools
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nlgkit.frontend.vision.networks.prepare import grid_shape, to_tensor
from nlgkit.frontend.vision.networks.store import Network
from nlgkit.frontend.vision.photo import Pixels
from nlgkit.models.runtime import Runtime

DETR = Network(
    "facebook/detr-resnet-50",
    "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b",
    "830f5e2eeaada8c8c8281779dcc8ab12833972eb8514ed0a35be6c1d4420ad81",
    "detr_graph",
)
STRIDE = 32
CELLS = 192  # 384 x 512 pixels for a 4:3 photo
LEAST_CELLS = 8  # across a panorama, whose objects would otherwise be too small to find

# By COCO's category number; "-" marks a number that was never annotated.
_CLASSES = """-, person, bicycle, car, motorcycle, airplane, bus, train, truck, boat, traffic light,
    fire hydrant, -, stop sign, parking meter, bench, bird, cat, dog, horse, sheep, cow, elephant,
    bear, zebra, giraffe, -, backpack, umbrella, -, -, handbag, tie, suitcase, frisbee, skis,
    snowboard, sports ball, kite, baseball bat, baseball glove, skateboard, surfboard,
    tennis racket, bottle, -, wine glass, cup, fork, knife, spoon, bowl, banana, apple, sandwich,
    orange, broccoli, carrot, hot dog, pizza, donut, cake, chair, couch, potted plant, bed, -,
    dining table, -, -, toilet, -, tv, laptop, mouse, remote, keyboard, cell phone, microwave, oven,
    toaster, sink, refrigerator, -, book, clock, vase, scissors, teddy bear, hair drier, toothbrush
"""
_COLUMNS = {noun.strip(): at for at, noun in enumerate(_CLASSES.split(",")) if noun.strip() != "-"}
NOUNS = tuple(_COLUMNS)


@dataclass(frozen=True, eq=False)
class Detections:
    scores: NDArray[np.float32]  # [100, len(NOUNS)]; what a row lacks of 1 is "no object"
    boxes: NDArray[np.float32]  # [100, 4]: x0, y0, x1, y1 as shares of the width and height


class Detr:
    def __init__(self, runtime: Runtime | None = None) -> None:
        self._session = (runtime or Runtime()).open(DETR)

    def __call__(self, pixels: Pixels) -> Detections:
        scores, boxes = self._session(to_inputs(pixels))
        centres, halves = boxes[0, :, :2], boxes[0, :, 2:] / 2
        corners = np.hstack([centres - halves, centres + halves]).clip(0, 1)
        return Detections(scores[0][:, list(_COLUMNS.values())], corners)


def to_inputs(pixels: Pixels) -> dict[str, NDArray[np.float32]]:
    rows, columns = grid_shape(pixels, CELLS, LEAST_CELLS)
    tensor = to_tensor(pixels, rows * STRIDE, columns * STRIDE)
    return {"pixels": tensor, "positions": _positions(rows, columns)}


@functools.cache
def _positions(rows: int, columns: int) -> NDArray[np.float32]:
    """DETR's sine embedding of each cell: 128 numbers for its row, then 128 for its column."""

    def waves(count: int) -> NDArray[np.float64]:
        angles = np.arange(1, count + 1)[:, None] / count * 2 * np.pi / 1e4 ** (np.arange(64) / 64)
        return np.stack([np.sin(angles), np.cos(angles)], axis=2).reshape(count, 128)

    both = np.hstack([waves(rows).repeat(columns, axis=0), np.tile(waves(columns), (rows, 1))])
    return both[None].astype(np.float32)
