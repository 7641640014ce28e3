"""Front ends as plugins, through the command line and the API."""

import json
from pathlib import Path

import numpy as np
import pytest
from distributed import LocalCluster
from PIL import Image

import nlgkit
from nlgkit import Settings

PLUGIN = """
from pathlib import Path
import nlgkit
from nlgkit.frontend import Region

def note(what):
    with open(LOG, "a") as log:
        log.write(what + "\\n")

class Writer(nlgkit.FrontEnd):
    name = "writer"

    def __init__(self, noun: str = "robot", words: Path | None = None):
        self.noun = words.read_text() if words else noun

    def start(self, settings):
        note("start")

    def look(self, photo):
        note("look")
        width, height = photo.size
        assert photo.pixels.shape == (height, width, 3)
        box = (0, 0, width / 2, height)
        return nlgkit.Scene("", [nlgkit.Entity("1", self.noun, box=box, action="welding")])

class Finder(nlgkit.FrontEnd):
    name = "finder"

    def look(self, photo):
        return [
            Region({"person": 0.99}, box=(40, 10, 60, 60), verbs={1: {"taming": 0.9}}),
            Region({"horse": 0.5, "cow": 0.4}, box=(20, 35, 80, 90), subtypes={"mustang": 0.9}),
        ]

class Faulty(nlgkit.FrontEnd):
    name = "faulty"

    def __init__(self, give: str):
        self.give = give

    def look(self, photo):
        return eval(FAULTS[self.give]) if photo.pixels[0, 0, 0] else []

@nlgkit.hookimpl
def nlgkit_front_ends():
    return [Writer, Finder, Faulty]
"""
FAULTS = {
    "ZeroDivisionError": "1 / 0",
    "NoneType": "None",
    "scores": "[Region({'dog': 97})]",
    "labels": "[Region({})]",
    "shares": "[Region({'dog': 1}, box=(0.1, 0.1, 0.5, 0.5))]",
    "x1": "[Region({'dog': 1}, box=(50, 50, 20, 20))]",
    "indices": "[Region({'dog': 1}, verbs={3: {'chasing': 1}})]",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("log").touch()
    Path("mine.py").write_text(f"LOG = {str(tmp_path / 'log')!r}\nFAULTS = {FAULTS}\n{PLUGIN}")
    Path("p").mkdir()
    for level in (0, 1):
        Image.fromarray(np.full((100, 100, 3), level, np.uint8)).save(f"p/{level}.png")


def parse(spec, photos="p", **settings):
    return nlgkit.parse(photos, settings=Settings(front_end=spec, **settings), plugins=["mine.py"])


def log():
    return Path("log").read_text().split()


def test_a_plugin_writes_the_scenes_for_every_command(cli):
    flags = "--plugin", "mine.py", "--front-end", "writer:noun=android"
    assert cli("describe", "p/0.png", *flags).out == "An android welding.\n"
    assert json.loads(cli("generate", "p/0.png", *flags).out)["text"] == "An android welding."
    result = cli("parse", "p", "--draw", "drawn", "--explain", *flags)
    assert [json.loads(line)["image"] for line in result.out.splitlines()] == ["p/0.png", "p/1.png"]
    assert "CRF did not run" in result.err
    assert Path("drawn/1.jpg").exists()
    assert "writer  [mine.py]" in cli("plugins", "list", "--plugin", "mine.py").out


def test_evidence_goes_through_the_crf_with_words_of_its_own():
    [scene] = parse("finder", "p/0.png")
    assert [(s.noun, verb, o.noun, o.subtype) for s, verb, o in scene.triples()] == [
        ("person", "taming", "horse", "mustang")
    ]


def test_the_cache_follows_the_options_their_files_and_the_code():
    Path("words").write_text("crane")
    parse("writer:words=words")
    parse("writer:words=words")
    assert log() == ["start", "look", "look"]
    assert parse("writer:noun=drone")[0].entities[0].noun == "drone"
    Path("words").write_text("hoist")
    assert parse("writer:words=words")[0].entities[0].noun == "hoist"
    Path("mine.py").write_text(Path("mine.py").read_text().replace("welding", "idling"))
    assert parse("writer:words=words")[0].entities[0].action == "idling"


def test_boxes_of_a_reduced_photo_come_back_at_full_size():
    Image.new("RGB", (4000, 3000)).save("large.jpg")
    [scene] = parse("writer", "large.jpg")
    assert (scene.size, scene.entities[0].box) == ((4000, 3000), (0, 0, 2000, 3000))


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_fails_its_photo_alone_and_is_named(cli, fault):
    result = cli("parse", "p", "--plugin", "mine.py", "--front-end", f"faulty:give={fault}")
    assert (result.status, len(result.out.splitlines())) == (1, 1)
    assert "1.png: the front end faulty failed" in result.err
    assert fault in result.err.partition("failed")[2]


def test_a_plugin_of_one_file_travels_to_a_cluster():
    with LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        remote = parse("writer", scheduler=cluster.scheduler_address, cache=False)
    assert log() == ["start", "look", "look"]
    assert remote == parse("writer")


def test_wrong_names(cli):
    assert "Did you mean 'babytalk'" in cli("parse", "p", "--front-end", "baby-talk").err
    assert "unused" in cli("parse", "p", "--front-end", "babytalk", "--concepts", "a.npz").err
