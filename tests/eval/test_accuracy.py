import json

import pytest


def write(path, *records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def entities(*pairs):
    return [{"id": f"e{at}", "noun": n, "modifiers": m} for at, (n, m) in enumerate(pairs)]


@pytest.fixture
def files(tmp_path):
    said = entities(("cow", ["black", "white"]), ("cow", []), ("dog", []), ("grass", ["furry"]))
    true = [("cow", False), ("cow", True), ("person", False), ("car", True)]
    objects = [{"label": noun, "box": [0, 0, 1, 1], "difficult": hard} for noun, hard in true]
    texts = ["A black cow by a white fence on the grass, under trees.", "Cows in grassy woods."]
    return (
        write(tmp_path / "scenes.jsonl", {"id": "a", "entities": said}),
        write(tmp_path / "boxes.jsonl", {"id": "a", "objects": objects}),
        write(tmp_path / "refs.jsonl", {"id": "a", "references": texts}),
    )


def test_each_figure_on_one_photo(cli, files):
    scenes, boxes, refs = files
    assert json.loads(cli("accuracy", scenes, "--boxes", boxes, "--refs", refs, "--json").out) == {
        "photos": 1,
        "object_precision": 50.0,
        "object_recall": 50.0,
        "count_accuracy": 100.0,
        "colour_agreement": 50.0,
        "colour_coverage": 100.0,
        "stuff_recall": 50.0,
        "stuff_support": 100.0,
        "stuff_indoors": None,
        "stray_animals": 0.0,
        "unfit_modifiers": 33.3,
    }


def test_a_scene_without_boxes_is_named(cli, files):
    scenes, boxes, _ = files
    write(scenes, {"id": "a", "entities": []}, {"id": "b", "entities": []})
    result = cli("accuracy", scenes, "--boxes", boxes)
    assert result.status == 2
    assert "'b'" in result.err


@pytest.mark.parametrize(
    ("said", "texts", "figure", "percent"),
    [
        ([("grass", [])], ["A kitchen."], "stuff_indoors", 100),
        ([("grass", [])], ["A kitchen with grass."], "stuff_indoors", 0),
        ([("grass", []), ("water", [])], ["A cow on the grass."], "stuff_support", 50),
        ([("zebra", [])], ["A horse."], "stray_animals", 100),
        ([("zebra", [])], ["Two zebras."], "stray_animals", 0),
        ([("cow", [])], ["A brown cow."], "colour_coverage", 0),
        ([("cow", ["brown"])], ["Two brown spotted cows."], "colour_agreement", 100),
        ([("cow", ["brown"])], ["A brown dog with a cow."], "colour_agreement", None),
        ([("person", ["red"]), ("bird", ["feathered"])], ["A man."], "unfit_modifiers", 50),
        ([("cow", ["feathered", "wooden", "furry", "red"])], ["A cow."], "unfit_modifiers", 50),
    ],
)
def test_a_figure_by_the_references(cli, files, said, texts, figure, percent):
    scenes, _, refs = files
    write(scenes, {"id": "a", "entities": entities(*said)})
    write(refs, {"id": "a", "references": texts})
    assert json.loads(cli("accuracy", scenes, "--refs", refs, "--json").out)[figure] == percent
