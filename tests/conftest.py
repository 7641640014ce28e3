import io
from dataclasses import dataclass
from importlib.metadata import entry_points
from pathlib import Path

import pytest
from hypothesis import settings

from nlgkit.cli.app import main
from nlgkit.formats.files import cache_dir
from nlgkit.models.pretrained import Pretrained
from nlgkit.plugin import registry

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the data sets in ../shared")
    return SHARED


def pytest_configure():
    """Hides plugins installed beforehand, as the README has people do, from every test."""
    theirs = {point.value for point in entry_points(group="nlgkit") if point.dist.name != "nlgkit"}

    def others(group):
        return [point for point in entry_points(group=group) if point.value not in theirs]

    registry.entry_points = others


@dataclass
class Result:
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs the command line in this process."""

    def run(*arguments, stdin=""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Result(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def empty_cache(tmp_path_factory, monkeypatch):
    """No photos and no scores, beside the networks that are already built or fetched."""
    folder = tmp_path_factory.mktemp("cache")
    for part in ("networks", "revisions"):
        (cache_dir() / part).mkdir(parents=True, exist_ok=True)
        (folder / part).symlink_to(cache_dir() / part)
    monkeypatch.setenv("NLGKIT_CACHE", str(folder))
    return folder


@pytest.fixture(scope="module")
def loaded():
    return {}


@pytest.fixture
def neural(empty_cache, monkeypatch, loaded):
    """An empty cache of scores. Each model is read from disk once for a file of tests."""
    for module in ("torch", "transformers"):
        pytest.importorskip(module, reason="needs the extra neural: make neural")
    load = Pretrained._load

    def once(model, auto):
        if (key := (model.identity, auto)) not in loaded:
            loaded[key] = load(model, auto)
        return loaded[key]

    monkeypatch.setattr(Pretrained, "_load", once)
    return empty_cache
