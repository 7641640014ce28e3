import json

import pytest

import nlgkit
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


def test_rows_without_ids_are_matched_by_their_content(tmp_path):
    rows = [f"<<{noun}>,on,<bench>>" for noun in ("dog", "cat", "cow")]
    for name, own in (("old", rows), ("new", ["<sheep>", *rows[::-1]])):
        nlgkit.compare(own, generators="triples", output=tmp_path / name)
    found = diff(tmp_path / "old", tmp_path / "new")
    assert (found.items, found.texts) == (3, [])


def test_a_system_that_was_renamed_by_a_later_one_is_found(world):
    for name, specs in (("old", ["x:more=1"]), ("new", ["x:more=1", "x"])):
        world.cross(*specs, output=world.folder / name)
    assert not diff(world.folder / "old", world.folder / "new").texts


def test_what_could_not_be_checked_does_not_pass(world, cli):
    world.cross("x", "triples", output=(old := world.folder / "old"))
    plugin = world.folder / "crossed.py"
    plugin.write_text(plugin.read_text().replace("self.more = more", "1 / 0"))
    options = {"plugins": plugin, "metrics": ["letters", "hallucination"]}
    world.compare(generators=["x", "triples"], output=(new := world.folder / "new"), **options)
    result = cli("diff", old, new, "--fail-on-loss")
    assert (result.status, "Could not be checked: x and letters." in result.out) == (1, True)


def test_too_few_items_to_tell_are_named(world, cli):
    for name, generator in zip(("old", "new"), world.generators, strict=True):
        world.compare(source=world.scenes[:5], generators=generator, output=world.folder / name)
    assert "none could be" in cli("diff", world.folder / "old", world.folder / "new").out


@pytest.mark.parametrize("other", ["items", "tokenizer"])
def test_runs_that_were_scored_unlike_are_scored_alike(world, runs, other):
    changes = {"source": world.scenes[:4:-1]} if other == "items" else {"tokenize": "none"}
    found = diff(*runs(world.generators[0], world.generators[0], **changes))
    assert all(change.old == pytest.approx(change.new) for change in found.scores)
    assert "scored again" in found.notices[-1]
