"""DETR (Carion et al. 2020) as an ONNX graph: a transformer over ResNet-50's last feature map."""

from __future__ import annotations

import json
from pathlib import Path

from nlgkit.frontend.vision.networks.graph import Graph, Weights, ints, layer
from nlgkit.frontend.vision.networks.resnet_graph import Backbone

WIDTH, HEADS, LAYERS, EPSILON = 256, 8, 6, 1e-5
RANGES = Path(__file__).with_name("ranges.json")  # written by calibrate.py


def build(graph: Graph, weights: Weights) -> None:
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


def _encode(graph: Graph, weights: Weights, features: str, positions: str) -> str:
    weight, bias = layer(weights, "model.input_projection")
    x = graph.op("Reshape", features, ints(1, weight.shape[1], -1))
    x = graph.linear(graph.op("Transpose", x, perm=[0, 2, 1]), (weight[:, :, 0, 0], bias))
    for number in range(LAYERS):
        name = f"model.encoder.layers.{number}"
        placed = graph.op("Add", x, positions)
        x = _attend(graph, weights, f"{name}.self_attn", x, (placed, placed, x))
        x = _feed_forward(graph, weights, name, x)
    return x


def _decode(graph: Graph, weights: Weights, memory: str, positions: str) -> str:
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


def _attend(graph: Graph, weights: Weights, name: str, x: str, inputs: tuple[str, str, str]) -> str:
    query, key, value = (
        graph.linear(source, layer(weights, f"{name}.{part}_proj"))
        for part, source in zip("qkv", inputs, strict=True)
    )
    y = graph.attention(query, key, value, HEADS, WIDTH)
    y = graph.linear(y, layer(weights, f"{name}.out_proj"))
    return graph.norm(graph.op("Add", x, y), layer(weights, f"{name}_layer_norm"), EPSILON)


def _feed_forward(graph: Graph, weights: Weights, name: str, x: str) -> str:
    y = graph.op("Relu", graph.linear(x, layer(weights, f"{name}.fc1")))
    y = graph.linear(y, layer(weights, f"{name}.fc2"))
    return graph.norm(graph.op("Add", x, y), layer(weights, f"{name}.final_layer_norm"), EPSILON)
