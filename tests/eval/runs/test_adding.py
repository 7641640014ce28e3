import shutil
from pathlib import Path

import pytest

import nlgkit
from nlgkit.eval import open_run
from nlgkit.eval.rating import store

SAMPLES = Path(__file__).parents[2] / "samples"
COUNTING = """
import nlgkit

def note(what):
    with open(__file__ + ".log", "a") as log:
        print(what, file=log)

class Echo(nlgkit.Generator):
    name = "echo"
    def __init__(self, word: str = "dog"):
        self.word = word
    def generate(self, scene):
        note(f"made-{self.word}")
        return f"{self.word} {scene.entities[0].noun}"

class Words(nlgkit.Metric):
    name = "words"
    def score(self, text, item):
        note(f"scored-{text.split()[0]}")
        return len(set(text.split()))

@nlgkit.hookimpl
def nlgkit_generators(): return [Echo]

@nlgkit.hookimpl
def nlgkit_metrics(): return [Words]
"""


@pytest.fixture
def compare(world, cli, monkeypatch):
    monkeypatch.chdir(world.folder)

    def run(line, status=0):
        given = "" if "--add" in line else "scenes.jsonl --refs refs.jsonl --samples 100 "
        result = cli("compare", *(given + line).split())
        assert result.status == status, result.err
        return result.err

    return run


def test_a_grown_run_equals_one_run_with_everything(world, compare):
    world.write(
        "t5.jsonl", ({"id": s.id, "text": f"A {s.entities[0].noun}."} for s in world.scenes)
    )
    compare("-g glue:max_words=1 -m bleu-4 -m distinct-1 -o run")
    assert "glue is now glue-max_words=1" in compare("--add -g glue:max_words=2 -o run")
    compare("--add --system t5.jsonl -m cider -o run")
    compare("--add -g triples -o run")
    everything = "-g glue:max_words=1 -g glue:max_words=2 -g triples --system t5.jsonl"
    compare(f"{everything} -m bleu-4 -m distinct-1 -m cider -o whole")
    assert world.results() == world.results("whole")


def test_only_what_is_new_is_computed_and_no_input_is_needed(world, compare):
    Path("counting.py").write_text(COUNTING)
    compare("--plugin counting.py -g echo:word=old -m words -o run")
    for name in ("counting.py.log", "scenes.jsonl", "refs.jsonl"):
        Path(name).unlink()
    compare("--add -g echo:word=new -o run")
    assert set(Path("counting.py.log").read_text().split()) == {"made-new", "scored-new"}


def test_a_metric_that_has_changed_scores_every_system_again(world, compare):
    Path("counting.py").write_text(COUNTING)
    compare("--plugin counting.py -g echo -m words -o run")
    Path("counting.py").write_text(COUNTING.replace("len(set(text.split()))", "7"))
    assert "every system was scored again" in compare("--add -g triples -o run")
    assert {own["words"].score for own in open_run("run").scores.values()} == {7}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--add -g glue --seed 3 -o run", "its seed is 0"),
        ("--add -g glue --refs other.jsonl -o run", "differs in the references"),
        ("--add --system triples=other.jsonl -o run", "other texts under the name"),
        ("--add --system few.jsonl -o run", "p29"),
        ("--add -g glue -o photos", "is not a run folder"),
    ],
)
def test_what_would_not_equal_one_run_is_refused(world, compare, line, cause):
    world.write("other.jsonl", ({"id": scene.id, "text": "A zebra."} for scene in world.scenes))
    world.write("few.jsonl", ({"id": s.id, "text": "A zebra."} for s in world.scenes[:-1]))
    compare("-g triples -m bleu-1 -o run")
    before = world.results()
    assert cause in compare(line, status=2)
    assert world.results() == before


def test_a_plugin_that_was_mended_no_longer_fails_the_run(compare):
    Path("counting.py").write_text("import nothing_like_it")
    compare("--plugin counting.py -g echo -g triples -m bleu-1 -o run", status=1)
    Path("counting.py").write_text(COUNTING)
    assert "Failed" not in compare("--add -g echo -o run")


def test_a_run_that_replaces_another_says_what_it_drops(compare):
    compare("-g triples -g glue -m bleu-1 -o run")
    assert "drops glue." in compare("-g triples -m bleu-1 -o run")


def test_a_released_run_can_be_added_to_and_keeps_its_ratings(tmp_path):
    folder = shutil.copytree(SAMPLES / "run-1", tmp_path / "run")
    before, ratings = open_run(folder), store.read(folder)
    after = nlgkit.compare(generators="glue", output=folder, add=True)
    assert all(after.texts(name) == before.texts(name) for name in before.scores)
    assert ("glue" in after.scores, store.read(folder)) == (True, ratings)
    assert "1 rating by" in after.report.read_text()
