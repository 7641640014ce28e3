import csv
import json
import random
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from nlgkit import UsageError
from nlgkit.eval import correlate, rank
from nlgkit.eval.rating import store
from nlgkit.eval.rating.app import create_app

SAMPLES = Path(__file__).parents[2] / "samples"


def table(folder, name):
    with (folder / f"tables/{name}.csv").open(newline="", encoding="utf-8") as file:
        return {row[0]: row[1:] for row in csv.reader(file)}


@pytest.fixture
def rated(folder, rater):
    """Two raters give `faithful` 4 and 4, `dreamer` 1 and 2, and each parse 3."""
    for name, low in (("=ann", 1), ("bob", 2)):
        rater(create_app(folder), name).work(
            lambda u, low=low: 3 if u["kind"] == "parse" else low if "zebra" in u["text"] else 4
        )
    return folder


def test_the_report_gains_the_papers_tables(rated, cli):
    assert "Nobody has rated" in (rated / "report.html").read_text()
    assert cli("report", rated).status == 0
    assert "30 ratings by" in (rated / "report.html").read_text()
    assert [row[0] for row in table(rated, "ratings").values()] == ["Mean", "4.0", "1.5", "3.0"]
    assert table(rated, "ratings")["dreamer"][-2:] == ["5", "2"]
    assert table(rated, "ratings-buckets")["Rated"][:6] == [*"123", "4+", "1 items", "1 raters"]
    assert table(rated, "ratings-buckets")["the parse"] == ["3.0"] * 4 + [*"12121222"]
    assert table(rated, "ratings-agreement")["texts"][:3] == ["10", "50.0", "100.0"]
    assert table(rated, "ratings-tests")["faithful"] == ["dreamer", "2.5", "0.0625", "5", "2"]
    assert float(table(rated, "ratings-correlation")["hallucination"][0]) == pytest.approx(-1)
    assert (
        "| dreamer | 1.5 "
        in cli("export", rated, "--table", "ratings", "--digits", 1, "--format", "markdown").out
    )


def test_ratings_follow_the_exact_text_into_a_new_run(rated, world):
    good, bad = world.generators
    generators = {"renamed": good, "dreamer": lambda scene: bad(scene) + "!"}
    world.compare(source=world.scenes[:5], generators=generators, output=rated)
    assert [table(rated, "ratings")[name][0] for name in generators] == ["4.0", ""]
    assert "kept, but not counted: 10" in (rated / "report.html").read_text()
    assert (rated / "ratings.csv").read_bytes().startswith(b"\xef\xbb\xbfrater,item,source,")
    sheet = pd.read_csv(rated / "ratings.csv").fillna("")
    assert set(sheet.rater) == {"'=ann", "bob"}
    assert sheet.groupby(["kind", "system", "status"]).size().to_dict() == {
        ("parse", "", "counted"): 10,
        ("text", "", "not in this run"): 10,
        ("text", "renamed", "counted"): 10,
    }
    world.compare(source=world.scenes[:5], output=rated)
    assert table(rated, "ratings")["dreamer"][0] == "1.5"


def test_ratings_do_not_follow_an_id_to_another_photo(rated, world):
    scenes = [replace(scene, image=world.scenes[-1].image) for scene in world.scenes[:5]]
    world.compare(source=scenes, output=rated)
    assert "kept, but not counted: 30" in (rated / "report.html").read_text()


def test_ratings_stop_counting_when_their_references_change(facts, rater):
    rater(create_app(folder := facts(2, 1, source=None)), "ann").work(lambda unit: 4)
    facts(2, 1, source=None, references=[["Ann Lee was born in Oslo."], ["Bo is a cat."]])
    assert table(folder, "ratings")["secret-0"][-2:] == ["1", "1"]


def test_correlate_gives_the_reports_figures(world, rater, cli):
    """With parses, stale ratings, shared texts, texts like formulas and a part of the items."""
    good, bad = world.generators
    systems = {"a": good, "b": good, "c": lambda scene: f"-{bad(scene)}"}
    world.compare(
        generators={**systems, "gone": lambda s: "A cow."}, output=(run := world.folder / "run")
    )
    draw = random.Random(0)
    for name, items in (("ann", 12), ("bob", 5)):
        rater(create_app(run, sample=12), name).work(lambda unit: draw.randint(1, 4), items)
    world.compare(generators=systems, output=run)
    lone = shutil.copy(run / "ratings.csv", world.folder)
    expected = list(map(float, table(run, "ratings-correlation")["CIDEr"][:4]))
    texts = pd.read_csv(lone).query("kind == 'text' and status == 'counted'")
    people = texts.groupby(["item", "system"]).score.mean()
    scores = pd.read_csv(run / "items.csv").set_index(["id", "system"]).cider[people.index]
    assert [people.corr(scores), 36] == pytest.approx(expected[::3], abs=1e-5)
    references = world.folder / "refs.jsonl"
    for call in (
        [run],
        [run / "ratings.csv"],
        [run / "ratings.csv", references],
        [lone, references],
    ):
        found = correlate(*call, metrics="cider").correlations["cider"]
        assert [found.pearson, found.spearman, found.kendall_b, found.n] == pytest.approx(expected)
    printed = json.loads(cli("correlate", run, "--json").out)["cider"]["pearson"]
    assert printed == pytest.approx(100 * expected[0])
    assert rank(lone)["overall"] == rank(run)["overall"]
    released = pd.read_csv(lone).iloc[:, :7].drop_duplicates()
    released.to_csv(run / "released.csv", index=False)
    found = correlate(run / "released.csv").correlations["cider"]
    assert found.pearson == pytest.approx(expected[0])


def test_correlate_takes_references_in_plain_lines(tmp_path):
    (tmp_path / "refs.txt").write_text("a dog\ntwo cows\none bus\na red car\n")
    (tmp_path / "r.csv").write_text("id,text,rating\n4,a red car,4\n2,two dogs,2\n4,no,0\n")
    found = correlate(tmp_path / "r.csv", tmp_path / "refs.txt", metrics="rouge-l")
    assert found.correlations["rouge-l"].pearson == pytest.approx(1)


def test_a_copy_of_a_runs_files_is_enough(facts, study, rater, cli, tmp_path):
    """Though the references have no ids, the tokenizer is not the usual, and lower is better."""
    texts = {f"doc{n}": f"A Cow's {'big ' * (n % 4)}calf{n % 3}." for n in range(12)}
    (tmp_path / "refs.txt").write_text("".join(f"A cow's big calf{n % 2}.\n" for n in range(12)))
    systems = {"long": texts, "short": dict.fromkeys(texts, "A cow.")}
    given = {"source": None, "references": tmp_path / "refs.txt", "tokenize": "13a"}
    folder = facts(systems=systems, **given)
    criterion = '[[criteria]]\nname = "{}"\nquestion = "?"\n'
    design = criterion.format("grade") + "scale = [1, 6]\nlower_is_better = true\n"
    design += criterion.format("faults") + 'errors = ["x"]'
    rater(create_app(folder, sample=7, study=study(design)), "ann").work(
        lambda u: (
            [[0, 1, "x"], [2, 3, "x"]][: u["text"].count("big")]
            if u["criterion"] == "faults"
            else 1 + u["text"].count("big")
        )
    )
    assert cli("report", folder).status == 0
    for name, file in (("grade", "ratings.csv"), ("faults", "ratings-errors.csv")):
        copy = pd.read_csv(folder / file).drop(columns="seconds")
        copy.to_csv(tmp_path / file, index=False)
        assert rank(tmp_path / file)[name].systems == rank(folder)[name].systems
        found = correlate(tmp_path / file, tmp_path / "refs.txt", metrics="cider")
        shown = table(folder, f"ratings-by-{name}-correlation")["CIDEr"][0]
        assert found.correlations["cider"].pearson == pytest.approx(float(shown))


def test_correlate_never_pools_criteria(facts, study, rater, cli):
    app = create_app(folder := facts(2), study=study('base = "webnlg"'))
    rater(app, "ann").work(lambda u: len(u["text"]) * (u["criterion"] == "Fluency"))
    assert cli("report", folder).status == 0
    for given in (folder, folder / "ratings.csv"):
        with pytest.raises(UsageError, match="choose one with --column"):
            correlate(given)
        found = correlate(given, column="fluency").correlations["rouge-l"]
        shown = table(folder, "ratings-by-fluency-correlation")["ROUGE-L"][0]
        assert found.pearson == pytest.approx(float(shown))


def rows_of(folder):
    with closing(sqlite3.connect(folder / store.FILE)) as database:
        query = "SELECT rater, item, source, kind, text, score, time FROM ratings"
        return database.execute(query).fetchall()


def test_a_released_store_is_read_as_it_is_and_migrates_whole(tmp_path, rater):
    folder = shutil.copytree(SAMPLES / "run-1", tmp_path / "run")
    before, rows, ratings = (folder / store.FILE).read_bytes(), rows_of(folder), store.read(folder)
    assert rank(folder)["overall"].systems[0].score == 3
    assert (folder / store.FILE).read_bytes() == before
    shown = rater(create_app(folder), "test").task()["units"]
    assert (rows_of(folder), store.read(folder)) == (rows, ratings)
    assert [(unit["text"], unit["score"]) for unit in shown if unit["score"]] == [("A cow.", 3)]


def test_a_released_rating_is_bound_to_its_references_before_they_change(facts):
    folder = facts(1, 1, source=None)
    shutil.copy(SAMPLES / "run-1" / store.FILE, folder)
    with closing(sqlite3.connect(folder / store.FILE)) as database, database:
        database.execute(
            "UPDATE ratings SET item = '1', source = '', text = 'Ann Lee was born in Oslo.'"
        )
    assert rank(folder)["overall"].systems[0].score == 3
    facts(1, 1, source=None, references=[["Bo is a cat."]])
    assert "kept, but not counted: 1" in (folder / "report.html").read_text()
    facts(1, 1, source=None)
    assert table(folder, "ratings")["secret-0"][0] == "3.0"


def test_the_second_format_still_opens(tmp_path):
    found = rank(shutil.copytree(SAMPLES / "run-2", tmp_path / "run"))
    assert {name: own.systems[0].name for name, own in found.items()} == dict.fromkeys(
        ["overall", "preference", "errors"], "mine"
    )
