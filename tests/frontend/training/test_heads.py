"""Each command on a small data set of a user's own, with the real network."""

import json

import numpy as np
import pytest
from PIL import Image

from nlgkit.frontend.evidence import Region
from nlgkit.frontend.settings import Settings
from nlgkit.frontend.training.pictures import Extractor
from nlgkit.frontend.vision.photo import load_photo
from nlgkit.frontend.vision.regions import Heads

PICTURES = 6
SIDE = 140


def picture(number, top):
    """Noise, with checks or waves in its upper half."""
    random = np.random.default_rng(number)
    pixels = random.integers(90, 160, (SIDE, SIDE, 3), np.uint8)
    y, x = np.mgrid[: SIDE // 2, :SIDE] + number
    pattern = (x // 7 + y // 7) % 2 if top == "checks" else np.sin(x / 2 + np.sin(y / 5)) > 0
    tint = (220, 30, 30) if top == "checks" else (30, 30, 220)
    pixels[: SIDE // 2] = (0.5 + 0.5 * pattern[..., None]) * np.array(tint)
    return Image.fromarray(pixels)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    (folder / "images").mkdir()
    (folder / "masks").mkdir()
    (folder / "labels.json").write_text('{"1": "checks", "2": "waves", "3": "noise"}')
    rows = []
    for value, top, colour in ((1, "checks", "red"), (2, "waves", "blue")):
        for number in range(PICTURES):
            picture(number, top).save(folder / "images" / f"{top}_{number}.png")
            mask = np.full((SIDE, SIDE), 3, np.uint8)
            mask[: SIDE // 2] = value
            Image.fromarray(mask).save(folder / "masks" / f"{top}_{number}.png")
            box = [0, 0, SIDE, SIDE // 2]
            row = {"image": f"images/{top}_{number}.png", "label": top, "boxes": [box]}
            rows.append(row | {"box": box, "positive": [colour]})
    (folder / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return folder


@pytest.fixture
def look(cli, data, tmp_path):
    """Trains a model, and gives the regions of an unseen picture of checks."""

    def run(kind, source, *options, things=()):
        model, features = tmp_path / "model.npz", data.parent / "features"
        result = cli("train", kind, source, *options, "--features", features, "-o", model)
        assert result.status == 0, result.err
        assert "accuracy" in result.out and f"--{kind} {model}" in result.err
        picture(50, "checks").save(tmp_path / "new.png")
        photo = load_photo(tmp_path / "new.png")
        heads = Heads(Settings(**{kind: model}))
        return heads.look(photo, Extractor(features)(photo.pixels), things)

    return run


def named(regions, noun):
    return [region for region in regions if noun in region.labels]


def test_own_stuff(look, data):
    regions = look("stuff", data, "--noun", "checks", "--noun", "waves")
    [checks] = named(regions, "checks")
    assert checks.box == pytest.approx((0, 0, SIDE, SIDE / 2), abs=10)
    assert not named(regions, "waves")


def test_own_object_with_hard_negatives(look, data):
    [checks] = named(look("objects", data / "rows.jsonl", "--noun", "checks"), "checks")
    assert checks.kind == "thing"
    assert checks.box == pytest.approx((0, 0, SIDE, SIDE / 2), abs=10)


def test_own_places_named_by_their_paths(look, data):
    place = look("places", data, "--noun", "checks", "--noun", "waves")[-1]
    assert (list(place.labels), place.box) == (["checks"], None)


def test_own_attributes(look, data):
    kite = Region({"kite": 1.0}, "thing", (0, 0, SIDE, SIDE / 2))
    words = ("--word", "red", "--word", "blue")
    scores = look("attributes", data / "rows.jsonl", *words, things=[kite])[0].modifiers
    assert scores["red"] > 0.5 > scores["blue"]


@pytest.mark.parametrize(
    ("kind", "record", "message"),
    [
        ("attributes", {"positive": ["red"]}, 'line 1: the record has no "image"'),
        ("attributes", {"image": "none.png"}, "line 1: 'none.png' is not in"),
        ("attributes", {"image": "a.png", "positive": "red"}, "must be a list of words"),
        ("attributes", {"image": "a.png", "box": [5, 5, 1, 1]}, "with some area"),
        ("attributes", {"image": "a.png", "positive": ["red"]}, "'black' has 0 positive"),
        ("objects", {"image": "a.png", "label": 3}, '"label" must be a text'),
        ("objects", {"image": "a.png", "label": "tiger", "boxes": [1]}, "four numbers"),
        ("objects", {"image": "a.png", "label": "lion"}, "at least two pictures with 'flower'"),
        ("stuff", {"image": "a.png"}, "this command takes folders of photos"),
        ("places", {"image": "a.png"}, "this command takes folders of photos"),
    ],
)
def test_bad_data_is_refused(cli, tmp_path, kind, record, message):
    picture(0, "checks").save(tmp_path / "a.png")
    (tmp_path / "index.jsonl").write_text(json.dumps(record))
    result = cli("train", kind, tmp_path, "-o", tmp_path / "model.npz")
    assert result.status == 2
    assert message in result.err
    assert not (tmp_path / "model.npz").exists()


def test_the_data_is_never_overwritten(cli, data):
    result = cli("train", "stuff", data, "-o", data / "labels.json")
    assert result.status == 2
    assert "also an input" in result.err


def test_a_damaged_features_file_is_computed_again(tmp_path):
    pixels = np.asarray(picture(0, "waves"))
    extract = Extractor(tmp_path)
    first = extract(pixels, 16).grid
    [kept] = tmp_path.iterdir()
    assert (extract(pixels, 16).grid == first).all()
    kept.write_bytes(b"PK")
    assert (extract(pixels, 16).grid == first).all()
