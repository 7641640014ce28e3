"""The run folder: who may write it, and which of its files are ours to replace."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import chain, count, takewhile
from pathlib import Path, PurePosixPath
from typing import Any

from filelock import FileLock, Timeout

from nlgkit.english import join
from nlgkit.errors import OutputError
from nlgkit.eval.comparison import Comparison
from nlgkit.eval.rating import store
from nlgkit.eval.rating.sheets import RATINGS
from nlgkit.eval.report.page import REPORT, report_files
from nlgkit.eval.runs import results, switching
from nlgkit.eval.runs.recipe import RECIPE, recipe_text, relative
from nlgkit.eval.runs.record import RUN, STATISTICS, no_run, read_run, record_files
from nlgkit.formats.files import refuse_overwrite
from nlgkit.formats.readings import Reading
from nlgkit.formats.records import check_format
from nlgkit.formats.text import PathLike
from nlgkit.progress import Progress, notify

Files = Iterable[tuple[str, Iterable[str | bytes]]]

#: Lists the files that we wrote, each with its digest. Any other is the user's.
LISTING, LISTING_FORMAT = ".nlgkit-files.json", 1
LOCK = ".nlgkit.lock"
# What a file manager or an interrupted first run may leave in a folder that is otherwise empty.
_LITTER = (".DS_Store", "Thumbs.db", ".nlgkit-*.tmp", LOCK, switching.WORK)
_SUBFOLDERS = ("outputs", "tables", "figures")
# A run is read by these names, so a file of the user's cannot keep one.
_FIXED = (RUN, STATISTICS, RECIPE, REPORT, results.SCORES)
# What a folder without a listing may hold of ours, beside each system's outputs.
_UNLISTED = (RUN, STATISTICS, REPORT, results.SCORES, results.SCENES, results.ITEMS)
_UNLISTED_TABLES = (
    *("leaderboard", "bleu-1", "significance", "buckets", "profile", "signatures", "identical"),
    *("grid", "spread", "ratings", "ratings-buckets", "ratings-agreement", "ratings-correlation"),
)
_LATER_FILES = (RECIPE, "figures/*-by-*.tex", "tables/by-*", "tables/ratings-*", "ratings-*.csv")
_UNKNOWN = "unknown"
_UNLISTED_RATINGS = b"rater,item,source,kind,text,score,time"


def check_folder(folder: Path, inputs: Iterable[PathLike] = ()) -> None:
    """Raise unless a run can be written here without harm. It costs little, so call it early."""
    with _writing(folder):
        if folder.exists() and not folder.is_dir():
            raise OutputError(f"{folder}: this is a file; name a folder for the run")
        if folder.exists() and systems_of(folder) is None and not _is_empty(folder):
            cause = "this folder holds other files and is not a run folder"
            raise OutputError(f"{folder}: {cause}; name a new or an empty one")
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        tempfile.TemporaryFile(dir=nearest).close()
    inputs = list(inputs)
    for path in (folder / name for name in _ours(folder)):
        try:
            refuse_overwrite(path, inputs)
        except OutputError:
            cause = "this input lies in the run folder, where the new run would replace it"
            raise OutputError(f"{path}: {cause}; name another folder") from None
    store.read(folder)  # unreadable ratings would otherwise stop the run at its very end


@contextmanager
def holding(folder: Path, *, wait: bool = False) -> Iterator[None]:
    """No other process writes the folder meanwhile. If no run comes of it, no trace is left."""
    whole = folder.absolute()
    made = list(takewhile(lambda path: not path.exists(), (whole, *whole.parents)))
    lock = FileLock(whole / LOCK)
    with _writing(folder):
        whole.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            if not wait:
                cause = "another nlgkit is writing this folder; wait for it, or name another"
                raise OutputError(f"{folder}: {cause}") from None
            notify(f"Waiting for another nlgkit to finish with {folder}.")
            lock.acquire()
    try:
        with _writing(folder):
            switching.finish(whole)
        yield
    finally:
        if not (whole / RUN).exists():
            with suppress(OSError):
                (whole / LOCK).unlink()
                for path in made:
                    path.rmdir()
        lock.release()


def tell_dropped(folder: Path, names: Iterable[str]) -> None:
    """Says which systems of the run that is there are not among `names`."""
    staying = set(names)
    if dropped := [name for name in systems_of(folder) or () if name not in staying]:
        notify(
            f"This run replaces the one in {folder}, and drops {join(dropped)}. "
            f"With --add, a run keeps what it has."
        )


def write_run(run: Comparison, folder: Path, progress: Progress | None = None) -> None:
    """Replace the run in a folder that is being held. Ratings, and the user's own files, stay."""
    run = replace(run, readings=tuple(map(_without_folders, run.readings)))
    recipe = [(RECIPE, [recipe_text(relative(r, folder))])] if (r := run._making.recipe) else []
    store.upgrade(folder)
    report = report_files(run, store.read(folder), folder, progress)
    files: Files = chain(report, record_files(run, folder), recipe, results.result_files(run))
    _replace(folder, files, lambda name: True)


def rebuild_report(folder: Path, progress: Progress | None = None) -> Path:
    """Write the report and its tables anew, with the ratings given so far."""

    def is_report(name: str) -> bool:
        return name == REPORT or name.startswith(("tables/", "figures/", "ratings"))

    require_run(folder)
    with holding(folder, wait=True):
        _replace(
            folder, report_files(read_run(folder), store.read(folder), folder, progress), is_report
        )
    return folder / REPORT


def is_ours(folder: Path, file: Path) -> bool:
    names = (*_ours(folder), store.FILE, LISTING)
    return any(os.path.realpath(folder / name) == os.path.realpath(file) for name in names)


def require_run(folder: Path) -> None:
    if systems_of(folder) is None and not (folder / switching.WORK).is_dir():
        raise no_run(folder)


def systems_of(folder: Path) -> list[str] | None:
    """The systems of the run that is there, or None if the folder holds no run."""
    record = _json(folder / results.SCORES)
    if not isinstance(record.get("format"), int):
        return None
    check_format(record["format"], results.FORMAT, folder / results.SCORES)
    return list(systems) if isinstance(systems := record.get("systems"), dict) else None


def _without_folders(reading: Reading) -> Reading:
    """A run folder is passed around, so it names a file by its last part alone."""
    name = Path(os.path.abspath(reading.name)).name if reading._is_file else reading.name  # noqa: PTH100
    return replace(reading, name=name or reading.name)


def _replace(folder: Path, files: Files, is_replaced: Callable[[str], bool]) -> None:
    """No file takes its place until all are written, so a full disk leaves the old run whole."""
    ours = _ours(folder)
    old = {name: digest for name, digest in ours.items() if is_replaced(name)}
    folded, new = set(map(str.casefold, ours)), {}
    with _writing(folder), switching.drafting(folder) as draft:
        for name, pieces in files:
            if name.casefold() not in folded and os.path.lexists(folder / name):
                name = _beside_theirs(folder, name, ours)
            _write(draft / name, pieces)
            new[name] = _digest(draft / name)
        for name, digest in old.items():
            if (path := folder / name).is_file():
                if not os.access(path, os.W_OK):
                    raise OutputError(f"{path}: cannot be written: the file is read-only")
                if digest is not None and _digest(path) not in (digest, new.get(name)):
                    maybe = " may" * (digest == _UNKNOWN)
                    _set_aside(folder, name, f"you{maybe} have changed it")
        listed = {name: digest for name, digest in ours.items() if name not in old} | new
        listing = {"format": LISTING_FORMAT, "files": dict(sorted(listed.items()))}
        _write(draft / LISTING, [json.dumps(listing, indent=1), "\n"])
        switching.switch(folder, {*old, *new, LISTING})


def _beside_theirs(folder: Path, name: str, ours: Iterable[str]) -> str:
    """The name for our file, where the user has one that is called so."""
    if name in _FIXED:
        _set_aside(folder, name, "it is your own")
        return name
    other = next(n for n in _variants(name, "nlgkit") if n in ours or not (folder / n).exists())
    notify(f"{folder / name} is your own file, so nlgkit's is {PurePosixPath(other).name}.")
    return other


def _set_aside(folder: Path, name: str, why: str) -> None:
    aside = next(n for n in _variants(name, "yours") if not os.path.lexists(folder / n))
    shutil.copy2(folder / name, folder / aside)
    notify(f"{folder / name} is kept as {PurePosixPath(aside).name}, since {why}.")


def _variants(name: str, word: str) -> Iterator[str]:
    path = PurePosixPath(name)
    return (str(path.with_stem(f"{path.stem}.{word}{n if n > 1 else ''}")) for n in count(1))


def _ours(folder: Path) -> dict[str, str | None]:
    """Each file's digest as we wrote it, or None where that is not known."""
    if listing := _json(folder / LISTING):
        check_format(listing.get("format"), LISTING_FORMAT, folder / LISTING)
        # The folder may come from anyone, so its listing must not reach beyond it.
        return {
            name: digest
            for name, digest in listing.get("files", {}).items()
            if str(PurePosixPath(name).parent) in (".", *_SUBFOLDERS) and name != ".."
        }
    if (systems := systems_of(folder)) is None:
        return {}
    tables = (f"tables/{name}.{end}" for name in _UNLISTED_TABLES for end in ("md", "tex", "csv"))
    found: dict[str, str | None] = dict.fromkeys((*_UNLISTED, *tables))
    found |= dict.fromkeys(map(results.output_file, systems))
    found = {name: None for name in found if (folder / name).is_file()}
    written = max((folder / name).stat().st_mtime for name in found if name in _UNLISTED)
    # A copy is kept of whatever may be the user's work: people add rows to ratings.csv too.
    doubtful = [name for name in found if (folder / name).stat().st_mtime > written + 0.5]
    with suppress(OSError), (folder / RATINGS).open("rb") as file:
        doubtful += [RATINGS] * bool(_UNLISTED_RATINGS in file.readline() and store.read(folder))
    if (folder / STATISTICS).exists():  # its listing was left behind, as by `cp run/*`
        paths = (path for pattern in _LATER_FILES for path in folder.glob(pattern))
        doubtful += [
            path.relative_to(folder).as_posix() for path in paths if path.stem.count(".") < 1
        ]
    return found | dict.fromkeys(doubtful, _UNKNOWN)


def _json(path: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError, RecursionError):
        if path.is_file() and isinstance(record := json.loads(path.read_bytes()), dict):
            return record
    return {}


def _write(path: Path, pieces: Iterable[str | bytes]) -> None:
    path.parent.mkdir(exist_ok=True)
    with path.open("wb") as file:
        for piece in pieces:
            file.write(
                piece.encode("utf-8", "backslashreplace") if isinstance(piece, str) else piece
            )
        file.flush()
        os.fsync(file.fileno())


def _digest(path: Path) -> str:
    """Line ends do not count, since git may change them."""
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block.replace(b"\r", b""))
    return digest.hexdigest()[:32]


def _is_empty(folder: Path) -> bool:
    if (folder / switching.WORK).is_dir():
        return True  # a first run was killed as it landed
    return all(
        _is_empty(path)
        if path.name in _SUBFOLDERS and path.is_dir()
        else any(map(path.match, _LITTER))
        for path in folder.iterdir()
    )


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"{folder}: cannot be written: {error.strerror or error}") from error
