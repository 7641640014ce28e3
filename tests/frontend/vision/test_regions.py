"""The shipped models, through the real network. How accurate they are is in their cards."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest
import sklearn.datasets

from nlgkit.english import COLOURS, MODIFIERS
from nlgkit.frontend.evidence import Region
from nlgkit.frontend.settings import Settings
from nlgkit.frontend.vision.dino import Dino
from nlgkit.frontend.vision.photo import Photo, load_photo
from nlgkit.frontend.vision.regions import MOST_DESCRIBED, Heads
from nlgkit.models.runtime import Runtime

SAMPLES = Path(sklearn.datasets.__file__).with_name("images")


@cache
def dino(precision):
    return Dino(Runtime(precision))


def look(photo, things=(), precision="float32", **options):
    return Heads(Settings(**options)).look(photo, dino(precision)(photo.pixels), things)


def colour(region):
    return max(COLOURS, key=region.modifiers.__getitem__)


@pytest.mark.parametrize("precision", ["float32", "int8"])
def test_a_temple_by_a_lake(precision):
    found = {r.noun: r for r in look(load_photo(SAMPLES / "china.jpg"), precision=precision)}
    assert {"sky", "building", "tree"} <= found.keys() <= {"sky", "building", "tree", "water"}
    assert colour(found["tree"]) == "green"
    assert found["sky"].mask[0, -1] and not found["sky"].mask[-1].any()
    assert found["building"].modifiers.keys() == MODIFIERS.keys()


@pytest.mark.parametrize("precision", ["float32", "int8"])
def test_a_flower(precision):
    flower = look(load_photo(SAMPLES / "flower.jpg"), precision=precision)[0]
    assert flower.noun == "flower"
    assert flower.box == pytest.approx((170, 85, 450, 427), abs=40)  # it touches a second one
    assert colour(flower) in {"orange", "red"}


def test_people_and_specks_get_no_modifiers_and_a_crowd_costs_no_more():
    person = Region({"person": 0.9}, "thing", (0, 0, 600, 400))
    speck = Region({"bird": 0.9}, "thing", (5, 5, 9, 9))
    cars = [Region({"car": 0.9}, "thing", (n, 0, 200 + n, 200)) for n in range(40)]
    regions = look(load_photo(SAMPLES / "china.jpg"), [person, speck, *cars])
    assert not regions[0].modifiers and not regions[1].modifiers
    assert sum(bool(region.modifiers) for region in regions) == MOST_DESCRIBED


@pytest.mark.parametrize("shape", [(1, 1), (20, 20), (3, 900)])
def test_odd_shapes_give_finite_scores(shape):
    pixels = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    size = shape[::-1]
    regions = look(Photo(pixels, size), [Region({"kite": 0.9}, "thing", (-1, -1, *size))])
    assert [region.noun for region in regions if region.kind == "thing"] == ["kite"]
    assert all(0 <= score <= 1 for score in regions[0].modifiers.values())


def test_a_room_has_a_scene_node_and_no_stuff(shared):
    photo = load_photo(shared / "data/vision/stuff/indoor/images/116_kitchen.jpg")
    [place] = [region for region in look(photo) if region.kind == "stuff"]
    assert (place.noun, place.box) == ("kitchen", None)
    assert all(region.kind == "thing" for region in look(photo, scene_node=False))


@pytest.mark.parametrize(
    ("pictures", "tigers"), [("objects/tiger/*", 1), ("objects/lion/*", 0), ("*/pets/cats*", 0)]
)
def test_tigers_and_their_look_alikes(shared, pictures, tigers):
    paths = sorted((shared / "data/vision").glob(pictures))[:3]
    found = [[r.noun for r in look(load_photo(path), precision="int8")] for path in paths]
    assert [nouns.count("tiger") for nouns in found] == [tigers] * 3
