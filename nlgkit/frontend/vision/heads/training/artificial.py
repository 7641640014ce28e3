"""Pictures that show nothing. Without them, noise is taken for water and a blur for a tiger."""

from __future__ import annotations

import string
from collections.abc import Iterator

import cv2
import numpy as np

from nlgkit.frontend.vision.photo import Pixels

EACH_KIND = 8
_SIZE = (320, 240)


def noise_and_print() -> Iterator[Pixels]:
    random = np.random.default_rng(0)
    for number in range(EACH_KIND):
        grain = (_SIZE[1] // (1 + number), _SIZE[0] // (1 + number), 1 if number % 2 else 3)
        noise = random.integers(0, 256, grain, np.uint8) * np.ones(3, np.uint8)
        yield np.asarray(cv2.resize(noise, _SIZE), np.uint8)
        yield _page(random, line_height=9 + 3 * number)


def blurs() -> Iterator[Pixels]:
    """From one flat colour to a dozen soft blots across. Too like a sky to train stuff."""
    random = np.random.default_rng(0)
    for across in (1, 1, 2, 3, 4, 6, 9, 12):
        for darkness in (1, 2, 4):
            blots = random.integers(0, 256 // darkness, (across, across, 3), np.uint8)
            yield np.asarray(cv2.resize(blots, _SIZE, interpolation=cv2.INTER_CUBIC), np.uint8)


def _page(random: np.random.Generator, line_height: int) -> Pixels:
    page = np.full((_SIZE[1], _SIZE[0], 3), random.integers(150, 256), np.uint8)
    for y in range(line_height, _SIZE[1], line_height):
        text = "".join(random.choice(list(string.ascii_lowercase + " " * 6), 80))
        cv2.putText(page, text, (5, y), cv2.FONT_HERSHEY_SIMPLEX, line_height / 35, (20, 20, 20))
    return page
