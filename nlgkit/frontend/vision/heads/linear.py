"""A linear SVM a noun on DINOv2 vectors, with its margins mapped to probabilities."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from nlgkit.formats.text import PathLike
from nlgkit.frontend.vision.heads import store
from nlgkit.frontend.vision.heads.grid import Floats, sigmoid

_LAYOUT: store.Layout = {"nouns": ("n",), "weights": (store.FEATURES, "n"), "bias": ("n",)}


@dataclass(frozen=True, eq=False)
class LinearModel:
    nouns: tuple[str, ...]
    weights: Floats  # Platt's slope and offset are folded into the weights and the bias
    bias: Floats

    @classmethod
    def load(cls, path: PathLike | None, kind: str) -> LinearModel:
        arrays = store.load(path, kind, _LAYOUT)
        return cls(tuple(map(str, arrays["nouns"])), arrays["weights"], arrays["bias"])

    def arrays(self) -> store.Arrays:
        return {"nouns": np.array(self.nouns), "weights": self.weights, "bias": self.bias}

    def __call__(self, vectors: Floats) -> Floats:
        """Each noun's probability, along the last axis."""
        return sigmoid(self.logits(vectors))

    def logits(self, vectors: Floats) -> Floats:
        return vectors @ self.weights + self.bias
