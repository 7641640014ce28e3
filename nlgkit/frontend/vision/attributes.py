"""The attribute classifiers: an RBF SVM a word, on an object's own pixels and patches."""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from nlgkit.english.vocabulary import COLOURS
from nlgkit.formats.text import PathLike
from nlgkit.frontend.model_files import Arrays, load_arrays
from nlgkit.frontend.vision.dino import FEATURES
from nlgkit.frontend.vision.grid import Floats, Span, centrality, cover, grown, sigmoid, unit
from nlgkit.frontend.vision.photo import Pixels

# Telling an object from its background within its box: by its noun, then by likeness.


MARGIN = 0.15  # how far outside a box, in box sides, we look for examples of its background
SHARPNESS = 10  # of the step from background to figure
STEP = 0.45  # where that step lies, as a share of the best patch's score


@dataclass(frozen=True, eq=False)
class Figures:
    """A linear score a noun, which is high on patches that show it."""

    nouns: tuple[str, ...]
    weights: Floats  # [nouns, features + 1]; the last is the bias

    def find(self, grid: Floats, span: Span, noun: str | None) -> Floats:
        """How much of each patch is the object's own: 0 outside its box."""
        inside = cover(span, grid.shape)
        near = cover(grown(span, MARGIN), grid.shape) > 0
        patches, share = grid[near], inside[near]
        guess = centrality(span, grid.shape)[near] * share
        if noun in self.nouns:
            weights = self.weights[self.nouns.index(noun)]
            shows = np.maximum(patches @ weights[:-1] + weights[-1], 1e-3) * np.sqrt(guess)
            guess = sigmoid(SHARPNESS * (shows / shows.max(initial=1e-9) - STEP)) * share
        figure = np.zeros_like(inside)
        figure[near] = _like_figure(patches, guess) * (share > 0)
        return figure


def _like_figure(patches: Floats, guess: Floats) -> Floats:
    """Place each patch on the line from the mean background patch to the mean figure patch."""
    figure, ground = (w @ patches / max(w.sum(), 1e-6) for w in (guess**2, (1 - guess) ** 2))
    axis = figure - ground
    position = (patches - ground) @ axis / max(axis @ axis, 1e-6)
    return sigmoid(SHARPNESS * ((position + guess) / 2 - 0.5))


# The colours of an object's own pixels, as a soft histogram in CIE Lab.


SIDE = 40  # a box is sampled at SIDE x SIDE points, unblended, so that thin parts keep their colour

_LIGHTNESS = np.array([5, 20, 35, 52, 70, 90], np.float32)
_LIGHTNESS_WIDTH = 11
# Chroma is compressed by a square root, since people name pale tints as readily as vivid ones.
_TINTS = np.array(
    [(0, 0)]
    + [
        (radius * np.cos(hue), radius * np.sin(hue))
        for radius, hues in ((3.2, 6), (5.4, 12), (7.6, 14))
        for hue in np.linspace(0, 2 * np.pi, hues, endpoint=False)
    ],
    np.float32,
)
_TINT_WIDTH = 1.3
BINS = len(_LIGHTNESS) * len(_TINTS)

_LEVELS = np.arange(256, dtype=np.float32) / 255
_LINEAR = np.where(_LEVELS > 0.04045, ((_LEVELS + 0.055) / 1.055) ** 2.4, _LEVELS / 12.92)
_XYZ = np.array([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]], np.float32)
_LAB = np.array([[0, 116, 0], [500, -500, 0], [0, 200, -200]], np.float32)


def to_lab(rgb: Pixels) -> Floats:
    """As `cv2.cvtColor`, which spends a tenth of a second on tables at its first call."""
    xyz = _LINEAR[rgb] @ _XYZ.T
    bent = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.asarray(bent @ _LAB.T - np.array([16, 0, 0], np.float32), np.float32)


def histogram(pixels: Pixels, figure: Floats, span: Span) -> Floats:
    """The root of the figure's share in each bin, so that Euclidean distance is Hellinger's."""
    lab = to_lab(_sample(pixels, span, cv2.INTER_NEAREST).reshape(-1, 3))
    chroma = np.hypot(lab[:, 1], lab[:, 2])[:, None]
    tint = _shares(lab[:, 1:] / np.sqrt(chroma + 2), _TINTS, _TINT_WIDTH)
    light = _shares(lab[:, :1], _LIGHTNESS[:, None], _LIGHTNESS_WIDTH)
    # Squared, since a patch at the outline holds background too.
    weight = _sample(figure, span, cv2.INTER_LINEAR).ravel() ** 2
    counts = ((light.T * weight) @ tint).ravel()
    return np.asarray(np.sqrt(counts / max(counts.sum(), 1e-9)), np.float32)


def _sample(plane: NDArray[Any], span: Span, interpolation: int) -> NDArray[Any]:
    height, width = plane.shape[:2]
    step_x, step_y = (span[2] - span[0]) * width / SIDE, (span[3] - span[1]) * height / SIDE
    to_plane = np.array(
        [
            [step_x, 0, span[0] * width + step_x / 2 - 0.5],
            [0, step_y, span[1] * height + step_y / 2 - 0.5],
        ]
    )
    flags = interpolation | cv2.WARP_INVERSE_MAP
    return np.asarray(
        cv2.warpAffine(plane, to_plane, (SIDE, SIDE), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    )


def _shares(points: Floats, centres: Floats, width: float) -> Floats:
    """Divide each point among the centres, by a Gaussian of its distance to each."""
    closeness = (centres @ points.T - 0.5 * (centres**2).sum(axis=1)[:, None]) / width**2
    weights = np.exp(np.maximum(closeness - closeness.max(axis=0), -20))
    return np.asarray((weights / weights.sum(axis=0)).T, np.float32)


# The classifiers.


DESCRIPTOR = BINS + FEATURES
_BANKS = ("colour", "surface")


def describe(pixels: Pixels, grid: Floats, figure: Floats, span: Span) -> Floats:
    """The figure's colour histogram, then its mean patch at unit length."""
    mean = unit(np.tensordot(figure * cover(span, grid.shape), grid, 2))
    return np.concatenate([histogram(pixels, figure, span), mean], dtype=np.float32)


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
            "figures": ("nouns", FEATURES + 1),
        }
        for bank in _BANKS:
            words, vectors, dimensions = (f"{bank} {axis}" for axis in "wvd")
            layout |= {f"{bank}_{name}": (words,) for name in ("words", "bias", "thresholds")}
            layout[f"{bank}_projection"] = (DESCRIPTOR, dimensions)
            layout[f"{bank}_support"] = (vectors, dimensions)
            layout[f"{bank}_duals"] = (vectors, words)
        arrays = load_arrays(path, "attributes", layout)
        banks = (Bank(*(arrays[f"{bank}_{f.name}"] for f in fields(Bank))) for bank in _BANKS)
        return cls(Figures(tuple(map(str, arrays["nouns"])), arrays["figures"]), tuple(banks))

    def arrays(self) -> Arrays:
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
