"""DETR's ResNet-50, in float32 or int8, with batch norm folded into the convolutions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from nlgkit.frontend.vision.networks.graph import Array, Graph, Layer, Weights, quantise
from nlgkit.frontend.vision.networks.winograd_graph import convolve

PREFIX = "model.backbone.conv_encoder.model"
BLOCKS = (3, 4, 6, 3)
# The tile for each width of 3x3 convolution. At 64, moving the tiles costs all the gain, and at
# 512 a larger tile is about as fast and takes more memory.
WINOGRAD_SIDES = {128: 4, 256: 4, 512: 2}
Inputs = tuple[str | Array, ...]
Ranges = Mapping[str, Sequence[float]]  # the lowest and highest value to keep of each activation


class Activation(NamedTuple):
    tensor: str
    coding: tuple[Array, ...] = ()  # in int8, its scale and zero point


class Backbone:
    """With `ranges` the graph is in int8. `taps` has each activation's tensor, for calibration."""

    def __init__(self, graph: Graph, weights: Weights, ranges: Ranges | None) -> None:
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
            side = WINOGRAD_SIDES.get(len(weight)) if (weight.shape[2], stride) == (3, 1) else None
            if self._graph.winograd and side:
                y = convolve(self._graph, x.tensor, (weight, bias), side)
            else:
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
