"""Preposition functions of two boxes: a small network on their geometry, blind to their nouns."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nlgkit.english import PREPOSITIONS
from nlgkit.errors import InputError, unknown
from nlgkit.formats.text import PathLike
from nlgkit.frontend.vision.heads import store

Floats = NDArray[np.float64]

SHIPPED = Path(__file__).with_name("prepositions.npz")
GROUPS = tuple(PREPOSITIONS)
# Annotators chose one word a pair, yet two things that touch are near whatever else they are.
LEAST_NEAR = 0.4
# One box inside another looks the same for "in" as for the commoner "on"; text must decide.
IN_AS_ON = 0.8

_IN, _ON, _NEAR, _AROUND = map(GROUPS.index, ("in", "on", "near", "around"))
_LAYERS = range(3)
_WIDTHS = (23, "hidden", "more hidden", "words")  # from the columns of `features` to the groups
_LAYOUT: store.Layout = {
    "words": ("words",),
    **{f"weights{layer}": _WIDTHS[layer : layer + 2] for layer in _LAYERS},
    **{f"biases{layer}": (_WIDTHS[layer + 1],) for layer in _LAYERS},
}


@dataclass(frozen=True, eq=False)
class BoxModel:
    """A perceptron with two rectified hidden layers, and an output for each group it learnt."""

    groups: tuple[str, ...]
    weights: tuple[Floats, ...]
    biases: tuple[Floats, ...]

    def scores(self, subjects: Floats, objects: Floats) -> Floats:
        """For each row of boxes, a score for `subject PREPOSITION object` in each of `GROUPS`."""
        scores = self._one_way(subjects, objects)
        scores[:, _AROUND] = self._one_way(objects, subjects)[:, _IN]
        return scores

    def _one_way(self, subjects: Floats, objects: Floats) -> Floats:
        scores = self._probabilities(subjects, objects)
        inside = np.maximum(_overlaps(subjects, objects), 0).prod(axis=1) / sizes(subjects).prod(
            axis=1
        )
        scores[:, _NEAR] = np.maximum(scores[:, _NEAR], LEAST_NEAR)
        scores[:, _IN] *= np.sqrt(inside)  # not the "in" of a man in a hat
        scores[:, _IN] = np.maximum(scores[:, _IN], IN_AS_ON * inside * scores[:, _ON])
        return scores

    def _probabilities(self, subjects: Floats, objects: Floats) -> Floats:
        values = features(subjects, objects)
        for weights, biases in zip(self.weights[:-1], self.biases[:-1], strict=True):
            values = np.maximum(values @ weights + biases, 0)
        values = values @ self.weights[-1] + self.biases[-1]
        odds = np.exp(values - values.max(axis=1, keepdims=True))
        probabilities = np.zeros((len(odds), len(GROUPS)))
        probabilities[:, [GROUPS.index(group) for group in self.groups]] = odds
        probabilities /= odds.sum(axis=1, keepdims=True)
        return probabilities


def features(a: Floats, b: Floats) -> Floats:
    """How box a lies to box b. The same at any scale, and in a mirror."""
    size_a, size_b = sizes(a), sizes(b)
    overlap = _overlaps(a, b)
    shared = np.maximum(overlap, 0).prod(axis=1)
    area_a, area_b = size_a.prod(axis=1), size_b.prod(axis=1)
    centres = (a[:, :2] + a[:, 2:] - b[:, :2] - b[:, 2:]) / 2
    across = np.column_stack([np.abs(centres[:, 0]), overlap[:, 0]])
    down = np.column_stack(
        [centres[:, 1], overlap[:, 1], *(a[:, i] - b[:, j] for i in (1, 3) for j in (1, 3))]
    )
    offsets = [
        np.arcsinh(2 * lengths / size[:, [axis]])
        for axis, lengths in enumerate((across, down))
        for size in (size_a, size_b)
    ]
    shares = [shared / area_a, shared / area_b, shared / (area_a + area_b - shared)]
    shapes = [np.log(size[:, 0] / size[:, 1]) for size in (size_a, size_b)]
    return np.column_stack([*offsets, *shares, *shapes, np.log(size_a / size_b)])


def _overlaps(a: Floats, b: Floats) -> Floats:
    """The width and height that two boxes share. A gap between them is negative."""
    shared: Floats = np.minimum(a[:, 2:], b[:, 2:]) - np.maximum(a[:, :2], b[:, :2])
    return shared


def sizes(boxes: Floats) -> Floats:
    """Widths and heights, of one pixel at least."""
    return np.maximum(boxes[..., 2:] - boxes[..., :2], 1.0)


def save_model(model: BoxModel, path: PathLike) -> None:
    arrays = {"words": np.array(model.groups)}
    for layer in _LAYERS:
        arrays[f"weights{layer}"] = model.weights[layer].astype(np.float32)
        arrays[f"biases{layer}"] = model.biases[layer].astype(np.float32)
    store.save(path, "prepositions", arrays)


def load_model(path: PathLike) -> BoxModel:
    arrays = store.load(path, "prepositions", _LAYOUT)
    groups = tuple(arrays["words"].tolist())
    if strange := sorted(set(groups) - set(GROUPS)):
        raise InputError(unknown("preposition group", strange[0], GROUPS), path)
    weights, biases = (
        tuple(arrays[f"{part}{n}"] for n in _LAYERS) for part in ("weights", "biases")
    )
    return BoxModel(groups, weights, biases)
