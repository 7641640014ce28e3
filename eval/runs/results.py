"""The files of a run folder that are for other programs: scores, texts and scenes."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

from nlgkit.eval.comparison import Comparison, PairedTest, SystemRow
from nlgkit.eval.report import findings
from nlgkit.eval.report.export import csv_lines
from nlgkit.eval.report.tables import MANY_SYSTEMS
from nlgkit.eval.scoring.grid import crossing
from nlgkit.formats.files import safe_name
from nlgkit.formats.records import json_line
from nlgkit.formats.scenes import to_record

#: Of `scores.json`.
FORMAT = 1
SCORES, SCENES, ITEMS = "scores.json", "scenes.jsonl", "items.csv"


def result_files(run: Comparison) -> Iterator[tuple[str, Iterable[str]]]:
    """Each file's name, and its text in pieces."""
    yield SCENES, (json_line(to_record(item.scene)) for item in run.items if item.scene)
    for row in run.systems:
        yield output_file(row.name), _outputs(run, row)
    yield ITEMS, csv_lines(_item_rows(run))
    yield SCORES, [_indented(_scores(run)), "\n"]


def output_file(system: str) -> str:
    return f"outputs/{safe_name(system)}.jsonl"


def _outputs(run: Comparison, row: SystemRow) -> Iterator[str]:
    for item, text in zip(run.items, row.texts, strict=True):
        error = {"error": row.errors[item.id]} if item.id in row.errors else {}
        yield json_line({"id": item.id, "text": text, **error})


def _item_rows(run: Comparison) -> Iterator[list[str | float | None]]:
    yield ["id", "system", "text", *run.metrics, "error"]
    scores = [row.rounded(run.metrics, 4) for row in run.systems]
    for n, item in enumerate(run.items):
        for row, own in zip(run.systems, scores, strict=True):
            yield [item.id, row.name, row.texts[n], *own[n], row.errors.get(item.id)]


def _scores(run: Comparison) -> dict[str, Any]:
    def records(rows: Iterable[SystemRow]) -> dict[str, Any]:
        return {row.name: {m: score.record() for m, score in row.scores.items()} for row in rows}

    crowded = len(run.systems) > MANY_SYSTEMS
    return {
        "format": FORMAT,
        "systems": records(run.systems),
        "controls": records(run.control_rows),
        "items": len(run.items),
        "lowercase": run.lowercase,
        "left_out": run.left_out,
        "read": list(map(str, run.readings)),
        "warnings": findings.misread(run),
        "tested": "against the best" if crowded else "all pairs",
        "tests": [
            {**vars(test), "significant": test.significant}
            for test in (_against_the_best(run) if crowded else run.tests)
        ],
        "identical": {
            name: {other: round(share, 4) for other, share in shares.items() if other != name}
            for name, shares in run.sameness.items()
        },
        "grid": _grid(run),
        "facts": {row.name: row.facts for row in run.systems if row.facts},
    }


def _against_the_best(run: Comparison) -> list[PairedTest]:
    """All pairs grow as the square of the systems."""
    best = {metric: run.ranking(metric)[0].name for metric in run.defined}
    return [test for test in run.tests if best.get(test.metric) in (test.first, test.second)]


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


def _indented(value: Any, margin: str = "\n") -> str:
    """JSON in which whatever holds no list or object takes one line."""
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    if not any(isinstance(part, dict | list | tuple) for part in inner):
        return json.dumps(value, allow_nan=False)
    keys = (
        [f"{json.dumps(key)}: " for key in value] if isinstance(value, dict) else [""] * len(value)
    )
    parts = (
        f"{margin}  {k}{_indented(v, margin + '  ')}" for k, v in zip(keys, inner, strict=True)
    )
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    return f"{opening}{','.join(parts)}{margin}{closing}"
