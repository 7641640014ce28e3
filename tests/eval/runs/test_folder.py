import csv
import errno
import json
import ntpath
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import nlgkit
from nlgkit import InputError, OutputError
from nlgkit.eval.rating import store
from nlgkit.eval.runs import folder as runfolder
from nlgkit.eval.runs.record import read_run
from nlgkit.formats.scenes import read_scenes
from nlgkit.formats.texts import read_outputs

SAMPLE = Path(__file__).parents[2] / "samples" / "run-1"


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_the_fixed_files_read_back(world):
    run = world.folder / "deep/run"
    result = world.compare(output=run)
    scores = json.loads((run / "scores.json").read_text())
    with (run / "items.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert (scores["format"], list(scores["systems"])) == (1, ["faithful", "dreamer"])
    assert scores["systems"]["dreamer"]["cider"] == result.scores["dreamer"]["cider"].record()
    assert list(read_scenes(run / "scenes.jsonl")) == world.scenes
    assert read_outputs(run / "outputs/dreamer.jsonl").values == result.texts("dreamer")
    assert len(rows) == 60
    assert (rows[1]["id"], rows[1]["system"], rows[1]["hallucination"]) == (
        "p0",
        "dreamer",
        "100.0",
    )
    assert result.report == run / "report.html"


def test_a_rebuilt_report_is_the_same_from_any_directory(world, monkeypatch, cli):
    monkeypatch.chdir(world.folder)
    scenes = [replace(scene, image=f"photos/{scene.id}.png") for scene in world.scenes]
    world.compare(source=scenes, output="run")
    before = contents(world.folder / "run")
    (world.folder / "run/report.html").unlink()
    monkeypatch.chdir(world.folder / "photos")
    assert cli("report", "../run").status == 0
    assert contents(world.folder / "run") == before


def test_a_run_moved_with_its_photos_still_finds_them(world):
    world.compare(output=world.folder / "run")
    for name in ("run", "photos"):
        shutil.move(world.folder / name, world.folder / "elsewhere" / name)
    image = runfolder.read_run(world.folder / "elsewhere/run").items[0].scene.image
    assert Path(image).samefile(world.folder / "elsewhere/photos/p0.png")


def test_a_new_run_clears_the_old_and_keeps_the_users_files(world):
    run = world.folder / "run"
    world.compare(output=run)
    for name in ("notes.txt", "outputs/mine.jsonl", "tables/final.tex"):
        (run / name).write_text("mine")
    world.compare(output=run, generators=["triples"], metrics=["cider"])
    assert {path.name for path in (run / "outputs").iterdir()} == {"mine.jsonl", "triples.jsonl"}
    assert not (run / "tables/bleu-1.md").exists()
    assert (run / "notes.txt").read_text() == (run / "tables/final.tex").read_text() == "mine"


@pytest.mark.parametrize("name", ["thesis.tex", "report.html", "scores.json", "outputs/a.jsonl"])
def test_a_folder_that_is_no_run_is_left_alone(world, name):
    path = world.folder / "mine" / name
    path.parent.mkdir(parents=True)
    path.write_text("{}")
    with pytest.raises(OutputError, match="not a run folder"):
        world.compare(output=world.folder / "mine")
    assert contents(world.folder / "mine") == {Path(name): b"{}"}


@pytest.mark.parametrize("name", ["refs.jsonl", "refs.jsonl/run"])
def test_a_file_is_no_folder(world, name):
    with pytest.raises(OutputError, match=r"refs\.jsonl"):
        world.compare(output=world.folder / name)


def test_no_input_is_overwritten(world):
    run = world.folder / "run"
    world.compare(output=run)
    before = contents(run)
    for changes in (
        {"source": run / "scenes.jsonl"},
        {"systems": {"old": str(run / "outputs/dreamer.jsonl")}},
    ):
        with pytest.raises(OutputError, match="input"):
            world.compare(output=run, **changes)
        with pytest.raises(OutputError, match="input"):
            world.compare(**changes).save(run)
    assert contents(run) == before


def test_odd_names_and_ids_stay_inside_and_distinct(world):
    names = ["../up", "..", "/abs/olute", "a/b", "a\\b", "con", "x" * 400, "nul\0", "\udcff"]
    scenes = [replace(scene, id=f"../../{scene.id}") for scene in world.scenes[:2]]
    before = contents(world.folder)
    run = world.folder / "a/b/run"
    generators = dict.fromkeys(names, world.generators[0])
    world.compare(source=scenes, references=None, generators=generators, output=run)
    new = contents(world.folder).keys() - before.keys()
    assert all(path.is_relative_to("a/b/run") for path in new)
    assert len(list((run / "outputs").iterdir())) == len(names)
    assert [row.name for row in runfolder.read_run(run).systems] == names


@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
@pytest.mark.parametrize("first_run", [True, False])
def test_a_fault_while_writing_changes_nothing(world, monkeypatch, fault, first_run):
    run = world.folder / "run"
    if not first_run:
        world.compare(output=run)
    before = contents(run)
    real = runfolder._write

    def failing(path, pieces):
        real(path, pieces)
        if path.name == "items.csv":
            raise fault

    with monkeypatch.context() as patch, pytest.raises((OutputError, KeyboardInterrupt)):
        patch.setattr(runfolder, "_write", failing)
        world.compare(output=run, generators=["triples"])
    assert contents(run) == before
    assert world.compare(output=run).report.is_file()


@pytest.mark.parametrize("name", ["scores.json", "run.jsonl"])
def test_a_newer_format_is_refused(tmp_path, cli, name):
    run = shutil.copytree(SAMPLE, tmp_path / "run")
    (run / name).write_text((run / name).read_text().replace('"format": 1', '"format": 9', 1))
    result = cli("report", run)
    assert result.status == 2
    assert "format 9 is newer" in result.err


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: text.splitlines()[0],
        lambda text: "\n".join(text.splitlines()[:-1]),
        lambda text: text.replace('"A cow."', "7"),
    ],
)
def test_a_cut_or_edited_run_is_refused(tmp_path, spoil):
    run = shutil.copytree(SAMPLE, tmp_path / "run")
    (run / "run.jsonl").write_text(spoil((run / "run.jsonl").read_text()))
    with pytest.raises(InputError, match="damaged"):
        runfolder.read_run(run)


def test_any_text_reads_back_even_with_other_line_ends(world):
    texts = ["cafe\u0301 \u201cq\u201d", "a\r\nb\u2028c\x85", "\udcff\0 \U0001f600", "Ã©\ufeff"]
    run, answers = world.folder / "run", iter(texts)
    world.compare(source=world.scenes[:4], generators=lambda scene: next(answers), output=run)
    (run / "run.jsonl").write_bytes((run / "run.jsonl").read_bytes().replace(b"\n", b"\r\n"))
    assert runfolder.read_run(run).systems[0].texts == texts


def test_the_first_format_still_opens(tmp_path):
    folder = shutil.copytree(SAMPLE, tmp_path / "run")
    run = runfolder.read_run(folder)
    assert [list(row.texts) for row in run.systems] == [
        ["A dog on a couch.", "A cow."],
        ["dog on couch", "cow"],
    ]
    assert [(r.rater, r.unit.text, r.score) for r in store.read(folder)] == [("test", "A cow.", 3)]
    assert "1 rating by" in runfolder.rebuild_report(folder).read_text()


def test_a_run_opens_though_its_photos_were_on_another_drive(tmp_path, monkeypatch):
    scene = nlgkit.Scene("a", [nlgkit.Entity("e1", "dog")], image=str(tmp_path / "gone.jpg"))
    nlgkit.compare(scene, generators="triples", output=tmp_path / "run")
    monkeypatch.setattr("os.path.relpath", lambda *_: ntpath.relpath("D:/a.jpg", "C:/run"))
    assert read_run(tmp_path / "run").items[0].scene.image == scene.image
