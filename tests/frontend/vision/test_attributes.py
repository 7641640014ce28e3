import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlgkit.frontend.vision.attributes import Figures, histogram, to_lab
from nlgkit.frontend.vision.grid import WHOLE, bounds, cover, to_box, to_span

edges = st.lists(st.integers(0, 60), min_size=2, max_size=2).map(sorted)


@given(edges, edges)
def test_cover_equals_counting_pixels(xs, ys):
    pixels = np.zeros((60, 60))
    pixels[ys[0] : ys[1], xs[0] : xs[1]] = 1
    span = to_span((xs[0], ys[0], xs[1], ys[1]), (60, 60))
    expected = pixels.reshape(4, 15, 6, 10).mean(axis=(1, 3))
    assert cover(span, (4, 6)) == pytest.approx(expected, abs=1e-5)


def test_a_masks_box_is_in_pixels_of_the_photo():
    mask = np.zeros((4, 5), bool)
    mask[1:3, 4] = True
    assert to_box(bounds(mask), (1000, 400)) == (800, 100, 1000, 300)


def test_lab_equals_opencvs():
    rgb = np.random.default_rng(0).integers(0, 256, (1, 2000, 3), np.uint8)
    expected = cv2.cvtColor(rgb.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)
    assert np.abs(to_lab(rgb) - expected).max() < 1


def test_the_histogram_is_the_figures_and_not_the_backgrounds():
    def of_square(background, figure):
        pixels = np.full((100, 100, 3), background, np.uint8)
        pixels[33:67, 33:67] = (200, 20, 20)
        return histogram(pixels, figure, WHOLE)

    middle = cover((0.3, 0.3, 0.7, 0.7), (10, 10))
    plain_red = of_square((200, 20, 20), middle)
    assert of_square((20, 160, 20), middle) @ plain_red > 0.9
    assert of_square((20, 160, 20), np.ones_like(middle)) @ plain_red < 0.5


def test_a_known_noun_is_found_around_what_sits_in_the_middle_of_its_box():
    grid = np.zeros((9, 9, 384), np.float32)
    grid[:, :, 0] = 1
    grid[3:6, 3:6] = np.eye(384)[1]
    figures = Figures(("couch",), np.eye(385, dtype=np.float32)[:1])
    couch, unknown = (figures.find(grid, WHOLE, noun) for noun in ("couch", "quokka"))
    assert couch[4, 4] < 0.1 and couch[4, 2] > 0.9
    assert unknown[4, 4] > 0.9 and unknown[0, 0] < 0.1


def test_a_box_without_area_has_no_figure():
    figures = Figures(("skis",), np.ones((1, 385), np.float32))
    assert not figures.find(np.ones((4, 4, 384), np.float32), (0.3, 0.5, 0.4, 0.5), "skis").any()
