"""Replacing many files of a folder as one step, whenever the process may be killed.

No rename moves two files, and swapping the folder itself would strand a shell that stands in it.
So each name first becomes a link, through one link `current`, to what it holds now. One rename
then turns `current` to the new files, and the names become plain files again. At each moment all
names give the old files, or all give the new. The next writer finishes what a killed one left.

Where a file system has no links, the new files are moved in one by one, and a kill leaves a mix
until then.
"""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

WORK = ".nlgkit-switch"


@contextmanager
def drafting(folder: Path) -> Iterator[Path]:
    """A folder for the new files. Unless `switch` is called, nothing comes of them."""
    finish(folder)
    try:
        (folder / WORK / "new").mkdir(parents=True)
        yield folder / WORK / "new"
    finally:
        finish(folder)


def switch(folder: Path, names: Collection[str]) -> None:
    """Each name takes its draft's content, or goes if it has no draft."""
    work = folder / WORK
    try:
        (work / "old").mkdir()
        (work / "current").symlink_to("old", target_is_directory=True)
        for name in (name for name in names if (folder / name).is_file()):
            _copy(folder / name, work / "old" / name)
        linked = True
    except OSError:
        (work / "current").unlink(missing_ok=True)
        linked = False
    (work / "draft").write_text(json.dumps(sorted(names)), encoding="utf-8")
    (work / "draft").replace(work / "names")
    if not linked:
        (work / "new").rename(work / "current")
        return
    for name in names:
        (folder / name).parent.mkdir(exist_ok=True)
        through = work.resolve() / "current" / name
        _link(os.path.relpath(through, (folder / name).parent.resolve()), folder / name)
    _link("new", work / "current")


def finish(folder: Path) -> None:
    work, current = folder / WORK, folder / WORK / "current"
    if (work / "names").is_file() and current.is_dir():
        names = json.loads((work / "names").read_text(encoding="utf-8"))
        # What goes, goes first: where case is ignored, the old Glue.jsonl is the new glue.jsonl.
        for name in sorted(names, key=lambda name: (current / name).is_file()):
            path = folder / name
            if ".." in Path(name).parts or not path.is_relative_to(folder):
                continue
            if current.is_symlink() and not path.is_symlink():
                continue  # it was never turned, or is done, or the user has saved over it since
            if (current / name).is_file():
                _copy(current / name, _draft_of(path))
                _draft_of(path).replace(path)
            else:
                path.unlink(missing_ok=True)
    # Without this file, a half-deleted `current` is never taken for a run that lacks those files.
    (work / "names").unlink(missing_ok=True)
    shutil.rmtree(work, ignore_errors=True)


def _link(target: str, path: Path) -> None:
    _draft_of(path).unlink(missing_ok=True)
    _draft_of(path).symlink_to(target, target_is_directory=target == "new")
    _draft_of(path).replace(path)


def _draft_of(path: Path) -> Path:
    return path.with_name(".nlgkit-switch.tmp")


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    target.unlink(missing_ok=True)
    with suppress(OSError):
        return os.link(source.resolve(), target)
    shutil.copy2(source, target)
    return None
