"""Preposition functions of two boxes: a small network on their geometry, blind to their nouns."""

from __future__ import annotations

import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nlgkit.english import PREPOSITIONS
from nlgkit.errors import ModelError, NlgkitError
from nlgkit.formats.files import write_atomic
from nlgkit.formats.records import check_format

Floats = NDArray[np.float64]

FORMAT = 1
SHIPPED = Path(__file__).with_name("prepositions.npz")
GROUPS = tuple(PREPOSITIONS)
# Annotators chose one word a pair, yet two things that touch are near whatever else they are.
LEAST_NEAR = 0.4
# One box inside another looks the same for "in" as for the commoner "on"; text must decide.
IN_AS_ON = 0.8

_IN, _ON, _NEAR, _AROUND = map(GROUPS.index, ("in", "on", "near", "around"))


@dataclass(frozen=True, eq=False)
class BoxModel:
    """A perceptron with rectified hidden layers, whose outputs are the groups that it learnt."""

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


def save_model(model: BoxModel, path: Path) -> None:
    arrays = {"format": np.array(FORMAT), "groups": np.array(model.groups)}
    for layer, (weights, biases) in enumerate(zip(model.weights, model.biases, strict=True)):
        arrays[f"weights{layer}"] = weights.astype(np.float32)
        arrays[f"biases{layer}"] = biases.astype(np.float32)
    with write_atomic(path) as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)


def load_model(path: Path) -> BoxModel:
    try:
        with np.load(path, allow_pickle=False) as arrays:
            check_format(arrays["format"].item(), FORMAT, path)
            layers = range(sum(name.startswith("weights") for name in arrays))
            model = BoxModel(
                tuple(arrays["groups"].tolist()),
                tuple(arrays[f"weights{layer}"].astype(np.float64) for layer in layers),
                tuple(arrays[f"biases{layer}"].astype(np.float64) for layer in layers),
            )
        box = np.array([[0.0, 0.0, 1.0, 1.0]])
        model.scores(box, box)  # arrays that do not fit each other fail here, not mid-run
    except NlgkitError:
        raise
    except OSError as error:
        raise ModelError(f"{path}: cannot be read: {error.strerror or error}") from error
    except (EOFError, LookupError, TypeError, ValueError, zipfile.BadZipFile) as error:
        raise ModelError(f"{path}: not a model from `nlgkit train prepositions`") from error
    return model
