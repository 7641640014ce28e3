import json
import shutil
from itertools import combinations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import nlgkit
from nlgkit.eval.comparison import Score, SystemRow
from nlgkit.eval.scoring.grid import crossing
from nlgkit.facts import Phrases

WHOLE = [f"{realizer}:planner={planner}" for realizer in "xyz" for planner in "ab"]


def saved(world):
    return json.loads((world.folder / "run/scores.json").read_text())["grid"]


def test_the_spread_worked_by_hand(world):
    """Around a mean of 40, the planners' means are 30 and 50, and the realizers' 20, 40 and 60.

    The sums of squares are 3 * 200 and 2 * 800, of 900 + 400 + 400 + 100 + 400 + 400.
    """
    result = world.cross(*WHOLE, "triples")
    grid = saved(world)
    assert (grid["planners"], grid["realizers"]) == (["a", "b"], ["x", "y", "z"])
    assert grid["systems"] == [["x-a", "y-a", "z-a"], ["x-b", "y-b", "z-b"]]
    shares = [grid["spread"]["letters"][key] for key in ("planner", "realizer", "interaction")]
    assert shares == pytest.approx([600 / 26, 1600 / 26, 400 / 26])
    assert grid["spread"]["hallucination"] == {"reason": "the scores do not vary"}
    printed = " ".join(str(result).split())
    assert "23% comes from the planner, 62% from the realizer, and 15% from how" in printed
    assert "gaps" not in printed
    tables = world.folder / "run/tables"
    assert "| letters | 2 by 3 | 23.1 | 61.5 | 15.4 |" in (tables / "spread.md").read_text()
    assert "letters,a,10.0,10.0,10.0,20.0," in (tables / "grid.csv").read_text()


@pytest.mark.parametrize(
    "specs", [("x", "y", "z"), ("x", "x:planner=b"), ("x", "x:planner=c", "y"), ("triples",)]
)
def test_no_crossing_shows_no_grid(world, specs):
    world.cross(*WHOLE)
    result = world.cross(*specs)
    assert saved(world) is None
    assert "by planner and realizer" not in str(result) + result.report.read_text()
    assert not (world.folder / "run/tables/grid.md").exists()


def test_gaps_are_shown_and_the_complete_part_is_named(world):
    result = world.cross(*WHOLE, "x:planner=c")
    assert saved(world)["systems"][2] == ["x-c", None, None]
    assert saved(world)["spread"]["letters"]["planner"] == pytest.approx(600 / 26)
    assert "largest complete part: a and b with x, y and z." in " ".join(str(result).split())


def test_three_cells_have_no_spread(world):
    result = world.cross("x", "x:planner=b", "y")
    assert saved(world)["systems"] == [["x", None], ["x-b", "y"]]
    assert "cannot be divided" in " ".join(str(result).split())


def test_other_options_make_other_columns_and_rows(world):
    world.cross(
        *("x", "x:planner=b,more=0", "x:more=1", "x:more=1,planner=b", "again=x"),
        'x:planner="a:usage=data/mine.json"',
    )
    grid = saved(world)
    assert grid["planners"] == ["a", "b", "a-usage=mine"]
    assert grid["realizers"] == ["x", "x-more=1", "x (again)"]
    assert grid["systems"][0] == ["x", "x-more=1", "again"]


def test_instances_are_told_apart_by_what_they_hold(world):
    class Mine(nlgkit.Realizer):
        name = "mine"

        def __init__(self, planner, size=1, phrases=None):
            self.planner = type("Fixed", (nlgkit.Planner,), {"name": planner})()
            self._size, self.phrases = size, phrases or Phrases()

        def generate(self, scene):
            return "a dog"

    other = Phrases()
    other.usages["near"] = None
    made = [Mine("a"), Mine("b"), Mine("a", size=2), Mine("c", phrases=other)]
    world.compare(generators=dict(zip("pqrs", made, strict=True)), output=world.folder / "run")
    assert saved(world)["systems"] == [["p", "r", None], ["q", None, None], [None, None, "s"]]


def test_the_record_keeps_the_grid(world, cli):
    world.cross(*WHOLE)
    before = (world.folder / "run/tables/grid.md").read_text()
    shutil.rmtree(world.folder / "run/tables")
    assert cli("report", world.folder / "run").status == 0
    assert (world.folder / "run/tables/grid.md").read_text() == before


@given(st.sets(st.tuples(st.sampled_from("abcd"), st.sampled_from("wxyz")), min_size=5))
def test_the_complete_part_is_the_largest_of_all(pairs):
    rows = [
        SystemRow(p + r, "generator", planner=p, realizer=r, scores={"m": Score(n, "")})
        for n, (p, r) in enumerate(sorted(pairs))
    ]
    sides = ([c for n in (2, 3, 4) for c in combinations(side, n)] for side in ("abcd", "wxyz"))
    sizes = [len(p) * len(r) for p, r in product(*sides) if set(product(p, r)) <= pairs]
    found = crossing(rows).spread("m")
    if not sizes:
        assert isinstance(found, str)
        return
    assert set(product(found.planners, found.realizers)) <= pairs
    assert len(found.planners) * len(found.realizers) == max(sizes)
    assert found.planner + found.realizer + found.interaction == pytest.approx(100)
