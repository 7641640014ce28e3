"""The attribute classifiers: an RBF SVM a word, on an object's own pixels and patches."""

from __future__ import annotations

from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from nlgkit.english.vocabulary import COLOURS
from nlgkit.formats.text import PathLike
from nlgkit.frontend.vision.heads import colour, store
from nlgkit.frontend.vision.heads.figure import Figures
from nlgkit.frontend.vision.heads.grid import Floats, Span, cover, sigmoid, unit
from nlgkit.frontend.vision.photo import Pixels

DESCRIPTOR = colour.BINS + store.FEATURES
_BANKS = ("colour", "surface")


def describe(pixels: Pixels, grid: Floats, figure: Floats, span: Span) -> Floats:
    """The figure's colour histogram, then its mean patch at unit length."""
    mean = unit(np.tensordot(figure * cover(span, grid.shape), grid, 2))
    return np.concatenate([colour.histogram(pixels, figure, span), mean], dtype=np.float32)


@dataclass(frozen=True, eq=False)
class Bank:
    """SVMs that share one kernel, exp(-distance²) after `projection`, and so its cost."""

    words: NDArray[np.str_]
    projection: Floats  # [descriptor, dimensions]
    support: Floats  # [vectors, dimensions]
    duals: Floats  # [vectors, words]; Platt's mapping is folded into these and the bias
    bias: Floats
    thresholds: Floats

    def __call__(self, descriptors: Floats) -> Floats:
        """Each word's probability for each descriptor."""
        return sigmoid(kernel(descriptors @ self.projection, self.support) @ self.duals + self.bias)


def kernel(a: Floats, b: Floats) -> Floats:
    lengths_a, lengths_b = (np.einsum("ij,ij->i", points, points) for points in (a, b))
    return np.asarray(np.exp(2 * (b @ a.T).T - lengths_a[:, None] - lengths_b), np.float32)


@dataclass(frozen=True, eq=False)
class Attributes:
    figures: Figures
    banks: tuple[Bank, ...]  # as _BANKS names them

    @classmethod
    def load(cls, path: PathLike | None) -> Attributes:
        layout: dict[str, tuple[int | str, ...]] = {
            "nouns": ("nouns",),
            "figures": ("nouns", store.FEATURES + 1),
        }
        for bank in _BANKS:
            words, vectors, dimensions = (f"{bank} {axis}" for axis in "wvd")
            layout |= {f"{bank}_{name}": (words,) for name in ("words", "bias", "thresholds")}
            layout[f"{bank}_projection"] = (DESCRIPTOR, dimensions)
            layout[f"{bank}_support"] = (vectors, dimensions)
            layout[f"{bank}_duals"] = (vectors, words)
        arrays = store.load(path, "attributes", layout)
        banks = (Bank(*(arrays[f"{bank}_{f.name}"] for f in fields(Bank))) for bank in _BANKS)
        return cls(Figures(tuple(map(str, arrays["nouns"])), arrays["figures"]), tuple(banks))

    def arrays(self) -> store.Arrays:
        arrays = {"nouns": np.array(self.figures.nouns, str), "figures": self.figures.weights}
        for name, bank in zip(_BANKS, self.banks, strict=True):
            arrays |= {f"{name}_{f.name}": getattr(bank, f.name) for f in fields(Bank)}
            arrays[f"{name}_support"] = bank.support.astype(np.float16)  # most of the file
        return arrays

    def scores(self, descriptors: Floats) -> list[dict[str, float]]:
        """A colour's score is its probability. Any other word's is 0.5 at its own threshold."""
        found: list[dict[str, float]] = [{} for _ in descriptors]
        for bank in self.banks:
            for word, threshold, column in zip(
                bank.words.tolist(), bank.thresholds, bank(descriptors).T, strict=True
            ):
                if word not in COLOURS:
                    column = np.interp(column, [0, threshold, 1], [0, 0.5, 1])
                for scores, score in zip(found, column.tolist(), strict=True):
                    scores[word] = score
        return found
