"""A small made-up world to compare systems in, and a real browser."""

import json
import os
import random
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from PIL import Image

import nlgkit
from nlgkit import Entity, Relation, Scene
from nlgkit.formats.records import json_line
from nlgkit.formats.scenes import to_record

ANIMALS = ("dog", "cat", "horse", "sheep", "cow")
PLACES = ("couch", "bench", "car", "boat")
COLOURS = ("brown", "black", "white")


def faithful(scene):
    """Says what is there."""
    first, *others = scene.entities
    near = f" near a {others[0].noun}" if others else ""
    return f"A {first.modifiers[0]} {first.noun}{near}."


def dreamer(scene):
    """Sees a zebra everywhere."""
    return f"One zebra and one {scene.entities[0].noun}."


CROSSED = """
import nlgkit

POINTS = {"a": (10, 20, 60), "b": (30, 60, 60), "c": (5, 7, 11)}

class A(nlgkit.Planner):
    name = "a"

    def __init__(self, usage: str = ""):
        self.usage = usage

class B(A):
    name = "b"

class C(A):
    name = "c"

class X(nlgkit.Realizer):
    name, column = "x", 0

    def __init__(self, planner="a", more: int = 0, url: str = "", api_key: str = ""):
        super().__init__(planner=planner)
        self.more = more

    def generate(self, scene):
        return "w" * (POINTS[self.planner.name][self.column] + self.more)

class Y(X):
    name, column = "y", 1

    def __init__(self, planner="b", **options):
        super().__init__(planner, **options)

class Z(Y):
    name, column = "z", 2

class Letters(nlgkit.Metric):
    name = "letters"

    def score(self, text, item):
        return len(text)

@nlgkit.hookimpl
def nlgkit_generators(): return [X, Y, Z]

@nlgkit.hookimpl
def nlgkit_planners(): return [A, B, C]

@nlgkit.hookimpl
def nlgkit_metrics(): return [Letters]
"""


@dataclass
class World:
    folder: Path
    scenes: list
    references: dict

    generators = (faithful, dreamer)
    hostile = ("<script>window.pwned=1</script>", "=1+1", "50% & $x_1$")

    def write(self, name, records):
        (self.folder / name).write_text("".join(map(json_line, records)), encoding="utf-8")
        return self.folder / name

    def compare(self, **changes):
        usual = {
            "source": self.scenes,
            "references": self.references,
            "generators": self.generators,
            "metrics": ["bleu-1", "bleu-1-syn", "cider", "hallucination"],
            "samples": 200,
        }
        return nlgkit.compare(**(usual | changes))

    def results(self, name="run"):
        """What a run folder says, but for when and how it was made."""
        run = self.folder / name
        scores = json.loads((run / "scores.json").read_text())
        texts = {path.name: path.read_text() for path in (run / "outputs").iterdir()}
        return {**scores, "read": None}, texts, (run / "items.csv").read_text()

    def cross(self, *specs, **changes):
        """Realizers x, y and z with planners a, b and c, whose `letters` are those of POINTS."""
        (self.folder / "crossed.py").write_text(CROSSED)
        usual = {"metrics": ["letters", "hallucination"], "output": self.folder / "run"}
        plugins = [self.folder / "crossed.py"]
        return self.compare(generators=specs, plugins=plugins, **(usual | changes))


@pytest.fixture
def world(tmp_path):
    """Thirty photos of one to five objects, also written as scenes.jsonl and refs.jsonl."""
    draw = random.Random(0)
    (tmp_path / "photos").mkdir()
    scenes, references = [], {}
    for n in range(30):
        id, animal, colour = f"p{n}", draw.choice(ANIMALS), draw.choice(COLOURS)
        things = draw.sample(PLACES, n % 5)
        photo = tmp_path / "photos" / f"{id}.png"
        Image.new("RGB", (200, 100), (8 * n, 120, 90)).save(photo)
        entities = [Entity("a", animal, (colour,), box=(50, 25, 150, 75))]
        entities += [Entity(thing, thing) for thing in things]
        relations = [Relation("a", "near", thing) for thing in things[:1]]
        scenes.append(Scene(id, tuple(entities), tuple(relations), str(photo), (200, 100)))
        place = things[0].replace("couch", "sofa") if things else "wall"
        references[id] = [
            f"A {colour} {animal} near a {place}.",
            f"The {animal} is by the {place}.",
        ]
    world = World(tmp_path, scenes, references)
    world.write("scenes.jsonl", map(to_record, scenes))
    world.write("refs.jsonl", ({"id": id, "references": r} for id, r in references.items()))
    return world


@pytest.fixture(scope="module")
def browser():
    names = (os.environ.get("NLGKIT_CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip("needs Chromium on PATH, or its path in NLGKIT_CHROMIUM")
    from playwright.sync_api import sync_playwright

    # Playwright itself turns off the background networking, updates and sync.
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-gpu", "--disable-quic"]
        )


@pytest.fixture
def page(browser):
    """A page whose script must raise no error."""
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert not errors
