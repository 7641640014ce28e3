"""Writing a run folder so that nothing is lost, and opening one."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from itertools import chain
from pathlib import Path

from nlgkit.errors import InputError, OutputError
from nlgkit.eval.rating import store
from nlgkit.eval.report.page import REPORT, REPORT_FILES, report_files
from nlgkit.eval.run import Run
from nlgkit.eval.runfolder import _results as results
from nlgkit.eval.runfolder._record import read_run, to_records
from nlgkit.formats.files import refuse_overwrite, write_atomic
from nlgkit.formats.records import check_format, json_line, read_json
from nlgkit.formats.text import PathLike
from nlgkit.progress import Progress

RUN = "run.jsonl"
# What a file manager or an interrupted first run may leave in a folder that is otherwise empty.
_LITTER = (".DS_Store", "Thumbs.db", ".nlgkit-*.tmp")
_SUBFOLDERS = ("outputs", "tables")


def check(folder: Path, inputs: Iterable[PathLike] = ()) -> None:
    """Raise unless a run can be written here without harm. It costs little, so call it early."""
    try:
        if folder.exists() and not folder.is_dir():
            raise OutputError(f"{folder}: this is a file; name a folder for the run")
        if folder.exists() and _systems(folder) is None and not _is_empty(folder):
            cause = "this folder holds other files and is not a run folder"
            raise OutputError(f"{folder}: {cause}; name a new or an empty one")
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise OutputError(f"{folder}: cannot be written: {error.strerror or error}") from error
    inputs = list(inputs)
    names = (RUN, results.SCORES, results.SCENES, results.ITEMS, *REPORT_FILES)
    for path in (*(folder / name for name in names), *folder.glob("outputs/*.jsonl")):
        try:
            refuse_overwrite(path, inputs)
        except OutputError:
            cause = "this input lies in the run folder, where the new run would replace it"
            raise OutputError(f"{path}: {cause}; name another folder") from None
    store.read(folder)  # unreadable ratings would otherwise stop the run at its very end


def write(run: Run, folder: Path, progress: Progress | None = None) -> None:
    """Replace the run in `folder`. Ratings, and files of the user's own, stay."""
    earlier = [results.output_file(name) for name in _systems(folder) or ()]
    files = chain(
        _report(run, folder, progress),
        [(RUN, map(json_line, to_records(run, folder)))],
        results.result_files(run),
    )
    _replace(folder, files, [*REPORT_FILES, *earlier])


def read(folder: Path) -> Run:
    if not folder.is_dir():
        raise InputError("no such folder", folder)
    if _systems(folder) is None or not (folder / RUN).is_file():
        raise InputError("is not a run folder; `nlgkit compare ... -o DIR` makes one", folder)
    return read_run(folder / RUN)


def rebuild_report(folder: Path, progress: Progress | None = None) -> Path:
    """Write the report and its tables anew, with the ratings given so far."""
    _replace(folder, _report(read(folder), folder, progress), REPORT_FILES)
    return folder / REPORT


def _report(run: Run, folder: Path, progress: Progress | None) -> list[tuple[str, Iterable[str]]]:
    files = report_files(run, store.read(folder), folder, progress)
    return [(name, [text]) for name, text in files]


def _replace(folder: Path, files: Iterable[tuple[str, Iterable[str]]], old: Iterable[str]) -> None:
    """No file takes its place until all are written, so a full disk leaves the old run whole.

    They then land last one first, so that `scores.json` marks the folder as ours from the start.
    """
    written = []
    with ExitStack() as drafts:
        for name, pieces in files:
            draft = drafts.enter_context(write_atomic(folder / name))
            draft.writelines(piece.encode("utf-8", "backslashreplace") for piece in pieces)
            draft.flush()
            written.append(folder / name)
    for path in {folder / name for name in old}.difference(written):
        with suppress(OSError):
            # Where case is ignored, the old Glue.jsonl is the new glue.jsonl.
            if not any(map(path.samefile, written)):
                path.unlink()


def _systems(folder: Path) -> list[str] | None:
    """The systems of the run that is there, or None if the folder holds no run."""
    path = folder / results.SCORES
    try:
        record = read_json(path) if path.is_file() else None
    except InputError:
        return None
    if not isinstance(record, dict) or not isinstance(record.get("format"), int):
        return None
    check_format(record["format"], results.FORMAT, path)
    return list(record["systems"]) if isinstance(record.get("systems"), dict) else None


def _is_empty(folder: Path) -> bool:
    return all(
        _is_empty(path)
        if path.name in _SUBFOLDERS and path.is_dir()
        else any(map(path.match, _LITTER))
        for path in folder.iterdir()
    )
