"""The chance that a guess is a real object that people would mark, by logistic regression."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nlgkit.formats.text import PathLike
from nlgkit.frontend.vision.heads import store
from nlgkit.frontend.vision.heads.grid import Floats, sigmoid
from nlgkit.frontend.vision.networks.detr import NOUNS
from nlgkit.frontend.vision.things.candidates import CUES, Candidates, unit

SHIPPED = Path(__file__).with_name("things.npz")
_LAYOUT: store.Layout = {
    "mean": (store.FEATURES,),
    "whitening": (store.FEATURES, store.FEATURES),
    "typical": (len(NOUNS), store.FEATURES),
    "weights": (len(CUES) + 1,),
    "biases": (len(NOUNS),),
}


@dataclass(frozen=True, eq=False)
class Prototypes:
    """How each noun typically looks to DINOv2: a second opinion, from a network trained apart."""

    mean: Floats
    whitening: Floats
    typical: Floats

    def likeness(self, looks: Floats, nouns: NDArray[np.intp]) -> Floats:
        white = unit((looks - self.mean) @ self.whitening)
        return np.asarray((white * self.typical[nouns]).sum(axis=1))


@dataclass(frozen=True, eq=False)
class Judge:
    prototypes: Prototypes
    weights: Floats  # of the cues, then of the likeness
    biases: Floats  # for each noun

    def beliefs(self, found: Candidates) -> Floats:
        cues = np.column_stack([found.cues, self.prototypes.likeness(found.looks, found.nouns)])
        return sigmoid(cues @ self.weights + self.biases[found.nouns])


def load_judge(path: PathLike | None) -> Judge:
    arrays = store.load(path or SHIPPED, "things", _LAYOUT)
    prototypes = Prototypes(arrays["mean"], arrays["whitening"], arrays["typical"])
    return Judge(prototypes, arrays["weights"], arrays["biases"])


def save_judge(judge: Judge, path: PathLike) -> None:
    halves = {name: array.astype(np.float16) for name, array in asdict(judge.prototypes).items()}
    store.save(path, "things", halves | {"weights": judge.weights, "biases": judge.biases})
