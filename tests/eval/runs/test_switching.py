"""A run folder is one whole run, whatever stops its writer or runs beside it."""

import itertools
import os
import shutil
import time
from pathlib import Path

import pytest

from nlgkit import OutputError
from nlgkit.eval.runs import switching
from nlgkit.eval.runs.folder import holding

OLD = {"scores.json": "old", "report.html": "old", "outputs/gone.jsonl": "old"}
NEW = {"scores.json": "new", "report.html": "new", "tables/fresh.md": "new"}
ROAMING = """
import os, nlgkit
os.chdir("photos")

class Roaming(nlgkit.Generator):
    name = "roaming"
    def __init__(self, stop: bool = False):
        self.stop = stop
    def generate(self, scene):
        if self.stop and scene.id == "p3":
            raise KeyboardInterrupt
        return "here" if os.path.exists("p0.png") else "lost"

@nlgkit.hookimpl
def nlgkit_generators(): return [Roaming]
"""


def fill(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def seen(folder):
    return {name: (folder / name).read_text() for name in OLD | NEW if (folder / name).exists()}


def test_a_kill_at_any_step_leaves_the_old_run_or_the_new(tmp_path, monkeypatch):
    """A copy of the folder, taken before each call that changes it, is what a kill would leave."""
    fill(folder := tmp_path / "run", OLD)
    numbers, copying = itertools.count(), []

    def watched(real):
        def call(*arguments, **options):
            if not copying:
                copying.append(True)
                shutil.copytree(folder, tmp_path / f"kill-{next(numbers)}", symlinks=True)
                copying.clear()
            return real(*arguments, **options)

        return call

    with monkeypatch.context() as patch:
        for name in ("replace", "rename", "symlink", "link", "unlink", "rmdir"):
            patch.setattr(os, name, watched(getattr(os, name)))
        with switching.drafting(folder) as draft:
            fill(draft, NEW)
            switching.switch(folder, OLD | NEW)
    states = []
    for left in tmp_path.glob("kill-*"):
        states.append(seen(left))
        switching.finish(left)
        assert seen(left) == states[-1] in (OLD, NEW)
        assert not any((left / name).is_symlink() for name in OLD | NEW)
    assert (OLD in states, NEW in states, seen(folder)) == (True, True, NEW)


def test_without_links_the_files_still_arrive(tmp_path, monkeypatch):
    def refuse(*arguments, **options):
        raise PermissionError

    fill(tmp_path, OLD)
    for name in ("symlink", "link"):
        monkeypatch.setattr(os, name, refuse)
    with switching.drafting(tmp_path) as draft:
        fill(draft, NEW)
        switching.switch(tmp_path, OLD | NEW)
    assert seen(tmp_path) == NEW


def test_a_second_writer_is_refused(world):
    with holding(world.folder / "run"), pytest.raises(OutputError, match="another nlgkit"):
        world.compare(output=world.folder / "run")


def test_nothing_of_the_users_is_lost(world):
    world.compare(output=(run := world.folder / "run"))
    fill(run, dict.fromkeys(["ratings.csv", "outputs/triples.jsonl", "tables/profile.md"], "mine"))
    result = world.compare(output=run, generators="triples")
    kept = ["ratings.csv", "outputs/triples.jsonl", "tables/profile.yours.md"]
    assert [(run / name).read_text() for name in kept] == ["mine"] * 3
    assert "nlgkit's is triples.nlgkit.jsonl" in " ".join(result.notices)


def test_without_its_listing_a_run_is_still_replaced_whole_and_edits_are_kept(world):
    world.compare(output=(run := world.folder / "run"))
    (run / ".nlgkit-files.json").unlink()
    fill(run, {"tables/leaderboard.tex": "mine"})
    os.utime(run / "tables/leaderboard.tex", (time.time() + 60,) * 2)
    world.compare(output=run, generators="triples")
    assert (run / "tables/leaderboard.yours.tex").read_text() == "mine"
    assert "dreamer" not in (run / "figures/cider-by-system.tex").read_text()


def test_a_plugin_changes_the_working_folder_only_for_itself(world, cli, monkeypatch):
    monkeypatch.chdir(world.folder)
    Path("roaming.py").write_text(ROAMING)
    call = ["scenes.jsonl", "--plugin", "roaming.py", "-g", "roaming"]
    assert cli("compare", *call, "-o", "run").status == 0
    assert cli("generate", *call, "-o", "texts.jsonl").status == 0
    for name in ("run/outputs/roaming.jsonl", "texts.jsonl"):
        assert (world.folder / name).read_text().count("here") == 30


def test_ctrl_c_names_the_plugin_and_the_item(world, cli, monkeypatch):
    monkeypatch.chdir(world.folder)
    Path("roaming.py").write_text(ROAMING)
    result = cli(
        "compare", "scenes.jsonl", "--plugin", "roaming.py", "-g", "roaming:stop", "-o", "r"
    )
    assert (result.status, "roaming" in result.err, "p3" in result.err) == (130, True, True)
    assert not Path("r").exists()
