import pytest

from nlgkit import UsageError
from nlgkit.eval.report import plots
from nlgkit.eval.runs.sweeps import expand


@pytest.mark.parametrize(
    ("grid", "specs"),
    [
        ("x", ["x"]),
        ("x:a=1|2,b=p|q", ["x:a=1,b=p", "x:a=1,b=q", "x:a=2,b=p", "x:a=2,b=q"]),
        ("x|y: a = 1 | 2", ["x:a=1", "x:a=2", "y:a=1", "y:a=2"]),
        ('x:a="1|2"|", "', ["x:a=1|2", 'x:a=", "']),
    ],
)
def test_a_grid_enters_every_combination(grid, specs):
    assert [spec for _, spec in expand(grid)] == specs


@pytest.mark.parametrize(
    ("grid", "cause"),
    [
        ("x:a=1|", "empty value"),
        ("x:a=1|1", "twice"),
        ("x:a=1,a=2", "comes twice"),
        ("x:" + ",".join(f"{key}=1|2" for key in "abcdefghij"), "1,024 systems"),
    ],
)
def test_a_slip_in_a_grid_is_named(grid, cause):
    with pytest.raises(UsageError, match=cause):
        expand(grid)


def test_a_score_is_plotted_against_each_option(world):
    run = world.cross(grid="x:more=10|9,planner=a|b")
    assert list(run.scores) == ["x-a-more=10", "x-b-more=10", "x-a-more=9", "x-b-more=9"]
    assert plots.options(run) == ["more", "planner"]
    plot = plots.swept(run, "more", "letters")
    lines = {series.name: [point[0] for point in series.points] for series in plot.series}
    assert (plot.ticks, lines) == (["9", "10"], {"x-a": [19, 20], "x-b": [39, 40]})
    assert (world.folder / "run/figures/letters-by-more.tex").is_file()


def test_a_large_sweep_lists_only_the_tests_against_the_best(world):
    run = world.cross(grid=f"x:more={'|'.join(map(str, range(30)))}", metrics="letters")
    tests = world.results()[0]["tests"]
    assert all("x-more=29" in (test["first"], test["second"]) for test in tests)
    assert run.test("letters", "x-more=1", "x-more=2").significant
