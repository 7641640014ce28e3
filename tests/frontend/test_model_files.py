from pathlib import Path

import numpy as np
import pytest

from nlgkit.errors import InputError
from nlgkit.frontend.model_files import SHIPPED
from nlgkit.frontend.vision.attributes import DESCRIPTOR, Attributes
from nlgkit.frontend.vision.heads import LinearModel
from nlgkit.frontend.vision.student import Student

SAMPLES = Path(__file__).parents[1] / "samples"


@pytest.mark.parametrize("kind", ["stuff", "objects", "places"])
def test_linear_models_of_format_1_open(kind):
    model = LinearModel.load(SAMPLES / f"{kind}-1.npz", kind)
    assert model.nouns == ("snow",)
    assert model(np.eye(384, dtype=np.float32)[:2])[:, 0] == pytest.approx([0.731, 0.269], abs=1e-3)


def test_attributes_of_format_1_open():
    model = Attributes.load(SAMPLES / "attributes-1.npz")
    [scores] = model.scores(np.zeros((1, DESCRIPTOR), np.float32))
    assert scores == pytest.approx({"red": 0.731, "furry": 0.5 * 0.731 / 0.9}, abs=1e-3)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "format 2 is newer"),
        ({"kind": "places"}, "is a model of places, where one of stuff is needed"),
        ({"bias": np.zeros(3)}, "is not a model written by `nlgkit train stuff`"),
        ({"weights": np.full((384, 1), "x")}, "is not a model written by"),
        ({"nouns": np.array([{"pickled"}], object)}, "is not a model written by"),
    ],
)
def test_a_wrong_archive_is_refused(tmp_path, change, message):
    with np.load(SAMPLES / "stuff-1.npz") as sample:
        np.savez(tmp_path / "model.npz", **{**sample, **change})
    with pytest.raises(InputError, match=message):
        LinearModel.load(tmp_path / "model.npz", "stuff")


@pytest.mark.parametrize("kept", [0, 3, 500])
def test_a_truncated_file_is_refused(tmp_path, kept):
    (tmp_path / "model.npz").write_bytes((SHIPPED / "stuff.npz").read_bytes()[:kept])
    with pytest.raises(InputError, match=r"model\.npz: is not a model"):
        LinearModel.load(tmp_path / "model.npz", "stuff")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"none\.npz: cannot be read"):
        Attributes.load(tmp_path / "none.npz")


def test_concepts_of_format_1_open():
    student = Student.load(SAMPLES / "concepts-1.npz")
    assert sorted(concept.word for concept in student.words.uses) == ["beach", "sailboat"]
    assert student.words.together["on", "beach", "boat"] > 0
    [score] = student.scores(("subtype", "boat", ""), np.zeros(4), np.zeros(4)).values()
    assert 0 < score < 1
