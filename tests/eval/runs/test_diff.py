import json

import pytest

from nlgkit.eval import diff


@pytest.fixture
def runs(world):
    """Two runs of one system, `mine`."""

    def make(old, new, **changes):
        world.compare(generators={"mine": old}, output=world.folder / "old")
        world.compare(generators={"mine": new}, output=world.folder / "new", **changes)
        return world.folder / "old", world.folder / "new"

    return make


def test_only_a_significant_loss_fails_and_only_when_asked(world, runs, cli):
    old, new = runs(*world.generators)
    assert cli("diff", old, new).status == 0
    assert cli("diff", new, old, "--fail-on-loss").status == 0
    result = cli("diff", old, new, "--fail-on-loss", "-m", "hallucination")
    assert (result.status, "Significantly worse: mine on hallucination" in result.out) == (1, True)


def test_one_changed_text_is_shown_and_is_no_loss(world, runs, cli):
    good = world.generators[0]
    old, new = runs(good, lambda scene: "Zebras." if scene.id == "p7" else good(scene))
    result = cli("diff", old, new, "--fail-on-loss", "--json")
    [text] = json.loads(result.out)["texts"]
    assert (result.status, text["id"], text["new"], text["gain"] < 0) == (0, "p7", "Zebras.", True)


def test_its_scores_and_its_test_are_those_of_one_run_with_both(world, runs):
    [change] = diff(*runs(*world.generators), metrics="bleu-1", samples=200).scores
    both = world.compare()
    scores = [both.scores[name]["bleu-1"].score for name in ("faithful", "dreamer")]
    assert [change.old, change.new] == pytest.approx(scores)
    assert change.p == both.test("bleu-1", "faithful", "dreamer").p


@pytest.mark.parametrize("other", ["items", "tokenizer"])
def test_runs_that_were_scored_unlike_are_scored_alike(world, runs, other):
    changes = {"source": world.scenes[:4:-1]} if other == "items" else {"tokenize": "none"}
    found = diff(*runs(world.generators[0], world.generators[0], **changes))
    assert all(change.old == pytest.approx(change.new) for change in found.scores)
    assert "scored again" in found.notices[-1]
