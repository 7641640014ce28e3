from pathlib import Path

import numpy as np
import pytest
from sklearn.svm import SVC

from nlgkit.frontend.training.attributes import (
    WEAK_THRESHOLD,
    LabelledObject,
    Recipe,
    choose_threshold,
    fit_bank,
    from_captions,
    modifiers_of,
)
from nlgkit.frontend.training.held_out import accuracy_table, measure
from nlgkit.frontend.training.pictures import Picture, canonical
from nlgkit.frontend.vision.attributes import DESCRIPTOR


def example(*positive, name="a.jpg"):
    return LabelledObject(Path(name), "made up", None, None, frozenset(positive))


@pytest.mark.parametrize(
    ("noun", "caption", "words"),
    [
        ("dog", "A black and white puppy runs.", {"black", "white"}),
        ("couch", "A grey cat on the tan sofa.", {"brown"}),
        ("bus", "Red double-decker buses.", {"red"}),
        ("horse", "A woman in red rides a horse.", set()),
        ("cat", "A white caterpillar.", set()),
    ],
)
def test_modifiers_are_read_from_captions(noun, caption, words):
    assert set(modifiers_of(noun, caption)) == words


def test_a_caption_labels_a_box_only_where_one_stands_out():
    def boxes(*things):
        picture = Picture(Path("a.jpg"), "set", ("A brown cow.",), things)
        return [found.box for found in from_captions(picture)]

    large, small = (0, 0, 9, 9), (0, 0, 2, 2)
    assert boxes(("cow", small), ("cow", large)) == [large]
    assert boxes(("cow", large), ("cow", (1, 1, 9, 9))) == []


def test_named_colours_rule_out_the_others_but_not_other_words():
    assert [example("red").label(word) for word in ("red", "blue", "furry")] == [True, False, None]
    assert example("furry").label("blue") is None


def test_other_data_sets_labels_become_our_nouns():
    labels = ["sofa", "diningtable", "street", "quokka"]
    assert list(map(canonical, labels)) == ["couch", "dining table", "street", "quokka"]


def test_weak_evidence_gets_the_high_threshold():
    truth = np.arange(400) < 100
    clean = np.where(truth, 0.9, 0.1)
    assert choose_threshold(clean, truth, 100) == 0.5
    assert (
        choose_threshold(np.where(np.arange(400) % 4, clean, clean.clip(0.62)), truth, 100) == 0.65
    )
    assert choose_threshold(np.linspace(0, 1, 400), truth, 100) == WEAK_THRESHOLD
    assert choose_threshold(clean, truth, on_objects=20) == WEAK_THRESHOLD


def test_a_bank_is_scikit_learns_rbf_svm_through_a_sigmoid():
    random = np.random.default_rng(0)
    truth = np.arange(80) % 2 == 0
    descriptors = (random.normal(size=(100, DESCRIPTOR)) / 4).astype(np.float32)
    descriptors[:80, 0] += truth * 2
    examples = [example("red" if red else "blue", name=f"{n}.jpg") for n, red in enumerate(truth)]
    bank, _ = fit_bank(["red"], examples, descriptors[:80], Recipe((4, 1), (4, 0.2), c=2))
    points = descriptors @ bank.projection
    margins = SVC(C=2, gamma=1).fit(points[:80], truth).decision_function(points[80:])
    chances = bank(descriptors[80:])[:, 0].astype(float)
    assert np.corrcoef(np.log(chances / (1 - chances)), margins)[0, 1] > 0.9999


def test_accuracy_is_split_by_the_sources_that_have_the_word():
    truth, said = np.array([1, 1, 0, 1, 0], bool), np.array([0.9, 0.4, 0.6, 0.8, 0.1])
    lines = accuracy_table(measure("red", truth, said, np.array(list("aaabc")))).splitlines()
    assert [line.replace(" ", "") for line in lines[2:]] == [
        "|red|all|3|2|60|67|67|83|0.50|",
        "|red|a|2|1|33|50|50|50|0.50|",
        "|red|b|1|0|100|-|100|-|0.50|",
    ]
