"""Fit a `Bank` of RBF SVMs, and give each word a threshold from its held-out scores."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict
from sklearn.svm import SVC

from nlgkit.english.vocabulary import COLOURS
from nlgkit.frontend.vision.heads.attributes import DESCRIPTOR, Bank, kernel
from nlgkit.frontend.vision.heads.colour import BINS
from nlgkit.frontend.vision.heads.grid import Floats, Mask, sigmoid
from nlgkit.frontend.vision.heads.training.examples import Example
from nlgkit.frontend.vision.heads.training.report import Score, score

FOLDS = 5
# A word other than a colour is said where this share of its held-out claims was right.
PRECISION = 0.9
# Evidence is weak where that precision leaves less recall than this, or where fewer positives show
# a named object. Close-ups of a texture are told apart with ease, and say little of photos.
WEAK_RECALL = 0.25
WEAK_POSITIVES = 40
WEAK_THRESHOLD = 0.95


@dataclass(frozen=True)
class Recipe:
    """How many principal components of each half of the descriptor count, and how much."""

    colour: tuple[int, float]
    patches: tuple[int, float]
    c: float


def fit_bank(
    words: Sequence[str], examples: Sequence[Example], descriptors: Floats, recipe: Recipe
) -> tuple[Bank, list[Score]]:
    projection = _projection(descriptors, recipe)
    points = descriptors @ projection
    gram = kernel(points, points)
    duals = np.zeros((len(points), len(words)), np.float32)
    bias, thresholds, scores = [], [], []
    for at, word in enumerate(words):
        known = np.flatnonzero([example.label(word) is not None for example in examples])
        chosen = [examples[index] for index in known.tolist()]
        truth = np.array([example.label(word) for example in chosen])
        own_gram = gram[np.ix_(known, known)]
        svm = SVC(C=recipe.c, kernel="precomputed")
        margins = held_out_margins(svm, own_gram, truth, chosen)
        platt = LogisticRegression(C=10).fit(margins[:, None], truth)
        slope, offset = platt.coef_[0, 0], platt.intercept_[0]
        svm.fit(own_gram, truth)
        duals[known[svm.support_], at] = slope * svm.dual_coef_[0]
        bias.append(slope * svm.intercept_[0] + offset)

        chances = sigmoid(slope * margins + offset)
        on_objects = sum(word in example.positive for example in chosen if example.noun)
        thresholds.append(0.5 if word in COLOURS else choose_threshold(chances, truth, on_objects))
        sources = np.array([example.source for example in chosen])
        scores += score(word, truth, chances, sources, thresholds[-1])
    used = duals.any(axis=1)
    numbers = (np.array(values, np.float32) for values in (bias, thresholds))
    return Bank(np.array(words, str), projection, points[used], duals[used], *numbers), scores


def held_out_margins(svm: SVC, gram: Floats, truth: Mask, examples: Sequence[Example]) -> Floats:
    """Cross-validated, with all the examples of one picture in one fold."""
    pictures = [example.path.name for example in examples]
    folds = StratifiedGroupKFold(FOLDS, shuffle=True, random_state=0)
    return np.asarray(
        cross_val_predict(svm, gram, truth, groups=pictures, cv=folds, method="decision_function")
    )


def choose_threshold(chances: Floats, truth: Mask, on_objects: int) -> float:
    for threshold in np.arange(0.5, WEAK_THRESHOLD, 0.05):
        said = chances >= threshold
        if on_objects < WEAK_POSITIVES or said[truth].mean() < WEAK_RECALL:
            break
        if truth[said].mean() >= PRECISION:
            return round(float(threshold), 2)
    return WEAK_THRESHOLD


def _projection(descriptors: Floats, recipe: Recipe) -> Floats:
    """Each half's share of the mean squared distance between examples is its weight."""
    blocks = []
    for half, (most, weight) in ((np.s_[:BINS], recipe.colour), (np.s_[BINS:], recipe.patches)):
        pca = PCA(min(most, len(descriptors)), svd_solver="full").fit(descriptors[:, half])
        block = np.zeros((DESCRIPTOR, pca.n_components_), np.float32)
        block[half] = pca.components_.T * np.sqrt(
            weight / (2 * pca.explained_variance_.sum() + 1e-9)
        )
        blocks.append(block)
    return np.hstack(blocks)
