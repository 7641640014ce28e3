from pathlib import Path

import pytest

import nlgkit
from nlgkit.eval.rating.app import create_app
from nlgkit.eval.rating.study import read_study

TOWNS = ("Oslo", "Lima", "Cairo", "Quito", "Hanoi", "Perth", "Turin", "Porto", "Accra", "Sofia")


@pytest.fixture
def folder(world):
    """A run of five photos, each with a parse and two texts to rate."""
    world.compare(source=world.scenes[:5], output=world.folder / "run")
    return world.folder / "run"


@pytest.fixture
def client(folder):
    return create_app(folder).test_client()


@pytest.fixture
def facts(tmp_path):
    """Makes a run on facts. The systems' names say `secret`, and their texts never do."""

    def make(items=10, writers=3, **changes):
        towns = TOWNS[:items]
        endings = ["", " She likes it.", " She is a spy from Mars.", " Yes."][:writers]
        options = {
            "references": [[f"Ann Lee was born in {town}."] for town in towns],
            "systems": {
                f"secret-{n}": [f"Ann Lee was born in {town}.{end}" for town in towns]
                for n, end in enumerate(endings)
            },
            "source": [f"<<Ann_Lee>,birthPlace,<{town}>>" for town in towns],
            "metrics": ["rouge-l", "cider"],
        }
        nlgkit.compare(generators=[], samples=100, output=tmp_path / "facts", **options | changes)
        return tmp_path / "facts"

    return make


@pytest.fixture
def study(tmp_path):
    def read(text):
        Path(tmp_path, "study.toml").write_text(text, encoding="utf-8")
        return read_study(tmp_path / "study.toml")

    return read


class Rater:
    """Works through the routes, as the page does."""

    def __init__(self, app, name):
        self.client, self.name = app.test_client(), name

    def task(self, **query):
        return self.client.get("/api/task", query_string={"rater": self.name, **query}).json

    def answer(self, unit, given):
        body = {"rater": self.name, "key": unit["key"]}
        body["marks" if isinstance(given, list) else "score"] = given
        return self.client.post("/api/rating", json=body).status_code

    def work(self, judge, items=99):
        """Gives the tasks that it did."""
        done = []
        while len(done) < items and (task := self.task())["units"] and not task["code"]:
            assert {self.answer(unit, judge(unit)) for unit in task["units"]} == {200}
            done.append(task)
        return done


@pytest.fixture
def rater():
    return Rater
