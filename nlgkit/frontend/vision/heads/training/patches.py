"""Fit a `LinearModel` to photos whose patches are labelled in part."""

from __future__ import annotations

import os
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from nlgkit.errors import InputError
from nlgkit.frontend.vision.heads.grid import Floats, sigmoid
from nlgkit.frontend.vision.heads.linear import LinearModel
from nlgkit.frontend.vision.heads.training.extract import Extractor
from nlgkit.frontend.vision.heads.training.report import Score, score
from nlgkit.frontend.vision.photo import Pixels

YES, NO, UNKNOWN = 1, 0, -1
Labels = NDArray[np.int8]

# Neighbouring patches say much the same, so a sample of each photo's does as well as all.
PATCHES_A_PHOTO = 40
# DINOv2 patches are nearly separable in any one data set; a wide margin is what transfers.
SVM_C = 3e-4
CORE = 0.6  # the centrality above which a patch of a box is taken to show its thing


@dataclass(frozen=True, eq=False)
class Sample:
    """Some patches of one photo."""

    path: Path
    source: str
    patches: Floats  # [patches, features]
    labels: Labels  # [patches, nouns]


def sample(path: Path, source: str, grid: Floats, labels: Labels, extra: int = 0) -> Sample:
    """A seeded choice among the labelled patches, and `extra` more among the positive ones."""
    labels = labels.reshape(-1, labels.shape[-1])
    shuffled = np.random.default_rng(zlib.crc32(os.fsencode(path.name))).permutation(len(labels))
    known = shuffled[(labels[shuffled] != UNKNOWN).any(axis=1)]
    positive = shuffled[(labels[shuffled] == YES).any(axis=1)]
    chosen = np.union1d(known[:PATCHES_A_PHOTO], positive[:extra])
    return Sample(path, source, grid.reshape(len(labels), -1)[chosen], labels[chosen])


def negative_samples(
    pictures: Iterable[Pixels], extract: Extractor, nouns: Sequence[str]
) -> Iterator[Sample]:
    for number, pixels in enumerate(pictures):
        grid = extract(pixels).grid
        labels = np.full((*grid.shape[:2], len(nouns)), NO, np.int8)
        yield sample(Path(f"artificial-{number}"), "artificial", grid, labels)


def mask_shares(path: Path, values: Sequence[int], shape: tuple[int, ...]) -> Floats:
    """The share of each patch in which a mask has one of the values."""
    try:
        with Image.open(path) as image:
            mask = np.asarray(image)
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise InputError(f"cannot be read as a mask ({error})", path) from error
    if mask.ndim != 2:
        raise InputError("a mask must have one channel, of label numbers", path)
    chosen = Image.fromarray(np.isin(mask, values).astype(np.float32))
    return np.asarray(chosen.resize((shape[1], shape[0]), Image.Resampling.BOX))


def fit(nouns: Sequence[str], samples: Sequence[Sample]) -> tuple[LinearModel, list[Score]]:
    """Hold out one photo in five, to map margins to probabilities and to measure accuracy."""
    counts = [len(sample.labels) for sample in samples]
    patches = np.concatenate([sample.patches for sample in samples])
    labels = np.concatenate([sample.labels for sample in samples])
    sources = np.repeat([sample.source for sample in samples], counts)
    weights, biases, scores = [], [], []
    for at, (noun, truth) in enumerate(zip(nouns, labels.T, strict=True)):
        held = np.repeat(_held_out(samples, at, noun), counts)
        train, test = (truth != UNKNOWN) & ~held, (truth != UNKNOWN) & held
        svm = LinearSVC(C=SVM_C, dual=False, tol=1e-3).fit(patches[train], truth[train])
        margins = svm.decision_function(patches[test])
        platt = LogisticRegression().fit(margins[:, None], truth[test])
        slope, offset = platt.coef_[0, 0], platt.intercept_[0]
        weights.append(slope * svm.coef_[0])
        biases.append(slope * svm.intercept_[0] + offset)
        scores += score(noun, truth[test] == YES, sigmoid(slope * margins + offset), sources[test])
    model = LinearModel(tuple(nouns), np.array(weights, np.float32).T, np.array(biases, np.float32))
    return model, scores


def _held_out(samples: Sequence[Sample], at: int, noun: str) -> list[bool]:
    """Every fifth photo among those with the noun, and likewise among those without."""
    having, lacking = ({s.path for s in samples if label in s.labels[:, at]} for label in (YES, NO))
    if len(having) < 2:
        raise InputError(f"the data needs at least two pictures with {noun!r} (--noun chooses)")
    held: set[Path] = set()
    for paths in (having, lacking - having):
        held.update(sorted(paths, key=lambda path: path.parts[::-1])[::5])
    return [sample.path in held for sample in samples]
