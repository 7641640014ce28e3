import numpy as np
import pytest

from nlgkit.frontend.evidence import Region
from nlgkit.frontend.vision.heads import (
    MOST_OF_A_KIND,
    LinearModel,
    find_objects,
    find_stuff,
    merge,
)

SIZE = (200, 100)


def model_of(*nouns):
    """Sees noun number n wherever feature n is 1."""
    weights = 10 * np.eye(384, len(nouns), dtype=np.float32)
    return LinearModel(nouns, weights, np.full(len(nouns), -5, np.float32))


@pytest.fixture
def grid():
    return np.zeros((10, 20, 384), np.float32)


def test_stuff_is_one_mask_a_noun_and_a_speck_is_dropped(grid):
    grid[:2, :5, 0] = grid[:2, 15:, 0] = grid[9, 0, 1] = 1
    [sky] = find_stuff(model_of("sky", "tree"), grid, SIZE)
    assert (list(sky.labels), sky.kind, sky.box) == (["sky"], "stuff", (0, 0, 200, 20))
    assert (sky.mask == grid[:, :, 0]).all()


def test_objects_are_connected_groups_the_largest_first(grid):
    grid[:3, :3, 0] = grid[5:, 10:15, 0] = grid[9, 19, 0] = 1
    found = find_objects(model_of("window"), grid, SIZE)
    assert [region.box for region in found] == [(100, 50, 150, 100), (0, 0, 30, 30)]


def test_a_facade_gives_a_few_windows(grid):
    grid[:, ::2, 0] = 1
    assert len(find_objects(model_of("window"), grid, SIZE)) == MOST_OF_A_KIND


def test_a_tiger_that_the_detector_took_for_a_zebra_is_one_node():
    zebra = Region({"zebra": 0.99}, "thing", (10, 10, 100, 90))
    keeper = Region({"person": 0.99}, "thing", (20, 20, 60, 80))
    tiger = Region({"tiger": 0.95}, "thing", (0, 10, 100, 100))
    merged, kept = merge([zebra, keeper], [tiger], SIZE)
    assert merged.labels["tiger"] > merged.labels["zebra"] > 0
    assert merged.box == zebra.box
    assert kept is keeper


def test_flowers_stay_apart_from_their_vase():
    vase = Region({"vase": 0.99}, "thing", (10, 10, 100, 90))
    flower = Region({"flower": 0.9}, "thing", (0, 0, 100, 100))
    assert merge([vase], [flower], SIZE) == [vase, flower]
