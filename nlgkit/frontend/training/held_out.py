"""What held-out examples tell: how margins map to probabilities, and how accurate a model is."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.svm import SVC, LinearSVC

from nlgkit.frontend.vision.grid import Floats, Mask, sigmoid

ALL = "all"
_COLUMNS = "word source positives negatives accuracy precision recall AUC threshold"


def platt(
    svm: SVC | LinearSVC, margins: Floats, truth: Mask, c: float
) -> tuple[float, float, Floats]:
    """The slope and bias that turn a fitted SVM into logits, and the held-out margins' chances."""
    fit = LogisticRegression(C=c).fit(margins[:, None], truth)
    slope, offset = fit.coef_[0, 0], fit.intercept_[0]
    return slope, slope * svm.intercept_[0] + offset, sigmoid(slope * margins + offset)


@dataclass(frozen=True)
class WordAccuracy:
    """Counts of held-out examples of one word, in one source or in `ALL`."""

    word: str
    source: str
    positives: int
    negatives: int
    found: int  # positives that the model names
    false: int  # negatives that it names
    threshold: float
    auc: float | None  # the area under the ROC curve, which no threshold affects


def measure(
    word: str, truth: Mask, chances: Floats, sources: NDArray[np.str_], threshold: float = 0.5
) -> list[WordAccuracy]:
    """The counts over all sources, and in each source that has the word."""
    said = chances >= threshold

    def count(source: str, chosen: Mask) -> WordAccuracy:
        cases = (truth, ~truth, truth & said, ~truth & said)
        positives, negatives, found, false = (int((chosen & case).sum()) for case in cases)
        auc = roc_auc_score(truth[chosen], chances[chosen]) if positives and negatives else None
        return WordAccuracy(word, source, positives, negatives, found, false, threshold, auc)

    having = np.unique(sources[truth])
    parts = [count(str(name), sources == name) for name in having] if len(having) > 1 else []
    return [count(ALL, np.ones_like(truth)), *parts]


def accuracy_table(scores: Iterable[WordAccuracy]) -> str:
    """A Markdown table, in percent."""

    def share(part: int, whole: int) -> str:
        return f"{100 * part / whole:.0f}" if whole else "-"

    rows = [tuple(_COLUMNS.split())]
    rows += [
        (
            s.word,
            s.source,
            str(s.positives),
            str(s.negatives),
            share(s.found + s.negatives - s.false, s.positives + s.negatives),
            share(s.found, s.found + s.false) if s.negatives else "-",
            share(s.found, s.positives),
            "-" if s.auc is None else f"{100 * s.auc:.0f}",
            f"{s.threshold:.2f}",
        )
        for s in scores
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in rows]
    lines.insert(1, "|" + "|".join("-" * (width + 2) for width in widths) + "|")
    return "\n".join(lines)
