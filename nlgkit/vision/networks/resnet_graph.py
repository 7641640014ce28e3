"""DETR's ResNet-50, with batch norm folded into the convolutions."""

from __future__ import annotations

import numpy as np

from nlgkit.vision.networks.graph import Graph, Layer, Weights

PREFIX = "model.backbone.conv_encoder.model"
BLOCKS = (3, 4, 6, 3)


def fold(weights: Weights, conv: str, norm: str) -> Layer:
    gain, shift, mean, variance = (
        weights[f"{PREFIX}.{norm}.{part}"]
        for part in ("weight", "bias", "running_mean", "running_var")
    )
    factor = gain / np.sqrt(variance + np.float32(1e-5))
    return weights[f"{PREFIX}.{conv}.weight"] * factor[:, None, None, None], shift - mean * factor


def backbone(graph: Graph, weights: Weights, x: str) -> tuple[str, dict[str, str]]:
    def conv(x, name, norm, stride=1):
        weight, bias = fold(weights, name, norm)
        return graph.op("Conv", x, weight, bias, strides=[stride] * 2, pads=[weight.shape[2] // 2] * 4)

    x = graph.op("Relu", conv(x, "conv1", "bn1", 2))
    x = graph.op("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    for stage, count in enumerate(BLOCKS, 1):
        for number in range(count):
            name = f"layer{stage}.{number}"
            stride = 2 if stage > 1 and number == 0 else 1
            y = graph.op("Relu", conv(x, f"{name}.conv1", f"{name}.bn1"))
            y = graph.op("Relu", conv(y, f"{name}.conv2", f"{name}.bn2", stride))
            y = conv(y, f"{name}.conv3", f"{name}.bn3")
            if number == 0:
                x = conv(x, f"{name}.downsample.0", f"{name}.downsample.1", stride)
            x = graph.op("Relu", graph.op("Add", x, y))
    return x, {}
