"""The files of a run that are for other programs to read."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

from nlgkit.eval.run import Row, Run
from nlgkit.eval.tables.export import csv_lines
from nlgkit.formats.files import safe_name
from nlgkit.formats.records import json_line
from nlgkit.formats.scenes import to_record

FORMAT = 1
SCORES, SCENES, ITEMS = "scores.json", "scenes.jsonl", "items.csv"


def result_files(run: Run) -> Iterator[tuple[str, Iterable[str]]]:
    """Each file's name, and its text in pieces. `scores.json` comes last."""
    yield SCENES, (json_line(to_record(item.scene)) for item in run.items if item.scene)
    for row in run.systems:
        yield output_file(row.name), _outputs(run, row)
    yield ITEMS, csv_lines(_item_rows(run))
    yield SCORES, [json.dumps(_scores(run), indent=2, allow_nan=False), "\n"]


def output_file(system: str) -> str:
    return f"outputs/{safe_name(system)}.jsonl"


def _outputs(run: Run, row: Row) -> Iterator[str]:
    for item, text in zip(run.items, row.texts, strict=True):
        error = {"error": row.errors[item.id]} if item.id in row.errors else {}
        yield json_line({"id": item.id, "text": text, **error})


def _item_rows(run: Run) -> Iterator[list[str | float | None]]:
    yield ["id", "system", "text", *run.metrics, "error"]
    for n, item in enumerate(run.items):
        for row in run.systems:
            scores = (row.item_scores[metric][n] for metric in run.metrics)
            rounded = (None if score is None else round(score, 4) for score in scores)
            yield [item.id, row.name, row.texts[n], *rounded, row.errors.get(item.id)]


def _scores(run: Run) -> dict[str, Any]:
    def records(rows: Iterable[Row]) -> dict[str, Any]:
        return {row.name: {m: score.record() for m, score in row.scores.items()} for row in rows}

    return {
        "format": FORMAT,
        "systems": records(run.systems),
        "controls": records(run.controls),
        "items": len(run.items),
        "left_out": run.left_out,
        "tests": [{**asdict(test), "significant": test.significant} for test in run.tests],
    }
