"""The data that the report's script draws its charts and gallery from."""

from __future__ import annotations

import gzip
import json
from base64 import b64encode
from collections.abc import Sequence
from typing import Any

from nlgkit.eval.display import scene_view
from nlgkit.eval.rating.summary import Summary
from nlgkit.eval.run import GALLERY_ITEMS, Row, Run, title
from nlgkit.eval.tables.profile import mean_length, texts_of

# Up to this size the texts can be found in the file with grep; beyond it, size matters more.
MAX_PLAIN_BYTES = 8_000_000


def chart_data(run: Run) -> dict[str, Any]:
    rows = [*run.standings(), *run.controls]
    places = {row.name: n for n, row in enumerate(rows)}
    return {
        "metrics": [{"name": title(name), "higher": run.metrics[name]} for name in run.defined],
        "headline": run.headline and title(run.headline),
        "buckets": [[label, len(members)] for label, members in run.buckets.members.items()],
        "bucketsBy": run.buckets.by,
        "rows": [_row(run, row) for row in rows],
        "tests": [
            [
                [places[t.first], places[t.second], t.p_corrected, t.significant]
                for t in run.tests
                if t.metric == metric
            ]
            for metric in run.defined
        ],
    }


def gallery_data(run: Run, ratings: Summary, photos: Sequence[dict[str, Any]]) -> list[Any]:
    """One record an item, with the systems in the order of `chart_data`'s rows."""
    systems = run.standings()
    return [
        {
            "id": item.id,
            "references": item.references,
            **(scene_view(item.scene) if item.scene else {}),
            "photo": photos[n],
            "outputs": [_output(run, row, n, ratings) for row in systems],
        }
        for n, item in enumerate(run.items[:GALLERY_ITEMS])
    ]


def pack(data: object) -> tuple[str, str]:
    """The encoding's name, and a text that is safe inside a script element."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    for character in "<>&":
        text = text.replace(character, f"\\u{ord(character):04x}")
    encoded = text.encode("utf-8", "backslashreplace")
    if len(encoded) <= MAX_PLAIN_BYTES:
        return "json", text
    return "gzip", b64encode(gzip.compress(encoded, 6, mtime=0)).decode()


def _row(run: Run, row: Row) -> dict[str, Any]:
    metrics = run.defined
    return {
        "name": row.name,
        "control": row.kind == "control",
        "words": mean_length(texts_of(run, row)),
        "scores": [[row.scores[m].score, row.scores[m].low, row.scores[m].high] for m in metrics],
        "buckets": [row.bucket_scores[metric] for metric in metrics],
    }


def _output(run: Run, row: Row, n: int, ratings: Summary) -> dict[str, Any]:
    scores = (row.item_scores[metric][n] for metric in run.defined)
    output = {
        "text": row.texts[n],
        "marks": [(start, end, kind[0]) for start, end, kind in row.marks[n]],
        "scores": [None if score is None else round(score, 1) for score in scores],
        "error": row.errors.get(run.items[n].id),
        "rating": ratings.means[row.name][n] if ratings.means else None,
    }
    return {name: value for name, value in output.items() if value is not None}
