import pytest

from nlgkit import UsageError


@pytest.mark.parametrize(
    ("specs", "labels"),
    [
        (["x:planner=a", "x:planner=b", "y:planner=b"], ["x-a", "x-b", "y"]),
        (["x", "x:more=2,planner=b"], ["x", "x-b-more=2"]),
        (["x:more=2,planner=a", "x:more=2,planner=b"], ["x-a", "x-b"]),
        (["x=x:more=1", "mine=x:more=2", "y:more=3"], ["x", "mine", "y"]),
        (['x:planner="a:usage=C:\\data\\u.json"', "x:planner=a"], ["x-a-usage=u", "x-a"]),
        (["x:url=one/lm.arpa.gz", "x:url=two/LM.arpa"], ["x-url=one_lm", "x-url=two_LM"]),
        (["x:url=0.5", "x:url=a<b>|*c."], ["x-url=0.5", "x-url=a_b_c"]),
        (
            [
                "x:url=http://me:hunter2@one:80/hunter2?key=hunter2",
                "x:url=me:hunter2@two?k=hunter2",
            ],
            ["x-url=one_80", "x-url=two"],
        ),
        (["x:api_key=hunter2", "x:api_key=hunter3"], ["x-api_key", "x-api_key(2)"]),
    ],
)
def test_specs_of_one_generator_get_labels_that_are_file_names(world, specs, labels):
    assert list(world.cross(*specs, samples=0).scores) == labels
    assert {path.stem for path in (world.folder / "run/outputs").iterdir()} == set(labels)


def test_an_option_that_is_a_secret_is_not_saved(world):
    result = world.cross("x:api_key=hunter2", "x:api_key=hunter3")
    assert "hunter" not in result.report.read_text() + (world.folder / "run/run.jsonl").read_text()


def test_the_same_spec_twice_is_refused(world):
    with pytest.raises(UsageError, match="two systems are named 'x-b-more=1'"):
        world.cross("x", "x:more=1,planner=b", "x:planner=b,more=1")
