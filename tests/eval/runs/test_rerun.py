import hashlib
import shutil
import sys
import tomllib
from pathlib import Path

import pytest

from nlgkit.eval import open_run, rerun

SAMPLE = Path(__file__).parents[2] / "samples" / "run-2"
RECIPE = """
input = "scenes.jsonl"
refs = "refs.jsonl"
generators = ["triples"]
grids = ["glue:max_words=1|2"]
metrics = ["bleu-4"]
samples = 50
"""


@pytest.fixture
def run(world, monkeypatch):
    monkeypatch.chdir(world.folder)
    files = {"source": "scenes.jsonl", "references": "refs.jsonl"}
    return world.cross("x:api_key=hunter2", "triples", metrics=["letters", "cider"], **files)


def test_a_run_repeats_from_anywhere_and_keeps_no_secret(world, run, cli, monkeypatch):
    text = Path("run/recipe.toml").read_text()
    digest = hashlib.sha256(Path("refs.jsonl").read_bytes()).hexdigest()
    assert tomllib.loads(text)["record"]["inputs"]["refs refs.jsonl"] == f"sha256:{digest}"
    assert "hunter2" not in text
    monkeypatch.chdir("photos")
    assert "set NLGKIT_API_KEY" in cli("rerun", "../run", "-o", "../again").err
    monkeypatch.setenv("NLGKIT_API_KEY", "hunter2")
    assert "Every text and score is the same" in cli("rerun", "../run", "-o", "../again").err
    assert world.results() == world.results("again")


def test_whatever_has_changed_is_named(run, cli, monkeypatch):
    monkeypatch.setenv("NLGKIT_API_KEY", "hunter2")
    assert cli("rerun", "run", "--check").status == 0
    for name, old, new in (("refs.jsonl", "near", "beside"), ("crossed.py", '"w"', '"v"')):
        Path(name).write_text(Path(name).read_text().replace(old, new))
    changes = ["Changed: the refs refs.jsonl.", "Changed: the plugin crossed.py."]
    checked = cli("rerun", "run", "--check")
    assert (checked.status, checked.out.splitlines()) == (1, changes)
    *named, outcome = rerun("run").notices
    assert named == changes
    assert "other texts for x; other scores for triples" in outcome


def test_a_copied_project_reads_its_own_files(world, cli, monkeypatch):
    monkeypatch.chdir(world.folder)
    Path("one").mkdir()
    shutil.copy("refs.jsonl", "one")
    world.write("texts.jsonl", ({"id": id, "text": "A dog."} for id in world.references))
    call = ["--refs", "one/refs.jsonl", "--system", "seed=texts.jsonl", "-m", "cider"]
    assert cli("compare", *call, "-o", "one/run").status == 0
    shutil.copytree("one", "deep/two")
    Path("deep/two/refs.jsonl").write_text(Path("refs.jsonl").read_text().replace("near", "by"))
    result = cli("rerun", "deep/two/run", "--check")
    assert (result.out, "texts.jsonl" in result.err) == ("Changed: the refs refs.jsonl.\n", True)
    shutil.copy("one/run/recipe.toml", "mine.toml")
    assert "Paths count from the recipe's own folder" in cli("rerun", "mine.toml", "-o", "x").err
    assert "input" in cli("export", "one/run", "--format", "csv", "-o", "texts.jsonl").err


def test_the_files_that_a_plugin_imports_are_part_of_it(world, cli, monkeypatch):
    monkeypatch.chdir(world.folder)
    monkeypatch.setattr("sys.path", list(sys.path))
    Path("helping").mkdir()
    Path("helping/part.py").write_text("import far_words")
    Path("far_words.py").write_text("WORD = 'a'")
    Path("mine.py").write_text("from helping import part")
    assert (
        cli("compare", "scenes.jsonl", "--plugin", "mine.py", "-g", "triples", "-o", "r").status < 2
    )
    Path("far_words.py").write_text("WORD = 'b'")
    assert cli("rerun", "r", "--check").out == "Changed: the plugin mine.py.\n"


def test_two_models_of_one_name_keep_their_own_digests(world, cli, monkeypatch):
    monkeypatch.chdir(world.folder)
    for name in "ab":
        Path(name).mkdir()
        Path(name, "lm.arpa").write_text(name)
    world.cross("x:url=a/lm.arpa")
    assert "Changed" not in cli("compare", "--add", "-g", "x:url=b/lm.arpa", "-o", "run").err
    assert cli("rerun", "run", "--check").status == 0


def test_what_came_from_python_is_taken_from_the_run(world):
    first = world.compare(output=world.folder / "run")
    again = rerun(world.folder / "run")
    assert again.scores == first.scores
    assert "the texts of faithful" in again.notices[0]


def test_a_recipe_written_by_hand_defines_an_experiment(world, cli):
    (world.folder / "mine.toml").write_text(RECIPE.replace("\n", "\r\n"), encoding="utf-8-sig")
    assert cli("rerun", world.folder / "mine.toml", "-o", world.folder / "run").status == 0
    assert list(world.results()[0]["systems"]) == [
        "triples",
        *(f"glue-max_words={n}" for n in "12"),
    ]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("metrics", "metrix", "Did you mean 'metrics'"),
        ("refs =", "references =", "calls 'references' 'refs'"),
        ("50", '"many"', "samples must be a whole number"),
        ('"triples"', "triples", "line 4"),
        ("samples", '[systems]\nt5 = "t5.txt"\nnote = "x"\n#', "move it above"),
        ("samples", "format = 2\nsamples", "format 2 is newer"),
    ],
)
def test_a_slip_in_a_recipe_is_named(tmp_path, cli, old, new, cause):
    (tmp_path / "mine.toml").write_text(RECIPE.replace(old, new))
    result = cli("rerun", tmp_path / "mine.toml", "-o", tmp_path / "run")
    assert (result.status, "mine.toml" in result.err, cause in result.err) == (2, True, True)


def test_the_second_format_and_its_recipe_still_open(tmp_path):
    folder = shutil.copytree(SAMPLE, tmp_path / "run")
    texts = {"1": "A dog on a couch.", "2": "A cow."}
    assert open_run(folder).texts("mine") == rerun(folder).texts("mine") == texts
    assert open_run(folder).test("bleu-1", "mine", "triples").p == 0.5
