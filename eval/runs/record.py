"""`run.jsonl`: the whole run, so that a report can be rebuilt without its inputs or plugins.

Its first line describes the run, and each later line is an item. The last holds a checksum, so that
a cut or edited file is refused at once, and what passes needs no check of its own. Beside it,
`statistics.npz` spares `--add` and `diff` the measuring of texts that were measured before.
"""

from __future__ import annotations

import hashlib
import io
import json
import os
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from nlgkit.errors import Failure, InputError
from nlgkit.eval.comparison import (
    Buckets,
    Comparison,
    Making,
    MetricNote,
    PairedTest,
    Score,
    SystemOrigin,
    SystemRow,
)
from nlgkit.eval.runs.recipe import relative, resolved
from nlgkit.formats.readings import Reading, counted, tell
from nlgkit.formats.records import check_format, json_line
from nlgkit.formats.scenes import from_record, to_record
from nlgkit.frontend.model_files import UNREADABLE
from nlgkit.plugin.base import Item
from nlgkit.plugin.options import Spec

#: A new key that older readers pass over needs no new version. Format 2 packed the tests.
FORMAT = 2
RUN, STATISTICS = "run.jsonl", "statistics.npz"

_PLAIN = ("note", "source", "tokenizer", "samples", "seed", "created", "version")
_ROW_FIELDS = (
    *("name", "kind", "about", "errors", "seconds", "constant", "planner", "realizer", "facts"),
    *("suspicion", "bucket_scores", "breakdown_scores"),
)


def no_run(folder: Path) -> InputError:
    cause = "is not a run folder; `nlgkit compare ... -o DIR` makes one"
    return InputError(cause if folder.is_dir() else "no such folder", folder)


def read_run(folder: Path, *, statistics: bool = False) -> Comparison:
    path = folder / RUN
    if not path.is_file():
        raise no_run(folder)
    head, items, seal = _unsealed(path)
    systems = counted(sum(row["kind"] != "control" for row in head["rows"]), "system")
    tell(Reading(str(path), "a run", "JSON Lines", id="id", count=len(items), notes=[systems]))
    rows = [_row(head, n, items) for n in range(len(head["rows"]))]
    return Comparison(
        items=[_item(record, head["folder"], folder) for record in items],
        rows=_with_statistics(rows, folder / STATISTICS, seal) if statistics else rows,
        metrics=head["metrics"],
        buckets=Buckets(**head["buckets"]),
        tests=_tests(head, rows),
        failures=tuple(Failure(**failure) for failure in head["failures"]),
        left_out=tuple(head["left_out"]),
        readings=tuple(map(Reading.from_record, head.get("readings", ()))),
        suspicions=tuple(head.get("suspicions", ())),
        lowercase=head.get("lowercase", False),
        breakdowns=[Buckets(**each) for each in head.get("breakdowns", ())],
        _making=_making(head, folder),
        **{name: head[name] for name in _PLAIN},
    )


def written_in(folder: Path) -> list[str]:
    """Where the run in this folder first lay, if there is one."""
    with suppress(OSError, ValueError, KeyError, TypeError), (folder / RUN).open("rb") as file:
        return [str(json.loads(file.readline())["folder"])]
    return []


def record_files(run: Comparison, folder: Path) -> Iterator[tuple[str, Iterable[str | bytes]]]:
    """Each file's name and content. The second must not be asked for until the first is written."""
    digest = hashlib.sha256()
    yield RUN, _sealed(_records(run, folder), digest)
    yield STATISTICS, [_packed_statistics(run, digest.hexdigest())]


def _unsealed(path: Path) -> tuple[dict[str, Any], list[Any], str]:
    damaged = InputError("is damaged or was edited; run `nlgkit compare` again", path)
    try:
        # Not by the readers of users' files, whose limits a sweep's first line may pass.
        lines = [line for line in map(bytes.strip, path.read_bytes().split(b"\n")) if line]
        records = list(map(json.loads, lines))
        check_format(records[0]["format"], FORMAT, path)
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, RecursionError):
        raise damaged from None
    if records[0]["format"] == 1:  # whose sum is of the values, written anew
        lines = [json.dumps(record).encode() for record in records]
    if len(records) < 3 or records[-1] != {
        "sha256": hashlib.sha256(b"".join(lines[:-1])).hexdigest()
    }:
        raise damaged
    return records[0], records[1:-1], records[-1]["sha256"]


def _sealed(records: Iterable[dict[str, Any]], digest: Any) -> Iterator[str]:
    """The sum leaves out the line ends, which git may change."""
    for line in map(json_line, records):
        digest.update(line.strip().encode())
        yield line
    yield json_line({"sha256": digest.hexdigest()})


def _records(run: Comparison, folder: Path) -> Iterator[dict[str, Any]]:
    places = {row.name: n for n, row in enumerate(run.rows)}
    tests, recipe = defaultdict(list), run._making.recipe
    for test in run.tests:
        tests[test.metric].append(
            [places[test.first], places[test.second], test.p, test.p_corrected]
        )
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
        "buckets": vars(run.buckets),
        "breakdowns": [vars(each) for each in run.breakdowns],
        "tests": tests,
        # A traceback is for the terminal of whoever ran it, not for a folder that is passed on.
        "failures": [{"id": failure.id, "message": failure.message} for failure in run.failures],
        "making": {**asdict(run._making), "recipe": recipe and relative(recipe, folder)},
    }
    for n, item in enumerate(run.items):
        yield {
            "id": item.id,
            "scene": item.scene and to_record(item.scene),
            "references": item.references,
            **({} if item.objects is None else {"objects": item.objects}),
            "outputs": [
                {
                    "text": row.texts[n],
                    "marks": row.marks[n],
                    "scores": [row.item_scores[metric][n] for metric in run.metrics],
                    **({"missing": row.missing[n]} if row.missing else {}),
                }
                for row in run.systems
            ],
        }


def _row_record(row: SystemRow) -> dict[str, Any]:
    return {
        **{name: getattr(row, name) for name in _ROW_FIELDS},
        "scores": {metric: asdict(score) for metric, score in row.scores.items()},
        "origin": row.origin and vars(row.origin),
    }


def _row(head: dict[str, Any], position: int, items: list[Any]) -> SystemRow:
    record, metrics = dict(head["rows"][position]), list(head["metrics"])
    record["scores"] = {metric: Score(**record["scores"][metric]) for metric in metrics}
    if origin := record.get("origin"):
        spec = origin["spec"] and Spec(*origin["spec"])
        stages = origin["stages"] and tuple(Spec(*stage) for stage in origin["stages"])
        record["origin"] = SystemOrigin(**{**origin, "spec": spec, "stages": stages})
    # Format 1 has these apart from the rows.
    record |= head.get("stages", {}).get(record["name"], {})
    record.setdefault("facts", head.get("facts", {}).get(record["name"], {}))
    row = SystemRow(**record)
    if row.kind == "control":
        return row
    outputs = [item["outputs"][position] for item in items]
    return replace(
        row,
        texts=[output["text"] for output in outputs],
        marks=[list(map(tuple, output["marks"])) for output in outputs],
        missing=[output["missing"] for output in outputs if "missing" in output],
        item_scores={m: [output["scores"][n] for output in outputs] for n, m in enumerate(metrics)},
    )


def _tests(head: dict[str, Any], rows: list[SystemRow]) -> list[PairedTest]:
    if head["format"] == 1:
        return [PairedTest(**test) for test in head["tests"]]
    found = []
    for metric, tests in head["tests"].items():
        scores = [row.scores[metric].score or 0.0 for row in rows]
        found += [
            PairedTest(metric, rows[a].name, rows[b].name, scores[a] - scores[b], p, corrected)
            for a, b, p, corrected in tests
        ]
    return found


def _making(head: dict[str, Any], folder: Path) -> Making:
    if not (making := head.get("making")):
        return Making()
    notes = {label: MetricNote(**note) for label, note in making["metrics"].items()}
    recipe = making["recipe"] and resolved(making["recipe"], folder, head["folder"])
    return Making(**{**making, "metrics": notes, "recipe": recipe})


def _item(record: dict[str, Any], written_in: str, folder: Path) -> Item:
    scene = record["scene"] and from_record(record["scene"])
    if scene and scene.image and not os.path.isfile(scene.image):  # noqa: PTH113
        # The run and its photos may have been moved together, unless they were on two drives.
        with suppress(ValueError):
            moved = os.path.normpath(folder.resolve() / os.path.relpath(scene.image, written_in))
            scene = replace(scene, image=moved) if os.path.isfile(moved) else scene  # noqa: PTH113
    objects = tuple(record["objects"]) if "objects" in record else None
    return Item(record["id"], tuple(record["references"]), scene, objects)


def _packed_statistics(run: Comparison, seal: str) -> bytes:
    """As `numpy.savez` writes it, but quickly compressed, and with no date inside."""
    arrays = {"seal": np.array(seal)}
    for n, row in enumerate(run.rows):
        for m, rows in enumerate(map(row.statistics.get, run.metrics)):
            if rows is not None:
                counts = np.clip(rows, 0, 2**16 - 1).astype(np.uint16)
                arrays[f"{n}-{m}"] = counts if np.array_equal(counts, rows) else rows
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, array in arrays.items():
            np.save(entry := io.BytesIO(), array)
            info = zipfile.ZipInfo(f"{name}.npy")
            archive.writestr(info, entry.getvalue(), zipfile.ZIP_DEFLATED, compresslevel=1)
    return packed.getvalue()


def _with_statistics(rows: list[SystemRow], path: Path, seal: str) -> list[SystemRow]:
    """They only save time, so a file that is absent, damaged or another run's is passed over."""
    with (
        suppress(OSError, *UNREADABLE),
        path.open("rb") as file,
        np.lib.npyio.NpzFile(file) as kept,
    ):
        names = set(kept.files) if kept["seal"].item() == seal else set()
        return [
            replace(
                row,
                statistics={
                    metric: kept[f"{n}-{m}"].astype(np.float64)
                    for m, metric in enumerate(row.scores)
                    if f"{n}-{m}" in names
                },
            )
            for n, row in enumerate(rows)
        ]
    return rows
