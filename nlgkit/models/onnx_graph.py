"""A small builder of ONNX graphs, in float32 or int8, with the layers that transformers share."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Tensors = Mapping[str, Array]
Layer = tuple[Array, Array]  # weight [outputs, inputs, ...] and bias [outputs]

# Without VNNI, x86 adds pairs of 8-bit products in 16 bits. Tensors of 7 bits cannot overflow
# that sum, so int8 is right on every processor.
WEIGHT_LIMIT = 64
_FLOAT = 1  # ONNX's number for float32


def layer(weights: Tensors, name: str) -> Layer:
    return weights[f"{name}.weight"], weights[f"{name}.bias"]


def ints(*values: int) -> Array:
    return np.array(values, np.int64)


def quantise(weight: Array, floor: Array | float = 0.0) -> tuple[Array, Array]:
    """Integer weights, and a scale for each output channel, no smaller than `floor`."""
    rows = weight.reshape(len(weight), -1)
    scale = np.maximum(np.abs(rows).max(axis=1) / WEIGHT_LIMIT, floor + 1e-12).astype(np.float32)
    exact = rows / scale[:, None]
    if weight.ndim == 4:
        kernel = weight[0, 0].size
        exact = _round_evenly(exact.reshape(-1, kernel) if kernel > 1 else exact)
    return np.round(exact).astype(np.int8).reshape(weight.shape), scale


def _round_evenly(groups: Array) -> Array:
    """Round so that each row's errors cancel, by turning the closest calls the other way.

    A convolution's inputs are positive, and alike in neighbouring pixels, so errors would add up.
    """
    rounded = np.round(groups)
    errors = groups - rounded
    excess = np.round(errors.sum(axis=1, keepdims=True))
    rank = np.argsort(np.argsort(-errors * np.sign(excess), axis=1, kind="stable"), axis=1)
    rounded += np.sign(excess) * (rank < np.abs(excess))
    return np.clip(rounded, -WEIGHT_LIMIT, WEIGHT_LIMIT)


class Graph:
    """Each method adds nodes, and returns the name of the tensor that they produce."""

    def __init__(self, int8: bool) -> None:
        self.int8 = int8
        self._inputs: dict[str, Sequence[int | str]] = {}
        self._constants: dict[str, Array] = {}
        self._nodes: list[tuple[str, list[str], list[str], dict[str, Any]]] = []
        self._outputs: list[str] = []

    def input(self, name: str, shape: Sequence[int | str]) -> str:
        self._inputs[name] = shape
        return name

    def op(self, kind: str, *inputs: str | Array, **attributes: Any) -> str:
        return self.ops(kind, 1, *inputs, **attributes)[0]

    def ops(self, kind: str, count: int, *inputs: str | Array, **attributes: Any) -> list[str]:
        """A node with `count` outputs. Arrays among its inputs become constants."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        outputs = [f"{kind}_{len(self._nodes)}_{at}" for at in range(count)]
        self._nodes.append((kind, names, outputs, attributes))
        return outputs

    def linear(self, x: str, layer: Layer, exact: bool = False) -> str:
        """A dense layer. In an int8 graph its input is quantised on the fly, unless `exact`."""
        weight, bias = layer
        if exact or not self.int8:
            return self.op("Add", self.op("MatMul", x, weight.T), bias)
        integers, scale = quantise(weight)
        x, x_scale, x_zero = self.ops("DynamicQuantizeLinear", 3, x)
        product = self.op("MatMulInteger", x, integers.T, x_zero)
        product = self.op("Cast", product, to=_FLOAT)
        return self.op("Add", self.op("Mul", product, self.op("Mul", x_scale, scale)), bias)

    def norm(self, x: str, layer: Layer, epsilon: float) -> str:
        return self.op("LayerNormalization", x, *layer, epsilon=epsilon)

    def attention(self, query: str, key: str, value: str, heads: int, width: int) -> str:
        """Scaled dot-product attention over projected [1, tokens, width] tensors."""

        def split(x: str, order: list[int]) -> str:
            x = self.op("Reshape", x, ints(1, -1, heads, width // heads))
            return self.op("Transpose", x, perm=order)

        scores = self.op("MatMul", split(query, [0, 2, 1, 3]), split(key, [0, 2, 3, 1]))
        scores = self.op("Mul", scores, np.array((width // heads) ** -0.5, np.float32))
        mixed = self.op("MatMul", self.op("Softmax", scores), split(value, [0, 2, 1, 3]))
        mixed = self.op("Transpose", mixed, perm=[0, 2, 1, 3])
        return self.op("Reshape", mixed, ints(1, -1, width))

    def outputs(self, tensors: Mapping[str, str]) -> None:
        """Make these tensors the model's results, under these names."""
        for name, tensor in tensors.items():
            self._nodes.append(("Identity", [tensor], [name], {}))
            self._outputs.append(name)

    def serialise(self) -> bytes:
        from onnx import helper, numpy_helper  # slow to import, and only a first run builds

        graph = helper.make_graph(
            [helper.make_node(kind, ins, outs, **rest) for kind, ins, outs, rest in self._nodes],
            "nlgkit",
            [helper.make_tensor_value_info(name, _FLOAT, at) for name, at in self._inputs.items()],
            [helper.make_tensor_value_info(name, _FLOAT, None) for name in self._outputs],
            [numpy_helper.from_array(value, name) for name, value in self._constants.items()],
        )
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=9)
        return bytes(model.SerializeToString())

    def _constant(self, value: Array) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants[name] = value
        return name
