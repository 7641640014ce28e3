"""A small builder of ONNX graphs, with the transformer layers that both networks share."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Array = NDArray[Any]
Weights = Mapping[str, Array]
Layer = tuple[Array, Array]  # weight [outputs, inputs, ...] and bias [outputs]

# Without VNNI, x86 adds pairs of 8-bit products in 16 bits. Weights of 7 bits cannot overflow
# that sum, so int8 is right on every processor.
WEIGHT_LIMIT = 64


def layer(weights: Weights, name: str) -> Layer:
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

    def __init__(self, int8: bool, winograd: bool = False) -> None:
        self.int8, self.winograd = int8, winograd
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        empty = helper.make_graph([], "nlgkit", [], [])
        self._model = helper.make_model(empty, opset_imports=opsets, ir_version=9)
        self._graph = self._model.graph

    def input(self, name: str, shape: Sequence[int | str]) -> str:
        self._graph.input.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, shape))
        return name

    def op(self, kind: str, *inputs: str | Array, **attributes: Any) -> str:
        return self.ops(kind, 1, *inputs, **attributes)[0]

    def ops(self, kind: str, count: int, *inputs: str | Array, **attributes: Any) -> list[str]:
        """A node with `count` outputs. Arrays among its inputs become constants."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        outputs = [f"{kind}_{len(self._graph.node)}_{at}" for at in range(count)]
        self._graph.node.append(helper.make_node(kind, names, outputs, **attributes))
        return outputs

    def linear(self, x: str, layer: Layer, exact: bool = False) -> str:
        """A dense layer. In an int8 graph its input is quantised on the fly, unless `exact`."""
        weight, bias = layer
        if exact or not self.int8:
            return self.op("Add", self.op("MatMul", x, weight.T), bias)
        integers, scale = quantise(weight)
        x, x_scale, x_zero = self.ops("DynamicQuantizeLinear", 3, x)
        product = self.op("MatMulInteger", x, integers.T, x_zero)
        product = self.op("Cast", product, to=TensorProto.FLOAT)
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
            self._graph.node.append(helper.make_node("Identity", [tensor], [name]))
            self._graph.output.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))

    def serialise(self) -> bytes:
        return bytes(self._model.SerializeToString())

    def _constant(self, value: Array) -> str:
        name = f"constant_{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(value, name))
        return name
