from pathlib import Path

import pytest
from PIL import Image
from skimage import data

from nlgkit.frontend.crf.priors import load_priors
from nlgkit.frontend.vision.regions import RegionFinder


@pytest.fixture(autouse=True)
def cache(empty_cache):
    return empty_cache


@pytest.fixture
def photos(tmp_path, monkeypatch):
    """Makes the folder `photos`, of distinct real photos: a cat, a person, a cup, and again."""
    monkeypatch.chdir(tmp_path)

    def make(count):
        Path("photos").mkdir()
        for at in range(count):
            pixels = (data.chelsea, data.astronaut, data.coffee)[at % 3]()
            Image.fromarray(pixels[at:]).save(f"photos/{at:02}.jpg", quality=92)
        return Path("photos")

    return make


@pytest.fixture
def looks(monkeypatch):
    """Grows by one each time that the networks run."""
    seen, look = [], RegionFinder.look
    monkeypatch.setattr(
        RegionFinder, "look", lambda self, photo: seen.append(1) or look(self, photo)
    )
    return seen


@pytest.fixture(scope="session")
def priors():
    return load_priors()
