import json
import shutil
from pathlib import Path

import pytest

from nlgkit.errors import InputError
from nlgkit.formats.boxes import TrueObject
from nlgkit.frontend.crf.decision import decide
from nlgkit.frontend.crf.energy import Weights, load_weights, potentials
from nlgkit.frontend.evidence import Evidence, Pair, Region
from nlgkit.frontend.training.crf import (
    SHIPPED_LABELS,
    PhotoLabels,
    learn,
    match_boxes,
    read_labels,
    score,
)

SAMPLES = Path(__file__).parents[2] / "samples"
LEFT, RIGHT, FAR = (0, 0, 10, 10), (10, 0, 20, 10), (50, 50, 60, 60)
BOXED = frozenset({"person", "horse", "dog", "cow"})


def thing(noun, box, **modifiers):
    return Region({noun: 0.99}, "thing", box, None, modifiers)


@pytest.fixture
def boxes(tmp_path):
    objects = [{"label": "person", "box": LEFT}, {"label": "horse", "box": RIGHT}]
    path = tmp_path / "boxes.jsonl"
    path.write_text(json.dumps({"id": "rider", "objects": objects}))
    return path


def test_the_score_is_true_minus_false_over_the_graphs_size(priors, boxes):
    truth = read_labels(SAMPLES / "crf-labels-1.jsonl", boxes)["rider"]
    regions = (
        thing("person", LEFT),
        thing("horse", RIGHT, brown=0.9),
        thing("horse", FAR),  # false
        thing("cup", FAR, red=0.9),  # the set has no boxes of cups: neither true nor false
        Region({"grass": 0.9}, "stuff", FAR, None, {"green": 0.9}),
    )
    evidence = Evidence((60, 60), regions, (Pair(0, 1, {"on": 0.9}, {}),))
    decision = decide(potentials(evidence, priors), Weights(alpha1=0))
    found = score(decision, truth, match_boxes(regions, truth))
    assert found == pytest.approx(((3 - 1) / 5, 2 / 5, 2 / (5 - 1) * 1 / 5))


def test_the_first_stage_sets_thresholds_and_the_second_the_trust_in_text(priors):
    def photo(true, **scores):
        truth = PhotoLabels((TrueObject("cow", LEFT),), {0: frozenset({true})}, frozenset(), BOXED)
        return Evidence((60, 60), (thing("cow", LEFT, **scores),), ()), truth

    learnt = learn([photo("white", brown=0.45), photo("white", white=0.9)], priors)
    assert learnt.weights.beta1 > 1
    assert learnt.ablation["learnt weights"][1] == 0.5
    learnt = learn([photo("brown", green=0.5, brown=0.24), photo("white", white=0.4)], priors)
    assert learnt.weights.alpha1 > 0
    assert learnt.ablation["image terms alone"][1] == 0
    assert learnt.ablation["learnt weights"][1] == 1


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"relations": [[0, "on", 2]]}, "line 1: 2 is neither one of the 2 boxes"),
        ({"relations": [[0, "on", "grass"]]}, "'grass' is neither"),
        ({"relations": [[0, "onn", 1]]}, "Did you mean 'on'"),
        ({"relations": [[0, "on"]]}, "expected"),
        ({"id": "other"}, "has no photo 'other'"),
        ({"format": 2}, "newer"),
    ],
)
def test_bad_labels_are_refused(tmp_path, boxes, record, message):
    path = tmp_path / "labels.jsonl"
    path.write_text(json.dumps({"id": "rider"} | record))
    with pytest.raises(InputError, match=message):
        read_labels(path, boxes)


def test_the_shipped_labels_cover_the_training_photos(shared):
    assert len(read_labels(SHIPPED_LABELS, shared / "data/pascal/train/boxes.jsonl")) == 100
    sources = {json.loads(line)["source"] for line in SHIPPED_LABELS.read_text().splitlines()}
    assert sources == {"model-labelled"}


def test_train_crf_on_a_folder_of_ones_own(cli, shared, tmp_path):
    source, id = shared / "data/pascal/train", "2008_002666"
    (tmp_path / "images").mkdir()
    shutil.copy(source / f"images/{id}.jpg", tmp_path / "images")
    shutil.copy(source / "boxes.jsonl", tmp_path)
    labels = {"id": id, "modifiers": {"1": ["brown"]}, "relations": [[0, "on", 1]]}
    (tmp_path / "labels.jsonl").write_text(json.dumps(labels))
    result = cli("train", "crf", tmp_path, "-o", tmp_path / "weights.json")
    assert result.status == 0
    _, modifiers, relations, _ = map(float, result.out.splitlines()[-1].split()[2:])
    assert modifiers > 0
    assert relations > 0
    assert load_weights(tmp_path / "weights.json").beta0 == 1
