"""DINOv2 (Oquab et al. 2023): a vector for each patch of a photo, and one for the whole."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nlgkit.frontend.vision.photo import Pixels, grid_shape, to_tensor
from nlgkit.models.onnx_graph import Graph, Layer, Tensors, ints, layer
from nlgkit.models.runtime import Network, Runtime

FEATURES = 384  # the length of a vector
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


# ViT-S/14 as an ONNX graph, built from its makers' weights, that takes any grid of patches.


HEADS, LAYERS, EPSILON = 6, 12, 1e-6
TRAINED_GRID = 37


def _build(graph: Graph, weights: Tensors) -> None:
    x = _embed(graph, weights, graph.input("pixels", [1, 3, "height", "width"]))
    for number in range(LAYERS):
        x = _block(graph, weights, f"encoder.layer.{number}", x)
    graph.outputs({"tokens": graph.norm(x, layer(weights, "layernorm"), EPSILON)})


def _embed(graph: Graph, weights: Tensors, pixels: str) -> str:
    """The class token, then a token a patch, each with its position added."""
    projection = layer(weights, "embeddings.patch_embeddings.projection")
    patches = graph.op("Conv", pixels, *projection, strides=projection[0].shape[2:])
    positions = weights["embeddings.position_embeddings"]
    trained = (
        positions[:, 1:].reshape(1, TRAINED_GRID, TRAINED_GRID, FEATURES).transpose(0, 3, 1, 2)
    )
    rows, columns = (_interpolation(graph, patches, axis) for axis in (2, 3))
    fitted = graph.op("MatMul", graph.op("MatMul", rows, trained), graph.op("Transpose", columns))
    x = graph.op("Reshape", graph.op("Add", patches, fitted), ints(1, FEATURES, -1))
    first = weights["embeddings.cls_token"] + positions[:, :1]
    return graph.op("Concat", first, graph.op("Transpose", x, perm=[0, 2, 1]), axis=1)


def _interpolation(graph: Graph, patches: str, axis: int) -> str:
    """Bicubic resizing along one axis as a matrix, many times faster than resizing each channel."""
    length = graph.op("Shape", patches, start=axis, end=axis + 1)
    shape = graph.op("Concat", length, ints(TRAINED_GRID), axis=0)
    return graph.op("Resize", np.eye(TRAINED_GRID, dtype=np.float32), "", "", shape, mode="cubic")


def _block(graph: Graph, weights: Tensors, name: str, x: str) -> str:
    def scaled(dense: str, scale: str) -> Layer:
        weight, bias = layer(weights, f"{name}.{dense}")
        factor = weights[f"{name}.{scale}.lambda1"]
        return weight * factor[:, None], bias * factor

    y = graph.norm(x, layer(weights, f"{name}.norm1"), EPSILON)
    query, key, value = (
        graph.linear(y, layer(weights, f"{name}.attention.attention.{part}"))
        for part in ("query", "key", "value")
    )
    y = graph.attention(query, key, value, HEADS, FEATURES)
    x = graph.op("Add", x, graph.linear(y, scaled("attention.output.dense", "layer_scale1")))
    y = graph.norm(x, layer(weights, f"{name}.norm2"), EPSILON)
    y = graph.op("Gelu", graph.linear(y, layer(weights, f"{name}.mlp.fc1")))
    return graph.op("Add", x, graph.linear(y, scaled("mlp.fc2", "layer_scale2")))


DINO = Network(
    "facebook/dinov2-small",
    "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
    _build,
    (Path(__file__),),
)
