"""`nlgkit parse`, `cache` and `train things`, and the scenes of unusual photos."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from skimage import data
from sklearn.datasets import load_sample_image

import nlgkit


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def test_corrupt_photos_are_named_and_the_others_finish(photos, cli):
    folder = photos(1)
    (folder / "00.jpg").rename(folder / os.fsdecode(b"caf\xe9 1.JPG"))
    for at in range(8):
        (folder / f"cut{at}.jpg").write_bytes(next(folder.glob("caf*")).read_bytes()[:5000])
    result = cli("parse", folder, "--precision", "int8")
    assert result.status == 1
    assert all(f"cut{at}.jpg: is a truncated photo" in result.err for at in range(8))
    [scene] = records(result.out)
    assert (scene["id"], scene["precision"], scene["size"]) == ("café 1", "int8", [451, 300])
    assert Path(scene["image"]).exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["gone.jpg"], "gone.jpg: no such file"),
        (["notes.txt"], "notes.txt: is not a photo"),
        (["photos", "-o", "photos/00.jpg"], "photo's name"),
        (["notes.txt", "-o", "notes.txt"], "also an input"),
        (["photos", "--draw", "photos"], "also an input"),
        (["photos/00.jpg", "--draw", "photos"], "not one of our drawings"),
        (["photos", "--device", "abacus"], "'abacus' is not available"),
        (["photos", "--networks", "photos"], "expected photos/detr-resnet-50/model.safetensors"),
        (["photos", "--stuff", "notes.txt"], "notes.txt: is not a model"),
    ],
)
def test_refusals(photos, cli, arguments, message):
    photo = photos(1) / "00.jpg"
    before = photo.read_bytes()
    Path("notes.txt").write_text("no photo")
    result = cli("parse", *arguments)
    assert result.status == 2
    assert message in result.err
    assert photo.read_bytes() == before


def test_draw_and_explain_twice_inside_the_input(photos, cli):
    folder = photos(1)
    for _ in range(2):
        result = cli("parse", folder, "--draw", folder / "drawn", "--explain")
        assert [scene["id"] for scene in records(result.out)] == ["00"]
    assert "runner-up" in result.err
    assert "cat" in result.err
    with Image.open(folder / "drawn" / "00.jpg") as drawing:
        assert drawing.height > drawing.width * 300 / 451, "the triples stand beneath the photo"


def test_the_cache_is_shown_and_cleared(photos, cli, cache):
    cli("parse", photos(1))
    (cache / "photos" / "holiday.jpg").touch()
    assert ["photos", "1"] in [line.split()[:2] for line in cli("cache").out.splitlines()]
    assert ["photos", "0"] in [line.split()[:2] for line in cli("cache", "clear").out.splitlines()]
    assert [path.name for path in (cache / "photos").iterdir()] == ["holiday.jpg"]
    assert list(cache.glob("networks/*.onnx"))


def test_a_model_trained_on_the_users_boxes_is_used(photos, cli):
    """These boxes say that cats are right, and cups are not where DETR sees them."""
    folder = photos(10)
    cat, cup = {"label": "cat", "box": [0, 0, 451, 300]}, {"label": "cup", "box": [0, 0, 9, 9]}
    rows = [{"id": f"{at:02}", "objects": [cup if at % 3 else cat]} for at in range(10)]
    (folder / "boxes.jsonl").write_text(json.dumps(rows))
    assert cli("train", "things", folder, "-o", "own.npz").status == 0
    assert '"cup"' in cli("parse", folder / "02.jpg").out
    assert '"cup"' not in cli("parse", folder / "02.jpg", "--things", "own.npz").out


def test_unusual_photos(tmp_path):
    cat, china = Image.fromarray(data.chelsea()), load_sample_image("china.jpg")
    exif = Image.Exif()
    exif[0x0112] = 6
    cat.save(tmp_path / "upright.png")
    cat.transpose(Image.Transpose.ROTATE_90).save(tmp_path / "sideways.png", exif=exif)
    cat.resize((20, 14)).save(tmp_path / "thumbnail.png")
    cat.resize((3000, 2)).save(tmp_path / "strip.png")
    Image.fromarray(china).save(tmp_path / "china.png")
    Image.fromarray(np.hstack([china, china[:, ::-1]] * 2)).save(tmp_path / "panorama.jpg")
    Image.new("RGB", (640, 480), "gray").save(tmp_path / "gray.jpg")
    scenes = {scene.id: scene for scene in nlgkit.parse(tmp_path)}
    nouns = {id: {entity.noun for entity in scene.entities} for id, scene in scenes.items()}

    assert scenes["sideways"].entities == scenes["upright"].entities != ()
    assert scenes["sideways"].size == cat.size
    assert nouns["gray"] == nouns["strip"] == set()
    assert nouns["thumbnail"] <= {"cat"}
    for id in ("china", "panorama"):
        assert {"building", "tree"} <= nouns[id] <= {"building", "tree", "sky", "water", "boat"}


@pytest.mark.parametrize("command", ["generate - -g triples", "train lm -h", "train phrases -h"])
def test_work_on_text_loads_only_the_settings(command):
    arguments = [sys.executable, "-X", "importtime", "-m", "nlgkit", *command.split()]
    triple = "<<brown, dog>, on, <green, grass>>"
    run = subprocess.run(arguments, input=triple, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    ours = {name for name in loaded if name.startswith(("nlgkit.frontend.", "nlgkit.models"))}
    assert ours == {"nlgkit.frontend.settings"}
    assert not loaded & {"numpy", "PIL", "cv2", "onnxruntime", "sklearn"}
