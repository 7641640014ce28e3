import pytest

import nlgkit
from nlgkit import InputError, UsageError

REMOTE = """
import nlgkit

class Remote(nlgkit.Generator):
    name = "remote"
    def __init__(self, url: str): pass
    def generate(self, scene): return "a dog"

@nlgkit.hookimpl
def nlgkit_generators(): return [Remote]
"""


class Nouns(nlgkit.Generator):
    name = "nouns"

    def generate(self, scene):
        return " ".join(entity.noun for entity in scene.entities)


def test_specs_functions_and_instances_compete_and_nothing_is_printed(world, capsys):
    result = world.compare(generators=["bare=triples", world.generators[0], Nouns()])
    assert list(result.scores) == ["bare", "faithful", "nouns"]
    assert result.texts("nouns")["p0"] == world.scenes[0].entities[0].noun
    assert result.report is None
    assert capsys.readouterr() == ("", "")


def test_scores_are_those_of_score(world):
    result = world.compare()
    alone = nlgkit.score(result.texts("faithful"), world.references, metrics=["bleu-1", "cider"])
    for metric in ("bleu-1", "cider"):
        ours = result.scores["faithful"][metric]
        assert (ours.score, ours.signature) == (alone[metric].score, alone[metric].signature)
        assert ours.low < ours.score < ours.high


def test_every_default_generator_runs_when_none_is_named(world):
    result = world.compare(source=world.scenes[:2], generators=None)
    assert {"glue", "template", "simplenlg", "compose", "triples"} <= set(result.scores)
    assert "llm" not in result.scores
    assert not result.failures


def test_the_same_outputs_twice_get_p_1(world):
    good, bad = world.generators
    result = world.compare(generators={"a": good, "b": good, "c": bad})
    assert result.test("bleu-1", "a", "b").p_corrected == 1
    assert result.test("bleu-1", "c", "a").significant
    assert "a and b share the best CIDEr" in str(result)


@pytest.mark.parametrize(
    ("items", "samples", "ending"),
    [
        (30, 200, ", and is significantly ahead of dreamer."),
        (3, 200, ", but is not significantly ahead of dreamer."),
        (30, 0, "."),
    ],
)
def test_the_verdict_claims_only_what_was_tested(world, items, samples, ending):
    result = world.compare(source=world.scenes[:items], samples=samples)
    best = result.scores["faithful"]["cider"].score
    assert f"faithful has the best CIDEr, {best:.2f}{ending}" in str(result).splitlines()


def test_secrets_in_an_options_address_are_not_saved(world):
    (world.folder / "remote.py").write_text(REMOTE)
    result = world.compare(
        generators='remote:url="http://me:hunter2@localhost/v1?key=hunter2"',
        plugins=[world.folder / "remote.py"],
        output=world.folder / "run",
    )
    assert "url=http://localhost/v1<" in result.report.read_text()
    assert "hunter2" not in (world.folder / "run/run.jsonl").read_text()


def test_a_system_below_a_control_is_warned_of(world):
    result = world.compare()
    assert list(result.controls) == ["people", "typical-reference", "word-salad", "bare-names"]
    typical, salad, bare = result.warnings[-3:]
    assert typical.startswith("dreamer does not beat the control typical-reference on")
    assert salad.startswith("faithful and dreamer do not beat the control word-salad")
    assert bare.startswith("dreamer does not beat the control bare-names on")


def test_all_are_scored_on_the_items_that_all_have(world):
    part = {f"p{n}.jpg": "a dog" for n in range(10)} | {"stray": "a cat"}
    result = world.compare(systems={"part": part})
    alone = world.compare(source=world.scenes[:10])
    assert result.scores["faithful"] == alone.scores["faithful"]
    assert result.left_out == (
        "20 of 30 items left out for every system (no output of part): "
        "'p10', 'p11', 'p12' and 17 more.",
        "1 of 11 ids matched no item (output of part): 'stray'.",
    )


def test_an_item_without_references_is_left_out_and_said(world):
    del world.references["p3"]
    world.references["p4"] = [" "]
    result = world.compare()
    assert len(result.texts("faithful")) == 28
    assert ["'p3'" in result.left_out[0], "'p4'" in result.left_out[1]] == [True, True]


def test_no_item_in_common_is_refused_with_both_sides_ids(world):
    with pytest.raises(InputError, match=r"no item is left.*'p0'.*'other'"):
        world.compare(systems={"x": {"other": "a dog"}})


def test_outputs_alone_are_matched_by_order():
    result = nlgkit.compare(
        systems={"x": ["a cow is near the tree", ""]},
        references=[["a cow is near the tree"], ["a dog is on the sofa"]],
        metrics="bleu-4",
    )
    assert result.scores["x"]["bleu-4"].score == pytest.approx(36.79, abs=0.005)


def test_plain_lines_that_could_follow_either_order_are_pointed_out(world):
    systems = {"lines": ["a dog"] * 30}
    assert not world.compare(systems=systems).left_out
    backwards = dict(reversed(world.references.items()))
    [said] = world.compare(systems=systems, references=backwards).left_out
    assert "matched in the input's order" in said


def test_unequal_counts_without_ids_are_refused(world):
    with pytest.raises(InputError, match="2 items where 30"):
        world.compare(systems={"x": ["a", "b"]})


def test_without_references_the_other_metrics_still_score(world):
    result = world.compare(references=None, metrics=None)
    assert {m: s.score for m, s in result.scores["dreamer"].items()}["hallucination"] == 100
    assert set(result.scores["dreamer"]) == {"coverage", "hallucination"}
    assert list(result.controls) == ["bare-names"]


def test_bare_names_show_what_word_matching_cannot_see(tmp_path):
    facts = ["<<Acme>,acquired,<Globex>>", "<<Ann_Lee>,age,<25>>"]
    result = nlgkit.compare(facts, generators="template", output=tmp_path / "run")
    bare = result.controls["bare-names"]
    assert (bare["coverage"].score, bare["hallucination"].score) == (100, 0)
    assert not any("does not beat" in warning for warning in result.warnings)
    for shown in (str(result), result.report.read_text(encoding="utf-8")):
        assert "coverage and hallucination only match words" in shown
        assert "-m default -m fact-recall -m fact-precision" in shown


def test_a_system_may_still_be_named_bare_names(world):
    result = world.compare(generators={"bare-names": "template"})
    assert "bare-names" in result.scores.keys() - result.controls.keys()


def test_a_requested_metric_is_never_skipped_silently(world):
    result = world.compare(references=None, metrics=["bleu-4"])
    assert result.scores["faithful"]["bleu-4"].score is None
    assert any(w.startswith("No score for bleu-4") for w in result.warnings)


def test_a_failed_item_counts_as_empty(world):
    good = world.generators[0]
    result = world.compare(
        generators={
            "raises": lambda scene: good(scene) if scene.id != "p1" else 1 / 0,
            "no text": lambda scene: good(scene) if scene.id != "p1" else None,
            "empty": lambda scene: good(scene) if scene.id != "p1" else "",
        }
    )
    assert result.scores["raises"] == result.scores["no text"] == result.scores["empty"]
    assert [failure.id for failure in result.failures] == ["p1", "p1"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"generators": ["triples", "triples"]}, "two systems are named 'triples'"),
        ({"generators": ["triples"], "systems": {"Triples": []}}, "two systems are named"),
        ({"generators": ["people=triples"]}, "control row"),
        ({"systems": {" ": []}}, "not blank"),
        ({"generators": ["tripels"]}, "Did you mean 'triples'"),
        ({"generators": []}, "no system"),
        ({"metrics": ["blue-1"]}, "Did you mean 'bleu-1'"),
        ({"source": None}, "give photos or triples"),
        ({"systems": ["a.txt"]}, "must be a dict"),
        ({"samples": -1}, "samples"),
    ],
)
def test_a_wrong_call_is_refused_before_the_input_is_read(world, changes, message):
    with pytest.raises(UsageError, match=message):
        world.compare(**{"source": "absent.jsonl", **changes})


def test_the_result_shows_as_a_table(world):
    result = world.compare(generators={world.hostile[0]: world.generators[0]})
    assert "<table" in result._repr_html_()
    assert "&lt;script&gt;" in result._repr_html_()
    assert "<script>" not in result._repr_html_()
    assert "word-salad" in repr(result)
    assert result.table("csv").startswith("System,CIDEr,CIDEr low,CIDEr high,BLEU-1,")
    assert r"\toprule" in result.table("latex")


def test_a_score_that_only_one_system_lacks_names_that_system():
    class Brevity(nlgkit.Metric):
        name = "brevity"

        def score(self, text, item):
            return 1 / len(text)

    systems = {"talker": ["a dog"], "mute": [""]}
    result = nlgkit.compare(references=[["a dog"]], systems=systems, metrics=Brevity)
    assert any(w.startswith("No score for brevity of mute: ") for w in result.warnings)


def test_outputs_may_go_by_the_file_names_of_coco_references(tmp_path):
    (tmp_path / "coco.json").write_text(
        '{"images": [{"id": 1, "file_name": "beach.jpg"}],'
        ' "annotations": [{"image_id": 1, "caption": "sand"}]}'
    )
    systems = {"mine": {"beach": "sand"}}
    result = nlgkit.compare(references=tmp_path / "coco.json", systems=systems, metrics="bleu-1")
    assert result.scores["mine"]["bleu-1"].score == 100
