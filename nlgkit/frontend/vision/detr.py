"""DETR (Carion et al. 2020): a hundred boxes a photo, each with a probability for every class.

It runs without PyTorch, as an ONNX graph that we build from its makers' weights.
"""

from __future__ import annotations

import functools
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nlgkit.frontend.model_files import SHIPPED
from nlgkit.frontend.vision.photo import Pixels, grid_shape, to_tensor
from nlgkit.models.onnx_graph import Array, Graph, Layer, Tensors, ints, layer, quantise
from nlgkit.models.runtime import Network, Runtime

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


# The graph: a transformer over ResNet-50's last feature map.


WIDTH, HEADS, LAYERS, EPSILON = 256, 8, 6, 1e-5
RANGES = SHIPPED / "ranges.json"  # written by training/calibrate.py


def _build(graph: Graph, weights: Tensors) -> None:
    backbone = Backbone(graph, weights, json.loads(RANGES.read_bytes()) if graph.int8 else None)
    features = backbone(graph.input("pixels", [1, 3, "height", "width"]))
    positions = graph.input("positions", [1, "cells", WIDTH])
    memory = _encode(graph, weights, features, positions)
    x = _decode(graph, weights, memory, positions)

    logits = graph.linear(x, layer(weights, "class_labels_classifier"), exact=True)
    for number in range(3):
        x = graph.linear(x, layer(weights, f"bbox_predictor.layers.{number}"), exact=True)
        x = graph.op("Relu" if number < 2 else "Sigmoid", x)
    graph.outputs({"scores": graph.op("Softmax", logits), "boxes": x})


def _encode(graph: Graph, weights: Tensors, features: str, positions: str) -> str:
    weight, bias = layer(weights, "model.input_projection")
    x = graph.op("Reshape", features, ints(1, weight.shape[1], -1))
    x = graph.linear(graph.op("Transpose", x, perm=[0, 2, 1]), (weight[:, :, 0, 0], bias))
    for number in range(LAYERS):
        name = f"model.encoder.layers.{number}"
        placed = graph.op("Add", x, positions)
        x = _attend(graph, weights, f"{name}.self_attn", x, (placed, placed, x))
        x = _feed_forward(graph, weights, name, x)
    return x


def _decode(graph: Graph, weights: Tensors, memory: str, positions: str) -> str:
    queries = graph.op("Identity", weights["model.query_position_embeddings.weight"][None])
    keys = graph.op("Add", memory, positions)
    x = graph.op("Sub", queries, queries)
    for number in range(LAYERS):
        name = f"model.decoder.layers.{number}"
        placed = graph.op("Add", x, queries)
        x = _attend(graph, weights, f"{name}.self_attn", x, (placed, placed, x))
        placed = graph.op("Add", x, queries)
        x = _attend(graph, weights, f"{name}.encoder_attn", x, (placed, keys, memory))
        x = _feed_forward(graph, weights, name, x)
    return graph.norm(x, layer(weights, "model.decoder.layernorm"), EPSILON)


def _attend(graph: Graph, weights: Tensors, name: str, x: str, inputs: tuple[str, str, str]) -> str:
    query, key, value = (
        graph.linear(source, layer(weights, f"{name}.{part}_proj"))
        for part, source in zip("qkv", inputs, strict=True)
    )
    y = graph.attention(query, key, value, HEADS, WIDTH)
    y = graph.linear(y, layer(weights, f"{name}.out_proj"))
    return graph.norm(graph.op("Add", x, y), layer(weights, f"{name}_layer_norm"), EPSILON)


def _feed_forward(graph: Graph, weights: Tensors, name: str, x: str) -> str:
    y = graph.op("Relu", graph.linear(x, layer(weights, f"{name}.fc1")))
    y = graph.linear(y, layer(weights, f"{name}.fc2"))
    return graph.norm(graph.op("Add", x, y), layer(weights, f"{name}.final_layer_norm"), EPSILON)


DETR = Network(
    "facebook/detr-resnet-50",
    "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b",
    "830f5e2eeaada8c8c8281779dcc8ab12833972eb8514ed0a35be6c1d4420ad81",
    _build,
    (Path(__file__), RANGES),
)


# ResNet-50, in float32 or int8, with batch norm folded into the convolutions.


PREFIX = "model.backbone.conv_encoder.model"
BLOCKS = (3, 4, 6, 3)
Inputs = tuple[str | Array, ...]
Ranges = Mapping[str, Sequence[float]]  # the lowest and highest value to keep of each activation


class Activation(NamedTuple):
    tensor: str
    coding: tuple[Array, ...] = ()  # in int8, its scale and zero point


class Backbone:
    """With `ranges` the graph is in int8. `taps` has each activation's tensor, for calibration."""

    def __init__(self, graph: Graph, weights: Tensors, ranges: Ranges | None) -> None:
        self._graph, self._weights, self._ranges = graph, weights, ranges
        self.taps: dict[str, str] = {}

    def __call__(self, pixels: str) -> str:
        # The first layer stays in float32: rounding its weights hurts more than all the others'.
        x = self._conv(Activation(pixels), "conv1", "bn1", stride=2)
        pooled = self._graph.op(
            "MaxPool", x.tensor, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4
        )
        if x.coding:
            pooled = self._graph.op("QuantizeLinear", pooled, *x.coding)
        x = x._replace(tensor=pooled)
        for stage, count in enumerate(BLOCKS, 1):
            for number in range(count):
                stride = 2 if stage > 1 and number == 0 else 1
                x = self._bottleneck(x, f"layer{stage}.{number}", stride, widens=number == 0)
        return self._graph.op("DequantizeLinear", x.tensor, *x.coding) if x.coding else x.tensor

    def _bottleneck(self, x: Activation, name: str, stride: int, widens: bool) -> Activation:
        y = self._conv(x, f"{name}.conv1", f"{name}.bn1")
        y = self._conv(y, f"{name}.conv2", f"{name}.bn2", stride)
        y = self._conv(y, f"{name}.conv3", f"{name}.bn3", relu=False)
        if widens:
            x = self._conv(x, f"{name}.downsample.0", f"{name}.downsample.1", stride, relu=False)
        if not x.coding:
            return self._tap(
                name, self._graph.op("Relu", self._graph.op("Add", x.tensor, y.tensor))
            )
        inputs: Inputs = (x.tensor, *x.coding, y.tensor, *y.coding, *self._coding(name))
        return self._tap(name, self._graph.op("QLinearAdd", *inputs, domain="com.microsoft"))

    def _conv(
        self, x: Activation, name: str, norm: str, stride: int = 1, relu: bool = True
    ) -> Activation:
        weight, bias = self._fold(name, norm)
        shape = {"strides": [stride] * 2, "pads": [weight.shape[2] // 2] * 4}
        if not x.coding:
            y = self._graph.op("Conv", x.tensor, weight, bias, **shape)
            return self._tap(name, self._graph.op("Relu", y) if relu else y)
        # No Relu is needed: a range that starts at zero clips what is below it.
        integers, scale = quantise(weight, floor=np.abs(bias) / x.coding[0] / 2**30)
        kernel = (integers, scale, np.zeros(len(scale), np.int8))
        bias = np.round(bias / (scale * x.coding[0])).astype(np.int32)
        inputs: Inputs = (x.tensor, *x.coding, *kernel, *self._coding(name), bias)
        return self._tap(name, self._graph.op("QLinearConv", *inputs, **shape))

    def _fold(self, conv: str, norm: str) -> Layer:
        gain, shift, mean, variance = (
            self._weights[f"{PREFIX}.{norm}.{part}"]
            for part in ("weight", "bias", "running_mean", "running_var")
        )
        factor = gain / np.sqrt(variance + np.float32(1e-5))
        weight = self._weights[f"{PREFIX}.{conv}.weight"]
        return weight * factor[:, None, None, None], shift - mean * factor

    def _tap(self, name: str, tensor: str) -> Activation:
        self.taps[name] = tensor
        return Activation(tensor, self._coding(name))

    def _coding(self, name: str) -> tuple[Array, ...]:
        if self._ranges is None:
            return ()
        low, high = self._ranges[name]
        scale = (high - low) / 255
        return np.array(scale, np.float32), np.array(round(-low / scale), np.uint8)
