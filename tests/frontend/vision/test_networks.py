from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_sample_image

from nlgkit.frontend.vision.detr import DETR, NOUNS, Detr, to_inputs
from nlgkit.frontend.vision.dino import Dino
from nlgkit.models.runtime import Runtime

CHINA = load_sample_image("china.jpg")
# Written by tests/benchmarks/check_graphs.py.
THEIRS = np.load(Path(__file__).with_name("transformers-china.npz"))


def test_detr_gives_what_transformers_gives():
    scores, boxes = Runtime("float32").open(DETR)(to_inputs(CHINA))
    assert scores[0, :, -1] == pytest.approx(THEIRS["nothing"], abs=5e-3)
    assert boxes[0] == pytest.approx(THEIRS["boxes"], abs=5e-3)


def test_dino_gives_what_transformers_gives():
    features = Dino(Runtime("float32"))(CHINA)
    tokens = np.vstack([features.whole, *features.grid])[::50]
    assert tokens == pytest.approx(THEIRS["tokens"], abs=2e-2)


def test_int8_features_stay_close():
    exact, fast = (Dino(Runtime(precision))(CHINA).grid for precision in ("float32", "int8"))
    cosines = (exact * fast).sum(2) / np.linalg.norm(exact, axis=2) / np.linalg.norm(fast, axis=2)
    assert cosines.mean() > 0.98


def test_int8_finds_the_same_cat():
    from skimage.data import chelsea

    exact, fast = (Detr(Runtime(precision))(chelsea()) for precision in ("float32", "int8"))
    cat = NOUNS.index("cat")
    assert min(exact.scores[:, cat].max(), fast.scores[:, cat].max()) > 0.98
    boxes = [found.boxes[found.scores[:, cat].argmax()] for found in (exact, fast)]
    assert boxes[0] == pytest.approx(boxes[1], abs=0.02)
