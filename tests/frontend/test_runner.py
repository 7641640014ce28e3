"""Jobs, the cache, and runs that end early, all with the real networks."""

import shutil
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import nlgkit
from nlgkit import InputError, Settings, UsageError
from nlgkit.frontend.base import Chosen, Default
from nlgkit.frontend.cache import fingerprint
from nlgkit.frontend.model_files import save_arrays
from nlgkit.frontend.runner import parse_photos
from nlgkit.frontend.vision.things import Judge

NLGKIT = Path(sys.executable).with_name("nlgkit")


def nouns(scene):
    return [entity.noun for entity in scene.entities]


def test_any_number_of_jobs_and_the_cache_give_the_same_scenes(photos, looks, cache):
    folder = photos(4)
    one = nlgkit.parse(folder, settings=Settings(jobs=1, cache=False))
    assert [scene.id for scene in one] == ["00", "01", "02", "03"]
    assert nouns(one[0]) == ["cat"]
    assert not (cache / "photos").exists()
    assert nlgkit.parse(folder, settings=Settings(jobs=3)) == one
    assert nlgkit.parse(folder) == one
    assert len(looks) == 8


def test_the_cache_goes_by_content(photos, looks, cache):
    cat, person = sorted(photos(2).iterdir())
    [first] = nlgkit.parse(cat)
    [moved] = nlgkit.parse(shutil.copy(cat, "moved.jpg"))
    assert (moved, len(looks)) == (replace(first, id="moved", image="moved.jpg"), 1)

    [entry] = cache.glob("photos/*/*/*")
    entry.write_text('{"size": [')
    assert (nlgkit.parse(cat), len(looks)) == ([first], 2)

    shutil.copy2(person, cat)
    assert "person" in nouns(nlgkit.parse(cat)[0])


def test_a_changed_model_is_not_answered_from_the_cache(photos):
    folder, judge, settings = photos(1), Judge.load(None), Settings(things="own.npz")
    save_arrays("own.npz", "things", judge.arrays())
    assert "cat" in nouns(nlgkit.parse(folder, settings=settings)[0])
    doubter = replace(judge, biases=np.full_like(judge.biases, -99))
    save_arrays("own.npz", "things", doubter.arrays())
    assert "cat" not in nouns(nlgkit.parse(folder, settings=settings)[0])


def test_each_setting_that_matters_has_entries_of_its_own():
    base = Settings(precision="int8")
    changes = [{}, {"precision": "float32"}, {"device": "cuda"}, {"scene_node": False}]
    assert len({fingerprint(replace(base, **each)) for each in changes}) == 4
    assert fingerprint(replace(base, jobs=7, crf="own.json")) == fingerprint(base)


def test_a_cache_that_cannot_be_written_loses_no_result(photos, cache, caplog):
    (cache / "photos").touch()
    assert len(nlgkit.parse(photos(2))) == 2
    assert caplog.text.count("not being cached") == 1


def test_photos_are_parsed_only_as_they_are_asked_for(photos, looks):
    scenes = parse_photos([photos(20)], Chosen(Default(), "default"), Settings(jobs=1))
    assert next(scenes).id == "00"
    del scenes
    assert len(looks) < 5


def test_a_bad_photo_raises_or_is_collected(photos):
    folder, failures = photos(0), []
    (folder / "bad.jpg").write_text("no photo")
    with pytest.raises(InputError, match=r"bad\.jpg: is not a photo"):
        nlgkit.parse(folder)
    assert nlgkit.parse(folder, failures=failures) == []
    assert [failure.id for failure in failures] == ["bad"]


@pytest.mark.parametrize("wrong", [{"jobs": 0}, {"precision": "int4"}])
def test_wrong_settings(wrong):
    with pytest.raises(UsageError, match=next(iter(wrong))):
        Settings(**wrong)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_leaves_no_half_file_and_goes_on(photos, cache, cli, looks, how):
    folder = photos(7)
    Path("scenes.jsonl").write_text("earlier")
    run = subprocess.Popen(
        [NLGKIT, "parse", folder, "-o", "scenes.jsonl", "--jobs", "1"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while run.poll() is None and len(list(cache.glob("photos/*/*/*.json"))) < 2:
        time.sleep(0.02)
    run.send_signal(how)
    assert b"Traceback" not in run.communicate()[1]
    assert Path("scenes.jsonl").read_text() == "earlier"
    assert sorted(path.name for path in Path().iterdir()) == ["photos", "scenes.jsonl"]

    done = len(list(cache.glob("photos/*/*/*.json")))
    assert cli("parse", folder, "-o", "scenes.jsonl").status == 0
    assert len(looks) == 7 - done <= 5
    assert len(Path("scenes.jsonl").read_text().splitlines()) == 7
