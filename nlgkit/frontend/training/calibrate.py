"""Measure the range of each of ResNet-50's activations, which its int8 graph needs beforehand.

python -m nlgkit.frontend.training.calibrate FOLDER_OF_JPEGS
"""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from nlgkit.formats.files import write_text
from nlgkit.frontend.vision.detr import DETR, RANGES, Backbone, Ranges, to_inputs
from nlgkit.frontend.vision.photo import load_photo
from nlgkit.models.onnx_graph import Graph

PHOTOS = 25
# Of the photos' extremes. Clipping the rare highest value leaves finer steps for all the others.
QUANTILE = 0.75


def measure_ranges(photos: Sequence[Path]) -> Ranges:
    import onnxruntime

    graph = Graph(int8=False)
    backbone = Backbone(graph, DETR.weights(), ranges=None)
    backbone(graph.input("pixels", [1, 3, "height", "width"]))
    graph.outputs({f"tap {name}": tensor for name, tensor in backbone.taps.items()})
    session = onnxruntime.InferenceSession(graph.serialise())
    extremes = []
    for photo in photos:
        activations = session.run(None, {"pixels": to_inputs(load_photo(photo).pixels)["pixels"]})
        extremes.append([(max(0, -each.min()), each.max()) for each in activations])
    limits = np.quantile(np.array(extremes, float), QUANTILE, axis=0).round(3).tolist()
    return {name: (0 - low, high) for name, (low, high) in zip(backbone.taps, limits, strict=True)}


if __name__ == "__main__":
    found = sorted(Path(sys.argv[1]).glob("*.jpg"))
    ranges = measure_ranges(found[:: max(1, len(found) // PHOTOS)])
    write_text(RANGES, json.dumps(ranges).replace("], ", "],\n ") + "\n")
