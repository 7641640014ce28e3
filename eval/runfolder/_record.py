"""`run.jsonl`: the whole run, so that a report can be rebuilt without its inputs or plugins.

The first line describes the run, and each later line is an item. The last holds a checksum, so
that a cut or edited file is refused at once, and what passes needs no check of its own.
"""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from nlgkit.errors import Failure, InputError
from nlgkit.eval.results import Score, Unbeaten
from nlgkit.eval.run import Buckets, Row, Run
from nlgkit.eval.significance import PairedTest
from nlgkit.formats.records import check_format, read_records
from nlgkit.formats.scenes import from_record, to_record
from nlgkit.plugin.base import Item

FORMAT = 1

_PLAIN = ("note", "left_out", "source", "tokenizer", "samples", "seed", "created", "version")


def to_records(run: Run, folder: Path) -> Iterator[dict[str, Any]]:
    return _sealed(_records(run, folder))


def _sealed(records: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """The sum is of the values, not the bytes, so it outlasts a change of line ends."""
    digest = hashlib.sha256()
    for record in records:
        digest.update(json.dumps(record).encode())
        yield record
    yield {"sha256": digest.hexdigest()}


def _records(run: Run, folder: Path) -> Iterator[dict[str, Any]]:
    yield {
        "format": FORMAT,
        "folder": str(folder.resolve()),
        **{name: getattr(run, name) for name in _PLAIN},
        "metrics": run.metrics,
        "rows": [_row_record(row) for row in run.rows],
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
                }
                for row in run.systems
            ],
        }


def read_run(path: Path) -> Run:
    records = [record for _, record in read_records(path)]
    check_format(records[0].get("format") if records else None, FORMAT, path)
    if list(_sealed(records[:-1]))[-1] != records[-1] or len(records) < 3:
        raise InputError("is damaged or was edited; run `nlgkit compare` again", path)
    head, *items, _ = records
    return Run(
        items=[_item(record, head["folder"], path.parent) for record in items],
        rows=[_row(row, n, list(head["metrics"]), items) for n, row in enumerate(head["rows"])],
        metrics=head["metrics"],
        buckets=Buckets(**head["buckets"]),
        tests=[PairedTest(**test) for test in head["tests"]],
        unbeaten=[Unbeaten(**case) for case in head["unbeaten"]],
        failures=[Failure(**failure) for failure in head["failures"]],
        **{name: head[name] for name in _PLAIN},
    )


def _rounded(score: float | None) -> float | None:
    return None if score is None else float(f"{score:.7g}")


def _row_record(row: Row) -> dict[str, Any]:
    plain = ("name", "kind", "about", "bucket_scores", "errors", "seconds", "constant")
    scores = {metric: asdict(score) for metric, score in row.scores.items()}
    return {**{name: getattr(row, name) for name in plain}, "scores": scores}


def _row(record: dict[str, Any], position: int, metrics: list[str], items: list[Any]) -> Row:
    scores = {metric: Score(**record["scores"][metric]) for metric in metrics}
    row = Row(**{**record, "scores": scores})
    if row.kind == "control":
        return row
    outputs = [item["outputs"][position] for item in items]
    return replace(
        row,
        texts=[output["text"] for output in outputs],
        marks=[[(start, end, kind) for start, end, kind in output["marks"]] for output in outputs],
        item_scores={m: [output["scores"][n] for output in outputs] for n, m in enumerate(metrics)},
    )


def _item(record: dict[str, Any], written_in: str, folder: Path) -> Item:
    scene = record["scene"] and from_record(record["scene"])
    if scene and scene.image and not os.path.isfile(scene.image):  # noqa: PTH113
        # The run and its photos may have been moved together.
        moved = os.path.normpath(folder.resolve() / os.path.relpath(scene.image, written_in))
        scene = replace(scene, image=moved) if os.path.isfile(moved) else scene  # noqa: PTH113
    return Item(record["id"], tuple(record["references"]), scene)
