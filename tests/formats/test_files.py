import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlgkit import OutputError
from nlgkit.formats import files
from nlgkit.formats.files import refuse_overwrite, safe_name, write_atomic, write_text

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


@pytest.mark.parametrize("nameless", [True, False])
def test_an_interrupted_write_keeps_the_old_file(save, tmp_path, monkeypatch, nameless):
    if not nameless:
        monkeypatch.setattr(files, "_open_nameless", lambda folder: None)
    path = save("out", "old")
    with pytest.raises(KeyboardInterrupt), write_atomic(path) as stream:
        stream.write(b"new")
        raise KeyboardInterrupt
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("out", "old")]
    write_text(path, "new")
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("out", "new")]


@linux
def test_a_killed_write_leaves_nothing(tmp_path):
    script = (
        "import os, sys; from nlgkit.formats.files import write_atomic\n"
        "with write_atomic(sys.argv[1]) as f: f.write(b'half'); f.flush(); os.kill(os.getpid(), 9)"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path / "out"]).returncode == -9
    assert not list(tmp_path.iterdir())


@linux
def test_a_full_disk_is_our_own_error():
    with pytest.raises(OutputError, match="No space left"):
        write_text("/dev/full", "text")


def test_a_link_is_written_through_and_the_mode_kept(save, tmp_path):
    target = save("real", "old")
    target.chmod(0o600)
    (tmp_path / "link").symlink_to(target)
    write_text(tmp_path / "link", "new")
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("new", 0o600)


def test_an_input_is_known_under_any_name(save, tmp_path):
    source = save("in", "x")
    os.link(source, tmp_path / "other")
    refuse_overwrite(save("out", "x"), [source, None, tmp_path / "missing"])
    with pytest.raises(OutputError, match="also an input"):
        refuse_overwrite(tmp_path / "other", [source])


@given(st.lists(st.text("./\\a_ :\0é\udc80", max_size=300), min_size=2, max_size=2, unique=True))
def test_a_safe_name_stays_inside_and_distinct(names):
    first, second = map(safe_name, names)
    assert first != second
    assert Path(first).name == first
    assert first.strip(".")
    assert "\0" not in first and "\\" not in first and len(first.encode()) < 200
