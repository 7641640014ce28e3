"""A 3x3 convolution by Winograd's method, with as few as a quarter of the multiplications.

Each square tile of the output comes from a tile of the input that is two pixels wider (Lavin and
Gray 2016). ONNX Runtime has no such kernel for the CPU, so it is made of matrix products.
"""

from __future__ import annotations

import numpy as np

from nlgkit.frontend.vision.networks.graph import Array, Graph, Layer, ints

_POINTS = (0, 1, -1, 2, -2)


def convolve(graph: Graph, x: str, layer: Layer, side: int) -> str:
    """What `Conv` gives for one picture at stride 1 and padding 1, in tiles of `side` 2 to 4."""
    weight, bias = layer
    outputs, inputs = weight.shape[:2]
    of_kernel, of_input, of_output = _transforms(side)
    places = len(of_input)
    kernels = (of_kernel @ weight.transpose(2, 3, 1, 0).reshape(9, -1)).reshape(-1, inputs, outputs)

    tiles = _cut(graph, graph.op("Transpose", x, perm=[0, 2, 3, 1]), inputs, side)
    y = graph.op("MatMul", of_input, graph.op("Reshape", tiles, ints(places, -1)))
    # A product for each place in a tile: ONNX Runtime packs a matrix ahead only if it is alone.
    rows = graph.ops("Split", places, graph.op("Reshape", y, ints(-1, inputs)), num_outputs=places)
    products = (graph.op("MatMul", *pair) for pair in zip(rows, kernels, strict=True))
    y = graph.op("Reshape", graph.op("Concat", *products, axis=0), ints(places, -1))
    y = _join(graph, graph.op("MatMul", of_output, y), tiles, outputs, side)
    y = graph.op("Slice", y, ints(0, 0), graph.op("Shape", x, start=2), ints(1, 2))
    return graph.op("Transpose", graph.op("Add", y, bias), perm=[0, 3, 1, 2])


def _transforms(side: int) -> list[Array]:
    """For a flattened kernel, input tile and output tile."""

    def values(terms: int) -> Array:
        """From a polynomial's coefficients to its values at the points and at infinity."""
        return np.vstack([np.vander(_POINTS[: side + 1], terms, True), np.eye(terms)[-1]])

    along_one_axis = values(3), np.linalg.inv(values(side + 2)).T, values(side).T
    return [np.kron(each, each).astype(np.float32) for each in along_one_axis]


def _cut(graph: Graph, x: str, channels: int, side: int) -> str:
    """From [1, height, width, channels] to [side + 2, side + 2, tiles down, across, channels]."""

    def positions(axis: int, shape: Array) -> str:
        length = graph.op("Squeeze", graph.op("Shape", x, start=axis, end=axis + 1))
        starts = graph.op("Range", ints(0).squeeze(), length, ints(side).squeeze())
        return graph.op("Reshape", graph.op("Add", ints(*range(side + 2))[:, None], starts), shape)

    padded = graph.op("Pad", x, ints(0, 1, 1, 0, 0, side, side, 0))
    width = graph.op("Shape", padded, start=2, end=3)
    rows = graph.op("Mul", positions(1, ints(side + 2, 1, -1, 1)), width)
    pixels = graph.op("Add", rows, positions(2, ints(1, side + 2, 1, -1)))
    return graph.op("Gather", graph.op("Reshape", padded, ints(-1, channels)), pixels)


def _join(graph: Graph, y: str, tiles: str, channels: int, side: int) -> str:
    """Lays the output's tiles side by side, as [1, height, width, channels] in whole tiles."""
    counts = graph.op("Shape", tiles, start=2, end=4)
    apart = graph.op("Concat", ints(side, side), counts, ints(channels), axis=0)
    y = graph.op("Transpose", graph.op("Reshape", y, apart), perm=[2, 0, 3, 1, 4])
    size = graph.op("Mul", counts, ints(side))
    return graph.op("Reshape", y, graph.op("Concat", ints(1), size, ints(channels), axis=0))
