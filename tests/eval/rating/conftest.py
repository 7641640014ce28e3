import pytest

from nlgkit.eval.rating.app import create_app


@pytest.fixture
def folder(world):
    """A run of five photos, each with a parse and two texts to rate."""
    world.compare(source=world.scenes[:5], output=world.folder / "run")
    return world.folder / "run"


@pytest.fixture
def client(folder):
    return create_app(folder).test_client()
