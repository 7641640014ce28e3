import pytest

import nlgkit


def semantic(texts, references):
    return list(nlgkit.score(texts, references, metrics="semantic").by_item("semantic").values())


def test_a_paraphrase_beats_shared_words():
    paraphrase, lookalike = semantic(
        ["A puppy naps on the sofa.", "A train is standing on a track."],
        ["A dog is sleeping on a couch."] * 2,
    )
    assert paraphrase > lookalike + 30


def test_it_is_the_mean_over_references_whatever_else_is_in_the_set():
    [both] = semantic(["a dog"], [["a puppy", "a red bus"]])
    each = semantic(["a dog", "a dog", "one cat " * 50], ["a puppy", "a red bus", "a cat"])
    assert both == pytest.approx((each[0] + each[1]) / 2, abs=1e-3)


def test_it_runs_only_on_request():
    assert "semantic" not in nlgkit.score(["a dog"], ["a dog"])


@pytest.mark.parametrize(("damaged", "message"), [(False, "are not in"), (True, "cannot load")])
def test_a_missing_model_fails_alone(tmp_path, damaged, message):
    if damaged:
        (tmp_path / "all-MiniLM-L6-v2/onnx").mkdir(parents=True)
        for name in ("tokenizer.json", "onnx/model.onnx"):
            (tmp_path / "all-MiniLM-L6-v2" / name).write_text("no model")
    scores = nlgkit.score(["a dog"], ["a dog"], metrics=[f"semantic:networks={tmp_path}", "bleu-1"])
    assert scores["bleu-1"].score == 100
    assert message in scores["semantic"].reason
    assert [failure.id for failure in scores.failures] == ["semantic"]
