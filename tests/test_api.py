import dataclasses
import json

import numpy as np
import pytest
from PIL import Image

import nlgkit
from nlgkit import Entity, Relation, Scene, demo

SAMPLES = {sample.path.stem: sample.path for sample in demo.samples()}


def test_a_scene_cannot_be_changed():
    modifiers = ["brown"]
    scene = Scene("1", [Entity("e1", "dog", modifiers)], [Relation("e1", "near", "e1")])
    modifiers.append("wet")
    assert scene.entity("e1").modifiers == ("brown",)
    assert scene in {scene}
    with pytest.raises(dataclasses.FrozenInstanceError):
        scene.entities = ()


def test_generate_takes_notation_scenes_and_files(tmp_path, capsys):
    (tmp_path / "t.txt").write_text("<cow>\n")
    cow = Scene("1", [Entity("e1", "cow")])
    for source in ("<cow>", ["<cow>"], cow, iter([cow]), tmp_path / "t.txt"):
        assert nlgkit.generate(source, "triples") == [nlgkit.Output("1", "cow")]
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("source", [[], [3], 3, None, ["<cow>", 3], [Scene("1"), Scene("1")]])
def test_generate_refuses_what_is_no_source(source):
    with pytest.raises(nlgkit.NlgkitError):
        nlgkit.generate(source, "triples")


def test_describe_says_what_the_photo_shows(cli):
    text = nlgkit.describe(SAMPLES["chelsea"])
    assert "cat" in text
    assert cli("describe", SAMPLES["chelsea"]).out == text + "\n"


def test_describe_names_each_photo_and_generator(cli):
    result = cli("describe", SAMPLES["chelsea"], SAMPLES["coffee"], "-g", "glue", "-g", "t=triples")
    assert [line.split(": ")[:2] for line in result.out.splitlines()] == [
        [photo, label] for photo in ("chelsea", "coffee") for label in ("glue", "t")
    ]


def test_a_bad_photo_keeps_its_place_among_the_outputs(tmp_path):
    for name in "ac":
        (tmp_path / f"{name}.jpg").write_text("no photo")
    Image.new("RGB", (200, 200), "gray").save(tmp_path / "b.png")
    outputs = nlgkit.generate(tmp_path)
    assert [(o.id, bool(o.text), bool(o.failure)) for o in outputs] == [
        ("a", False, True),
        ("b", True, False),
        ("c", False, True),
    ]


def test_the_demo_scores_every_generator_and_says_who_wrote_the_references(cli, tmp_path):
    assert cli("demo", "-o", tmp_path).status == 0
    systems = json.loads((tmp_path / "scores.json").read_text())["systems"]
    for name in ("glue", "template", "simplenlg", "compose", "triples"):
        assert systems[name]["bleu-1"]["score"] > 0
    assert "model-written" in (tmp_path / "report.html").read_text()


def test_a_scene_from_a_notebook_is_saved_as_any_other(tmp_path):
    box, score, size = np.arange(4, dtype="f4"), np.float32(0.5), np.array([9, 9])
    entities = [Entity(1, "dog", box=box, score=score), Entity(np.int64(2), "cat")]
    scene = Scene(7, entities, [Relation(1, "near", 2)], size=size)
    result = nlgkit.compare(scene, references={7: ["a dog"]}, generators="triples", output=tmp_path)
    assert list(result.texts("triples")) == ["7"]
    assert json.loads((tmp_path / "scenes.jsonl").read_text())["size"] == [9, 9]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Entity("e", None), "no text"),
        (lambda: Entity("e", "dog", [3]), "list of words"),
        (lambda: Entity("e", "dog", box=(1, 2, 3)), "4 finite numbers"),
        (lambda: Entity("e", "dog", score=float("nan")), "finite number"),
        (lambda: Relation(Entity("e", "dog"), "on", "e"), "an id must be"),
        (lambda: Scene("s", ["dog"]), "list of Entity"),
        (lambda: Scene("s", [], [("a", "on", "b")]), "list of Relation"),
    ],
)
def test_a_wrong_scene_is_refused_where_it_is_made(make, cause):
    with pytest.raises(nlgkit.InputError, match=cause):
        make()
