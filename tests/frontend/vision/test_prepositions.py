import json
from pathlib import Path

import numpy as np
import pytest

from nlgkit.english import PREPOSITIONS
from nlgkit.errors import NlgkitError
from nlgkit.frontend.evidence import Region
from nlgkit.frontend.training.prepositions import accuracy, read_pairs
from nlgkit.frontend.vision.prepositions import (
    GROUPS,
    BoxModel,
    Prepositions,
    Surface,
    stuff_to_stuff,
    thing_to_stuff,
)

SIZE = (200, 200)
TABLE = (40, 100, 160, 180)


def things(*boxes):
    return [Region({"thing": 1.0}, "thing", box) for box in boxes]


def band(top, bottom):
    mask = np.zeros((20, 20), bool)
    mask[top // 10 : bottom // 10] = True
    return mask


def best(scores):
    return max(scores, key=scores.get)


@pytest.mark.parametrize(
    ("box", "group"),
    [((85, 95, 115, 125), "on"), ((60, 40, 140, 90), "above"), ((162, 95, 200, 180), "near")],
)
def test_two_boxes(box, group):
    [pair] = Prepositions().relate(things(box, TABLE), SIZE)
    [swapped] = Prepositions().relate(things(TABLE, box), SIZE)
    assert best(pair.forward) == group
    assert pair.forward == pytest.approx(swapped.backward)
    assert len({word for group in pair.backward for word in PREPOSITIONS[group].words}) == 16


def test_scores_are_the_same_at_any_scale_and_in_a_mirror():
    a, b = np.array([[20.0, 30, 70, 120]]), np.array([TABLE], float)
    mirrored = [np.array([[-x1, y0, -x0, y1] for x0, y0, x1, y1 in box]) for box in (a, b)]
    model = BoxModel.load(None)
    assert model.scores(7 * a, 7 * b) == pytest.approx(model.scores(a, b))
    assert model.scores(*mirrored) == pytest.approx(model.scores(a, b))


def test_stuff_counts_where_its_mask_is_and_not_its_box():
    ring = ~band(60, 200)
    ring[:, :2] = ring[:, -2:] = True  # its box is the whole photo
    scores = thing_to_stuff((80, 100, 120, 150), Surface(ring, SIZE))
    assert scores["in"] == scores["on"] == 0
    assert thing_to_stuff((80, 100, 120, 150), Surface(band(140, 200), SIZE))["on"] == 1
    assert best(thing_to_stuff((80, 20, 120, 50), Surface(band(140, 200), SIZE))) == "above"


def test_far_trees_behind_a_close_figure_are_not_near():
    trees = Surface(band(20, 70), SIZE)
    assert thing_to_stuff((70, 30, 130, 195), trees)["near"] < 0.2
    assert thing_to_stuff((90, 50, 110, 75), trees)["near"] > 0.7


def test_two_masks_of_any_grids():
    scores = stuff_to_stuff(band(0, 100), band(100, 200)[::2, ::4])
    assert scores == {"near": 1.0, "above": 1.0, "under": 0.0}


def test_boxes_without_area_have_finite_scores():
    regions = [
        *things((5, 5, 5, 5), (5, 5, 5, 9)),
        Region({"sky": 1}, "stuff", TABLE, band(0, 200)),
    ]
    pairs = Prepositions().relate(regions, SIZE)
    assert pairs
    assert all(0 <= score <= 1 for pair in pairs for score in pair.forward.values())


def test_accuracy_on_vrd(shared):
    examples = read_pairs([shared / "data/vision/relations/vrd_test.jsonl"])
    right, total = map(sum, zip(*accuracy(BoxModel.load(None), examples).values(), strict=True))
    assert total == 4118
    assert right / total >= 0.72


def test_training_on_ones_own_pairs(cli, tmp_path):
    boxes = {"over": (60, 10, 140, 60), "below": (60, 190, 140, 240), "by": (170, 100, 220, 180)}
    rows = [
        {"subject_box": [x + shift for x in box], "predicate": word, "object_box": TABLE}
        for word, box in {**boxes, "behind": TABLE}.items()
        for shift in range(-9, 10)
    ]
    pairs, model = tmp_path / "pairs.json", tmp_path / "model.npz"
    pairs.write_text(json.dumps(rows))
    result = cli("train", "prepositions", pairs, "-o", model, "--test", pairs)
    assert result.out.split()[-3:] == ["all", "57", "100.0%"]
    [pair] = Prepositions(model).relate(things(boxes["over"], TABLE), SIZE)
    assert best(pair.forward) == "above"


def test_a_model_of_format_1_opens():
    model = BoxModel.load(Path(__file__).parents[2] / "samples/prepositions-1.npz")
    scores = model.scores(np.array([[60.0, 10, 140, 60]]), np.array([TABLE], float))
    assert GROUPS[scores.argmax()] == "above"


@pytest.mark.parametrize(
    ("arrays", "message"),
    [({"format": 2, "kind": "prepositions"}, "newer"), ({"x": 1}, "not a model")],
)
def test_a_wrong_model_is_refused(tmp_path, arrays, message):
    np.savez(tmp_path / "model.npz", **arrays)
    with pytest.raises(NlgkitError, match=message):
        Prepositions(tmp_path / "model.npz")
