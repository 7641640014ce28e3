import csv
from dataclasses import replace

import pytest

from nlgkit.eval.rating import store
from nlgkit.eval.rating.store import parse_unit, text_unit
from nlgkit.eval.rating.summary import krippendorff_alpha, share_within
from nlgkit.eval.runs import folder as runfolder


def table(folder, name):
    with (folder / f"tables/{name}.csv").open(newline="", encoding="utf-8") as file:
        return {row[0]: row[1:] for row in csv.reader(file)}


@pytest.fixture
def rated(folder):
    """Two raters give `faithful` 4 and 4, and `dreamer` 1 and 2; one scores each parse by size."""
    run = runfolder.read_run(folder)
    store.create(folder)
    for n, item in enumerate(run.items):
        store.save(folder, "=ann", parse_unit(item), min(n + 1, 4))
        for row, scores in zip(run.systems, [(4, 4), (1, 2)], strict=True):
            for rater, score in zip(("=ann", "bob"), scores, strict=True):
                store.save(folder, rater, text_unit(item, row.texts[n]), score)
    return folder


def test_alpha_on_krippendorffs_own_example():
    """Four observers and twelve units, with gaps; the published ordinal alpha is 0.815."""
    units = "111 2232 3333 3333 2222 1234 4444 1121 2222 555 11 3"
    scores = [list(map(int, unit)) for unit in units.split()]
    assert krippendorff_alpha(scores) == pytest.approx(0.815, abs=0.0005)


def test_agreement_where_there_is_little_to_go_by():
    assert krippendorff_alpha([[1, 1], [4, 4]]) == 1
    assert krippendorff_alpha([[3, 3], [1]]) is None
    assert share_within([[1], [2]], 0) is None
    assert [share_within([[1, 2, 4], [3, 3]], points) for points in (0, 1)] == [25, 50]


def test_the_report_gains_the_papers_tables(rated, cli):
    assert "Nobody has rated" in (rated / "report.html").read_text()
    assert cli("report", rated).status == 0
    assert "25 ratings by" in (rated / "report.html").read_text()
    assert [row[0] for row in table(rated, "ratings").values()] == ["Mean", "4.0", "1.5", "2.8"]
    assert table(rated, "ratings-buckets")["Rated"] == ["1", "2", "3", "4+"]
    assert table(rated, "ratings-buckets")["the parse"] == ["1.0", "2.0", "3.0", "4.0"]
    assert table(rated, "ratings-agreement")["texts"][:3] == ["10", "50.0", "100.0"]
    assert float(table(rated, "ratings-correlation")["hallucination"][0]) == pytest.approx(-1)
    assert "\n'=ann," in (rated / "ratings.csv").read_text()


def test_ratings_follow_the_exact_text_into_a_new_run(rated, world):
    good, bad = world.generators
    generators = {"renamed": good, "dreamer": lambda scene: bad(scene) + "!"}
    world.compare(source=world.scenes[:5], generators=generators, output=rated)
    assert (table(rated, "ratings")["renamed"][0], table(rated, "ratings")["dreamer"][0]) == (
        "4.0",
        "",
    )
    assert "kept, but not counted: 10" in (rated / "report.html").read_text()
    world.compare(source=world.scenes[:5], output=rated)
    assert table(rated, "ratings")["dreamer"][0] == "1.5"


def test_ratings_do_not_follow_an_id_to_another_photo(rated, world):
    scenes = [replace(scene, image=world.scenes[-1].image) for scene in world.scenes[:5]]
    world.compare(source=scenes, output=rated)
    assert "kept, but not counted: 25" in (rated / "report.html").read_text()
