from pathlib import Path

import pytest

from nlgkit.errors import InputError
from nlgkit.frontend.crf.energy import Weights, load_weights, save_weights
from nlgkit.frontend.crf.labeller import Labeller
from nlgkit.frontend.crf.priors import load_priors, load_tables, save_tables

SAMPLES = Path(__file__).parents[2] / "samples"


def test_priors_of_format_1_open_and_are_written_back_equal(tmp_path):
    tables = load_tables(SAMPLES / "priors-1.json")
    save_tables(tables, tmp_path / "priors.json")
    assert load_tables(tmp_path / "priors.json") == tables
    priors = load_priors(SAMPLES / "priors-1.json")
    assert priors.modifier("horse", "brown") > priors.modifier("horse", "white")
    assert priors.word("airplane", "above", "water") == "over"


def test_weights_of_format_1_open_and_are_written_back_equal(tmp_path):
    weights = load_weights(SAMPLES / "crf-1.json")
    assert weights == Weights(alpha1=0.5, beta1=1.25)
    save_weights(weights, tmp_path / "weights.json")
    assert load_weights(tmp_path / "weights.json") == weights


@pytest.mark.parametrize(
    ("option", "text", "message"),
    [
        ("priors", '{"format": 2}', "newer"),
        ("priors", '{"format": 1}', "not a file from `nlgkit train priors`"),
        ("priors", "[1]", "not a file from"),
        ("weights", '{"format": 3}', "newer"),
        ("weights", '{"beta_verb": 1}', "both beta_verb and gamma_verb"),
        ("weights", '{"alpha": 1}', "unknown weight 'alpha'"),
        ("weights", '{"beta1": -1}', "0 or more"),
        ("weights", '{"beta1": "high"}', "must be a number"),
    ],
)
def test_a_wrong_file_is_refused(tmp_path, option, text, message):
    path = tmp_path / "model.json"
    path.write_text(text)
    with pytest.raises(InputError, match=message):
        Labeller(**{option: path})


def test_weights_of_format_2_open():
    assert load_weights(SAMPLES / "crf-2.json") == Weights(alpha1=0.5).having("action", 2.0, 0.25)
