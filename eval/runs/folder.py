"""The folder that `compare` writes, and that `rate` and `report` read.

`run.jsonl` is the whole run, so that a report can be rebuilt without its inputs or plugins. Its
first line describes the run, and each later line is an item. The last holds a checksum, so that
a cut or edited file is refused at once, and what passes needs no check of its own. The other
files are for people and other programs to read.
"""

from __future__ import annotations

import hashlib
import json
import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import asdict, replace
from itertools import chain
from pathlib import Path
from typing import Any

from nlgkit.errors import Failure, InputError, OutputError
from nlgkit.eval.comparison import Buckets, Comparison, PairedTest, Score, SystemRow
from nlgkit.eval.rating import store
from nlgkit.eval.report import findings
from nlgkit.eval.report.export import csv_lines
from nlgkit.eval.report.page import REPORT, REPORT_FILES, report_files
from nlgkit.eval.scoring.grid import crossing
from nlgkit.formats.files import refuse_overwrite, safe_name, write_atomic
from nlgkit.formats.readings import Reading, counted, tell
from nlgkit.formats.records import check_format, json_line, read_json, read_records
from nlgkit.formats.scenes import from_record, to_record
from nlgkit.formats.text import PathLike
from nlgkit.plugin.base import Item
from nlgkit.progress import Progress

#: Of `run.jsonl` and `scores.json`. A new key that older readers pass over needs no new version.
FORMAT = 1
RUN, SCORES, SCENES, ITEMS = "run.jsonl", "scores.json", "scenes.jsonl", "items.csv"
# What a file manager or an interrupted first run may leave in a folder that is otherwise empty.
_LITTER = (".DS_Store", "Thumbs.db", ".nlgkit-*.tmp")
_SUBFOLDERS = ("outputs", "tables")

_PLAIN = ("note", "source", "tokenizer", "samples", "seed", "created", "version")


def check_folder(folder: Path, inputs: Iterable[PathLike] = ()) -> None:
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
    names = (RUN, SCORES, SCENES, ITEMS, *REPORT_FILES)
    for path in (*(folder / name for name in names), *folder.glob("outputs/*.jsonl")):
        try:
            refuse_overwrite(path, inputs)
        except OutputError:
            cause = "this input lies in the run folder, where the new run would replace it"
            raise OutputError(f"{path}: {cause}; name another folder") from None
    store.read(folder)  # unreadable ratings would otherwise stop the run at its very end


def write_run(run: Comparison, folder: Path, progress: Progress | None = None) -> None:
    """Replace the run in `folder`. Ratings, and files of the user's own, stay."""
    run = replace(run, readings=tuple(map(_without_folders, run.readings)))
    earlier = [_output_file(name) for name in _systems(folder) or ()]
    report = report_files(run, store.read(folder), folder, progress)
    record = RUN, map(json_line, _sealed(_records(run, folder)))
    _replace(folder, chain(report, [record], _result_files(run)), [*REPORT_FILES, *earlier])


def _without_folders(reading: Reading) -> Reading:
    """A run folder is passed around, so it names a file by its last part alone."""
    name = Path(os.path.abspath(reading.name)).name if reading._is_file else reading.name  # noqa: PTH100
    return replace(reading, name=name or reading.name)


def read_run(folder: Path) -> Comparison:
    if not folder.is_dir():
        raise InputError("no such folder", folder)
    path = folder / RUN
    if _systems(folder) is None or not path.is_file():
        raise InputError("is not a run folder; `nlgkit compare ... -o DIR` makes one", folder)
    records = [record for _, record in read_records(path)]
    check_format(records[0].get("format") if records else None, FORMAT, path)
    if list(_sealed(records[:-1]))[-1] != records[-1] or len(records) < 3:
        raise InputError("is damaged or was edited; run `nlgkit compare` again", path)
    head, *items, _ = records
    systems = counted(sum(row["kind"] != "control" for row in head["rows"]), "system")
    tell(Reading(str(path), "a run", "JSON Lines", id="id", count=len(items), notes=[systems]))
    return Comparison(
        items=[_item(record, head["folder"], folder) for record in items],
        rows=[_row(head, n, items) for n in range(len(head["rows"]))],
        metrics=head["metrics"],
        buckets=Buckets(**head["buckets"]),
        tests=[PairedTest(**test) for test in head["tests"]],
        failures=tuple(Failure(**failure) for failure in head["failures"]),
        left_out=tuple(head["left_out"]),
        readings=tuple(map(Reading.from_record, head.get("readings", ()))),
        suspicions=tuple(head.get("suspicions", ())),
        lowercase=head.get("lowercase", False),
        **{name: head[name] for name in _PLAIN},
    )


def rebuild_report(folder: Path, progress: Progress | None = None) -> Path:
    """Write the report and its tables anew, with the ratings given so far."""
    files = report_files(read_run(folder), store.read(folder), folder, progress)
    _replace(folder, files, REPORT_FILES)
    return folder / REPORT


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
    path = folder / SCORES
    try:
        record = read_json(path) if path.is_file() else None
    except InputError:
        return None
    if not isinstance(record, dict) or not isinstance(record.get("format"), int):
        return None
    check_format(record["format"], FORMAT, path)
    return list(record["systems"]) if isinstance(record.get("systems"), dict) else None


def _is_empty(folder: Path) -> bool:
    return all(
        _is_empty(path)
        if path.name in _SUBFOLDERS and path.is_dir()
        else any(map(path.match, _LITTER))
        for path in folder.iterdir()
    )


def _sealed(records: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """The sum is of the values, not the bytes, so it outlasts a change of line ends."""
    digest = hashlib.sha256()
    for record in records:
        digest.update(json.dumps(record).encode())
        yield record
    yield {"sha256": digest.hexdigest()}


def _records(run: Comparison, folder: Path) -> Iterator[dict[str, Any]]:
    yield {
        "format": FORMAT,
        "folder": str(folder.resolve()),
        **{name: getattr(run, name) for name in _PLAIN},
        "left_out": run.left_out,
        "readings": [reading.record() for reading in run.readings],
        "suspicions": run.suspicions,
        "lowercase": run.lowercase,
        "metrics": run.metrics,
        "rows": [_row_record(row) for row in run.rows],
        # Apart from the rows, in which release 0.1.0 accepts no other key.
        "stages": {
            r.name: {"planner": r.planner, "realizer": r.realizer} for r in run.rows if r.planner
        },
        "facts": {row.name: row.facts for row in run.rows if row.facts},
        "buckets": {"by": run.buckets.by, "members": run.buckets.members},
        "tests": [asdict(test) for test in run.tests],
        "unbeaten": [asdict(case) for case in run.unbeaten],
        # A traceback is for the terminal of whoever ran it, not for a folder that is passed on.
        "failures": [{"id": failure.id, "message": failure.message} for failure in run.failures],
    }
    for n, item in enumerate(run.items):
        yield {
            "id": item.id,
            "scene": item.scene and to_record(item.scene),
            "references": item.references,
            "outputs": [
                {
                    "text": row.texts[n],
                    "marks": row.marks[n],
                    "scores": [_rounded(row.item_scores[metric][n]) for metric in run.metrics],
                    **({"missing": row.missing[n]} if row.missing else {}),
                }
                for row in run.systems
            ],
        }


def _rounded(score: float | None) -> float | None:
    return None if score is None else float(f"{score:.7g}")


def _row_record(row: SystemRow) -> dict[str, Any]:
    plain = ("name", "kind", "about", "bucket_scores", "errors", "seconds", "constant")
    scores = {metric: asdict(score) for metric, score in row.scores.items()}
    return {**{name: getattr(row, name) for name in plain}, "scores": scores}


def _row(head: dict[str, Any], position: int, items: list[Any]) -> SystemRow:
    record, metrics = head["rows"][position], list(head["metrics"])
    scores = {metric: Score(**record["scores"][metric]) for metric in metrics}
    stages = head.get("stages", {}).get(record["name"], {})
    facts = head.get("facts", {}).get(record["name"], {})
    row = SystemRow(**{**record, "scores": scores}, **stages, facts=facts)
    if row.kind == "control":
        return row
    outputs = [item["outputs"][position] for item in items]
    return replace(
        row,
        texts=[output["text"] for output in outputs],
        marks=[[(start, end, kind) for start, end, kind in output["marks"]] for output in outputs],
        missing=[output["missing"] for output in outputs if "missing" in output],
        item_scores={m: [output["scores"][n] for output in outputs] for n, m in enumerate(metrics)},
    )


def _item(record: dict[str, Any], written_in: str, folder: Path) -> Item:
    scene = record["scene"] and from_record(record["scene"])
    if scene and scene.image and not os.path.isfile(scene.image):  # noqa: PTH113
        # The run and its photos may have been moved together, unless they were on two drives.
        with suppress(ValueError):
            moved = os.path.normpath(folder.resolve() / os.path.relpath(scene.image, written_in))
            scene = replace(scene, image=moved) if os.path.isfile(moved) else scene  # noqa: PTH113
    return Item(record["id"], tuple(record["references"]), scene)


def _result_files(run: Comparison) -> Iterator[tuple[str, Iterable[str]]]:
    """Each file's name, and its text in pieces. `scores.json` comes last."""
    yield SCENES, (json_line(to_record(item.scene)) for item in run.items if item.scene)
    for row in run.systems:
        yield _output_file(row.name), _outputs(run, row)
    yield ITEMS, csv_lines(_item_rows(run))
    yield SCORES, [json.dumps(_scores(run), indent=2, allow_nan=False), "\n"]


def _output_file(system: str) -> str:
    return f"outputs/{safe_name(system)}.jsonl"


def _outputs(run: Comparison, row: SystemRow) -> Iterator[str]:
    for item, text in zip(run.items, row.texts, strict=True):
        error = {"error": row.errors[item.id]} if item.id in row.errors else {}
        yield json_line({"id": item.id, "text": text, **error})


def _item_rows(run: Comparison) -> Iterator[list[str | float | None]]:
    yield ["id", "system", "text", *run.metrics, "error"]
    for n, item in enumerate(run.items):
        for row in run.systems:
            scores = (row.item_scores[metric][n] for metric in run.metrics)
            rounded = (None if score is None else round(score, 4) for score in scores)
            yield [item.id, row.name, row.texts[n], *rounded, row.errors.get(item.id)]


def _scores(run: Comparison) -> dict[str, Any]:
    def records(rows: Iterable[SystemRow]) -> dict[str, Any]:
        return {row.name: {m: score.record() for m, score in row.scores.items()} for row in rows}

    return {
        "format": FORMAT,
        "systems": records(run.systems),
        "controls": records(run.control_rows),
        "items": len(run.items),
        "lowercase": run.lowercase,
        "left_out": run.left_out,
        "read": list(map(str, run.readings)),
        "warnings": findings.misread(run),
        "tests": [{**asdict(test), "significant": test.significant} for test in run.tests],
        "identical": {
            name: {other: round(share, 4) for other, share in shares.items() if other != name}
            for name, shares in run.sameness.items()
        },
        "grid": _grid(run),
        "facts": {row.name: row.facts for row in run.systems if row.facts},
    }


def _grid(run: Comparison) -> dict[str, Any] | None:
    if (grid := crossing(run.systems)) is None:
        return None
    cells = [[grid.systems.get((p, r)) for r in grid.realizers] for p in grid.planners]
    spreads = {metric: grid.spread(metric) for metric in run.metrics}
    return {
        "planners": grid.planners,
        "realizers": grid.realizers,
        "systems": [[row and row.name for row in line] for line in cells],
        "spread": {
            m: {"reason": s} if isinstance(s, str) else asdict(s) for m, s in spreads.items()
        },
    }
