"""Train the scene node on the places that photos' captions, or their paths, name."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.svm import LinearSVC

from nlgkit.english.vocabulary import PLACES
from nlgkit.errors import InputError
from nlgkit.frontend.vision.heads.grid import sigmoid
from nlgkit.frontend.vision.heads.linear import LinearModel
from nlgkit.frontend.vision.heads.places import STRONG, gist
from nlgkit.frontend.vision.heads.training.data import read_pictures
from nlgkit.frontend.vision.heads.training.extract import Extractor
from nlgkit.frontend.vision.heads.training.report import Score, score
from nlgkit.frontend.vision.photo import load_photo

FOLDS = 5
SVM_C = 0.03


def train_places(
    data: Sequence[Path], extract: Extractor, nouns: Sequence[str] | None = None
) -> tuple[LinearModel, list[Score]]:
    nouns = nouns or PLACES
    pictures = read_pictures(data)
    truths = [np.array([picture.naming([noun]) > 0 for picture in pictures]) for noun in nouns]
    for noun, truth in zip(nouns, truths, strict=True):
        if min(truth.sum(), len(truth) - truth.sum()) < FOLDS:
            raise InputError(
                f"{truth.sum():.0f} of {len(truth)} photos are said to show {noun!r}; "
                f"at least {FOLDS} with it and {FOLDS} without are needed (--noun chooses places)"
            )
    gists = np.array(
        [gist(extract(load_photo(picture.path).pixels)) for picture in extract.each(pictures)]
    )
    sources = np.array([picture.source for picture in pictures])
    folds = StratifiedKFold(FOLDS, shuffle=True, random_state=0)
    weights, biases, scores = [], [], []
    for noun, truth in zip(nouns, truths, strict=True):
        svm = LinearSVC(C=SVM_C, dual=False, class_weight="balanced")
        margins = cross_val_predict(svm, gists, truth, cv=folds, method="decision_function")
        platt = LogisticRegression(C=100).fit(margins[:, None], truth)
        slope, offset = platt.coef_[0, 0], platt.intercept_[0]
        svm.fit(gists, truth)
        weights.append(slope * svm.coef_[0])
        biases.append(slope * svm.intercept_[0] + offset)
        scores += score(noun, truth, sigmoid(slope * margins + offset), sources, STRONG)
    model = LinearModel(tuple(nouns), np.array(weights, np.float32).T, np.array(biases, np.float32))
    return model, scores
