import json
import random
import subprocess
import sys

import pytest

from nlgkit.english import MODIFIERS, NOUNS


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


def test_it_agrees_with_an_outside_measure_on_random_scenes(cli, shared, tmp_path):
    folder, rng = shared / "data/coco", random.Random(0)
    ids = [json.loads(line)["id"] for line in (folder / "boxes.jsonl").read_text().splitlines()]
    scenes = write(
        tmp_path / "scenes.jsonl",
        *(
            {
                "id": id,
                "entities": entities(
                    *((n, rng.sample(list(MODIFIERS), 2)) for n in rng.choices(list(NOUNS), k=40))
                ),
            }
            for id in ids
        ),
    )
    truth = ("--boxes", folder / "boxes.jsonl", "--refs", folder / "references.jsonl")
    theirs = subprocess.check_output(
        [sys.executable, shared / "tools/yardstick", "scenes", folder, scenes]
    )
    assert json.loads(cli("accuracy", scenes, *truth, "--json").out) == json.loads(theirs)
