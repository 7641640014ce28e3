"""DINOv2's ViT-S/14 (Oquab et al. 2023) as an ONNX graph that takes any grid of patches."""

from __future__ import annotations

import numpy as np

from nlgkit.frontend.vision.networks.graph import Graph, Layer, Weights, ints, layer

WIDTH, HEADS, LAYERS, EPSILON = 384, 6, 12, 1e-6
TRAINED_GRID = 37


def build(graph: Graph, weights: Weights) -> None:
    x = _embed(graph, weights, graph.input("pixels", [1, 3, "height", "width"]))
    for number in range(LAYERS):
        x = _block(graph, weights, f"encoder.layer.{number}", x)
    graph.outputs({"tokens": graph.norm(x, layer(weights, "layernorm"), EPSILON)})


def _embed(graph: Graph, weights: Weights, pixels: str) -> str:
    """The class token, then a token a patch, each with its position added."""
    projection = layer(weights, "embeddings.patch_embeddings.projection")
    patches = graph.op("Conv", pixels, *projection, strides=projection[0].shape[2:])
    positions = weights["embeddings.position_embeddings"]
    trained = positions[:, 1:].reshape(1, TRAINED_GRID, TRAINED_GRID, WIDTH).transpose(0, 3, 1, 2)
    rows, columns = (_interpolation(graph, patches, axis) for axis in (2, 3))
    fitted = graph.op("MatMul", graph.op("MatMul", rows, trained), graph.op("Transpose", columns))
    x = graph.op("Reshape", graph.op("Add", patches, fitted), ints(1, WIDTH, -1))
    first = weights["embeddings.cls_token"] + positions[:, :1]
    return graph.op("Concat", first, graph.op("Transpose", x, perm=[0, 2, 1]), axis=1)


def _interpolation(graph: Graph, patches: str, axis: int) -> str:
    """Bicubic resizing along one axis as a matrix, many times faster than resizing each channel."""
    length = graph.op("Shape", patches, start=axis, end=axis + 1)
    shape = graph.op("Concat", length, ints(TRAINED_GRID), axis=0)
    return graph.op("Resize", np.eye(TRAINED_GRID, dtype=np.float32), "", "", shape, mode="cubic")


def _block(graph: Graph, weights: Weights, name: str, x: str) -> str:
    def scaled(dense: str, scale: str) -> Layer:
        weight, bias = layer(weights, f"{name}.{dense}")
        factor = weights[f"{name}.{scale}.lambda1"]
        return weight * factor[:, None], bias * factor

    y = graph.norm(x, layer(weights, f"{name}.norm1"), EPSILON)
    query, key, value = (
        graph.linear(y, layer(weights, f"{name}.attention.attention.{part}"))
        for part in ("query", "key", "value")
    )
    y = graph.attention(query, key, value, HEADS, WIDTH)
    x = graph.op("Add", x, graph.linear(y, scaled("attention.output.dense", "layer_scale1")))
    y = graph.norm(x, layer(weights, f"{name}.norm2"), EPSILON)
    y = graph.op("Gelu", graph.linear(y, layer(weights, f"{name}.mlp.fc1")))
    return graph.op("Add", x, graph.linear(y, scaled("mlp.fc2", "layer_scale2")))
