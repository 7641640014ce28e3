from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from nlgkit.errors import InputError
from nlgkit.formats.boxes import TrueObject
from nlgkit.frontend.model_files import save_arrays
from nlgkit.frontend.training.things import make_example, train_judge
from nlgkit.frontend.vision.detr import NOUNS, Detections
from nlgkit.frontend.vision.dino import Features
from nlgkit.frontend.vision.things import Judge, find_candidates, make_nodes

SIZE = (400, 300)
FEATURES = Features(np.random.default_rng(0).normal(size=(6, 8, 384)).astype("f4"), np.zeros(384))
BOX, SHIFTED = (0.1, 0.1, 0.6, 0.6), (0.25, 0.1, 0.75, 0.6)  # their overlap is 0.54


def detections(*guesses):
    scores, boxes = np.zeros((100, len(NOUNS)), "f4"), np.zeros((100, 4), "f4")
    for at, (noun, score, box) in enumerate(guesses):
        scores[at, NOUNS.index(noun)], boxes[at] = score, box
    return Detections(scores, boxes)


def nodes(*guesses, size=SIZE):
    """Each guess is believed as much as it scores."""
    found = find_candidates(detections(*guesses), FEATURES)
    return [list(node.labels) for node in make_nodes(found, found.scores.max(axis=1), size)]


@pytest.mark.parametrize(
    ("guesses", "expected"),
    [
        ([], []),
        ([("cow", 0.9, BOX), ("horse", 0.8, BOX)], [["cow", "horse"]]),
        ([("cow", 0.9, BOX), ("horse", 0.3, SHIFTED)], [["cow", "horse"]]),
        ([("person", 0.9, BOX), ("horse", 0.8, BOX)], [["person"], ["horse"]]),
        ([("sheep", 0.9, BOX), ("sheep", 0.8, SHIFTED)], [["sheep"], ["sheep"]]),
        ([("sheep", 0.9, BOX), ("sheep", 0.8, BOX)], [["sheep"]]),
        ([("sheep", 0.5, BOX)], []),
        ([("sheep", 0.9, BOX), ("sheep", 0.5, (0.7, 0.7, 1, 1))], [["sheep"], ["sheep"]]),
        ([("bird", 0.99, (0.5, 0.5, 0.51, 0.51))], []),
    ],
    ids=["none", "rivals", "weak", "rider", "overlap", "repeat", "doubt", "second", "speck"],
)
def test_nodes(guesses, expected):
    assert nodes(*guesses) == expected


def test_a_few_pixels_are_no_object():
    assert nodes(("cat", 0.9, (0, 0, 0.3, 0.3)), size=(20, 20)) == []


def test_our_judge_believes_a_repeat_or_a_small_box_less():
    def belief(*guesses):
        return Judge.load(None).beliefs(find_candidates(detections(*guesses), FEATURES))[-1]

    first = ("dog", 0.99, BOX)
    alone = belief(first, ("dog", 0.95, (0.5, 0.5, 1, 1)))
    assert belief(first, ("dog", 0.95, BOX)) < alone / 2
    assert belief(first, ("dog", 0.95, (0.9, 0.9, 0.93, 0.93))) < alone / 2


def test_training_learns_what_a_set_marks(tmp_path):
    """Here cats are always real, dogs never, and nobody looked for kites."""
    seen = detections(("cat", 0.9, BOX), ("dog", 0.9, SHIFTED), ("kite", 0.8, (0, 0, 1, 1)))
    truth = [TrueObject("cat", (40, 30, 240, 180))]
    # Photos that were all alike would leave the prototypes nothing but rounding errors.
    grids = np.random.default_rng(1).normal(size=(31, *FEATURES.grid.shape)).astype("f4")
    example, *others = (
        make_example(0, seen, replace(FEATURES, grid=grid), SIZE, truth, marked={"cat", "dog"})
        for grid in grids
    )
    np.testing.assert_equal(example.verdicts, [1, 0, np.nan])
    save_arrays(tmp_path / "own.npz", "things", train_judge(others).arrays())
    cat, dog, _ = Judge.load(tmp_path / "own.npz").beliefs(example.found)
    assert cat > 0.7 > 0.3 > dog
    with pytest.raises(InputError, match="10 photos or more"):
        train_judge([example])


def test_the_first_format_still_opens():
    judge = Judge.load(Path(__file__).parents[2] / "samples" / "things-1.npz")
    found = find_candidates(detections(("cat", 0.9, BOX)), FEATURES)
    assert judge.beliefs(found) == pytest.approx([0.9], abs=1e-3)
