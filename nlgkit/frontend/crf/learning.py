"""The two-stage grid search for the CRF's weights, the paper's section 4.2."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from numpy.typing import NDArray

from nlgkit.frontend.crf.decision import decide
from nlgkit.frontend.crf.potentials import potentials
from nlgkit.frontend.crf.priors import Floats, Priors
from nlgkit.frontend.crf.truth import Truth, match_boxes, score
from nlgkit.frontend.crf.weights import Weights
from nlgkit.frontend.evidence import Evidence
from nlgkit.progress import Progress

# The first of equal scores wins, so each grid starts at 1 and works outward.
# Without text, a word beats silence when its score passes exp(-1 / beta): 0.14 to 0.8 here.
BETAS = (1.0, 1.25, 0.8, 1.5, 0.65, 2.0, 0.5, 3.0, 4.5)
ALPHAS = (1.0, 0.75, 0.5, 1.5, 0.35, 0.2, 0.1, 0.0)
GAMMAS = (1.0, 1.5, 0.65, 2.0, 0.4, 3.0, 0.2, 5.0, 8.0)
FOLDS = 5

IMAGE_ALONE = Weights(alpha1=0.0)
WITH_TEXT = Weights()


@dataclass(frozen=True)
class Learnt:
    weights: Weights
    ablation: dict[str, Floats]  # each setting's mean score for objects, modifiers and relations


def learn(
    photos: Iterable[tuple[Evidence, Truth]], priors: Priors, progress: Progress | None = None
) -> Learnt:
    """The best weights, and what they earn. The held-out row learns without each fifth in turn."""
    scorer = _Scorer(photos, priors, progress)
    everything = np.arange(len(scorer.photos))
    weights = _search(scorer, everything)
    settings = {
        "image terms alone": IMAGE_ALONE,
        "with text terms": WITH_TEXT,
        "learnt weights": weights,
    }
    ablation = {name: scorer.scores(setting).mean(axis=0) for name, setting in settings.items()}
    if len(everything) >= FOLDS:
        folds = [everything % FOLDS == fold for fold in range(FOLDS)]
        held_out = [scorer.scores(_search(scorer, everything[~fold]))[fold] for fold in folds]
        ablation["learnt weights, held out"] = np.concatenate(held_out).mean(axis=0)
    return Learnt(weights, ablation)


def _search(scorer: _Scorer, photos: NDArray[np.int_]) -> Weights:
    def best(grid: Sequence[Weights]) -> Weights:
        return max(grid, key=lambda weights: round(scorer.scores(weights)[photos].sum(), 9))

    image = best([replace(IMAGE_ALONE, beta1=b1, beta2=b2) for b1, b2 in product(BETAS, BETAS)])
    return best([replace(image, alpha1=a1, gamma1=g1) for a1, g1 in product(ALPHAS, GAMMAS)])


class _Scorer:
    """Scores every photo under some weights, once."""

    def __init__(
        self, photos: Iterable[tuple[Evidence, Truth]], priors: Priors, progress: Progress | None
    ) -> None:
        self.photos = [
            (potentials(evidence, priors), truth, match_boxes(evidence.regions, truth))
            for evidence, truth in photos
        ]
        self._known: dict[Weights, Floats] = {}
        self._progress = progress

    def scores(self, weights: Weights) -> Floats:
        if weights not in self._known:
            self._known[weights] = np.array(
                [score(decide(terms, weights), truth, boxes) for terms, truth, boxes in self.photos]
            )
            if self._progress:
                self._progress("Trying weights", len(self._known), None)
        return self._known[weights]
