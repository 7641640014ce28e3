"""DINOv2 features: a vector for each patch of a photo, and one for the whole."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nlgkit.frontend.vision.networks.prepare import grid_shape, to_tensor
from nlgkit.frontend.vision.networks.store import Network
from nlgkit.frontend.vision.photo import Pixels
from nlgkit.models.runtime import Runtime

DINO = Network(
    "facebook/dinov2-small",
    "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
    "dino_graph",
)
PATCH = 14
PATCHES = 300  # 15 x 20 for a 4:3 photo; the shipped heads were trained at this scale
# Past this aspect one pass leaves too few patches across, so the photo is seen in ordinary views.
PANORAMA, VIEW_ASPECT, MOST_VIEWS = 3.5, 1.5, 4


@dataclass(frozen=True, eq=False)
class Features:
    grid: NDArray[np.float32]  # [rows, columns, 384], covering the whole photo
    whole: NDArray[np.float32]  # [384]


class Dino:
    def __init__(self, runtime: Runtime | None = None) -> None:
        self._session = (runtime or Runtime()).open(DINO)

    def __call__(self, pixels: Pixels, patches: int = PATCHES) -> Features:
        rows, columns = grid_shape(pixels, patches)
        tensor = to_tensor(pixels, rows * PATCH, columns * PATCH)
        tokens = self._session({"pixels": tensor})[0][0]
        return Features(tokens[1:].reshape(rows, columns, -1), tokens[0])

    def of_photo(self, pixels: Pixels) -> Features:
        """As a call, but a panorama's grid is joined from several views."""
        long, short = sorted(pixels.shape[:2], reverse=True)
        if long <= PANORAMA * short:
            return self(pixels)
        axis = pixels.shape.index(long)
        count = min(MOST_VIEWS, round(long / short / VIEW_ASPECT))
        even = pixels.take(range(long - long % count), axis)  # equal views have equal grids
        views = [self(view) for view in np.split(even, count, axis)]
        grid = np.concatenate([view.grid for view in views], axis)
        return Features(grid, np.mean([view.whole for view in views], axis=0))
