"""Putting the report together: its tables, the data for its charts and gallery, and its photos."""

from __future__ import annotations

import gzip
import json
import os
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from nlgkit.errors import InputError
from nlgkit.eval.comparison import Comparison, SystemRow, title
from nlgkit.eval.rating.store import Rating
from nlgkit.eval.rating.summary import Summary, summarise
from nlgkit.eval.report import findings, tables
from nlgkit.eval.report.display import jpeg, pages, scene_view
from nlgkit.eval.report.export import FORMATS, csv_lines
from nlgkit.eval.scoring.grid import crossing
from nlgkit.eval.scoring.significance import METHOD
from nlgkit.plugin.base import Item
from nlgkit.progress import Progress

REPORT, RATINGS = "report.html", "ratings.csv"
_TABLES = (
    *("leaderboard", "bleu-1", "significance", "buckets", "profile", "signatures"),
    *("identical", "grid", "spread"),
    *("ratings", "ratings-buckets", "ratings-agreement", "ratings-correlation"),
)
#: Every file that a report may have, so that those of an earlier run can be cleared away.
REPORT_FILES = (
    REPORT,
    RATINGS,
    *(f"tables/{name}.{suffix}" for name in _TABLES for suffix, _ in FORMATS.values()),
)
# A plugin that fails on every item would otherwise bury the page.
FAILURES_SHOWN = 50
# Beyond this many items a gallery is too large to open; `items.csv` has them all.
GALLERY_ITEMS = 10_000

# Up to this size the texts can be found in the file with grep; beyond it, size matters more.
MAX_PLAIN_BYTES = 8_000_000

# Photos take about 20 kB each at this size; noisy ones meet the limit on bytes first.
MAX_THUMBNAILS = 400
MAX_THUMBNAIL_BYTES = 10_000_000
SIDE, QUALITY = 400, 65


def report_files(
    run: Comparison, ratings: Sequence[Rating], folder: Path, progress: Progress | None
) -> Iterator[tuple[str, Iterable[str]]]:
    """The name and text of the report and of each exported table, for a run kept in `folder`."""
    summary = summarise(run, ratings)
    makers = (tables.leaderboard, tables.paper, tables.significance, tables.by_bucket)
    made = [make(run) for make in (*makers, tables.profile, tables.identical, tables.signatures)]
    grid = crossing(run.systems)
    metrics = sorted(run.defined, key=lambda metric: metric != run.headline)
    grids = {metric: tables.grid_on(run, grid, metric) for metric in metrics} if grid else {}
    if grid and grids:
        made += [tables.stacked(grids), tables.spread(grid, grids)]
    named = {table.name: table for table in (*made, *summary.tables) if table}
    exports = {f"{n}.{end}": write(t) for n, t in named.items() for end, write in FORMATS.values()}
    yield from ((f"tables/{name}", [text]) for name, text in exports.items())
    if ratings:
        header = ("rater", "item", "source", "kind", "text", "score", "time")
        rows = ((r.rater, *r.unit, r.score, r.time) for r in ratings)
        yield RATINGS, csv_lines([header, *rows])

    pictures = _photos(run.items[:GALLERY_ITEMS], folder, progress)
    thumbnails = [picture.pop("thumbnail", None) for picture in pictures]
    page = pages().get_template("report/page.html")
    html = page.render(
        run=run,
        count=tables.count(run),
        tables=named,
        grids={title(metric): table for metric, table in grids.items()},
        spread=grid and run.headline and findings.spread_in_words(grid, run.headline),
        exports=exports,
        data_url=_data_url,
        ratings=summary,
        verdict=findings.verdict(run),
        misread=findings.misread(run),
        alike=findings.too_alike(run),
        warnings=findings.warnings(run),
        word_matching=findings.word_matching(run),
        by_clause=any(score._is_of("fact-precision") for score in run.rows[0].scores.values()),
        method=METHOD,
        failures_shown=FAILURES_SHOWN,
        gallery_items=GALLERY_ITEMS,
        data=_pack({**_chart_data(run), "items": _gallery_data(run, summary, pictures)}),
        thumbnails=thumbnails,
    )
    yield REPORT, [html]


def _data_url(text: str) -> str:
    encoded = b64encode(text.encode("utf-8", "backslashreplace")).decode()
    return f"data:application/octet-stream;base64,{encoded}"


def _chart_data(run: Comparison) -> dict[str, Any]:
    rows = tables.all_rows(run)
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


def _gallery_data(run: Comparison, ratings: Summary, photos: Sequence[dict[str, Any]]) -> list[Any]:
    """One record an item, with the systems in the order of `_chart_data`'s rows."""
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


def _pack(data: object) -> tuple[str, str]:
    """The encoding's name, and a text that is safe inside a script element."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    for character in "<>&":
        text = text.replace(character, f"\\u{ord(character):04x}")
    encoded = text.encode("utf-8", "backslashreplace")
    if len(encoded) <= MAX_PLAIN_BYTES:
        return "json", text
    return "gzip", b64encode(gzip.compress(encoded, 6, mtime=0)).decode()


def _row(run: Comparison, row: SystemRow) -> dict[str, Any]:
    metrics = run.defined
    return {
        "name": row.name,
        "control": row.kind == "control",
        "words": tables.mean_length(tables.texts_of(run, row)),
        "scores": [[row.scores[m].score, row.scores[m].low, row.scores[m].high] for m in metrics],
        "buckets": [row.bucket_scores[metric] for metric in metrics],
    }


def _output(run: Comparison, row: SystemRow, n: int, ratings: Summary) -> dict[str, Any]:
    scores = (row.item_scores[metric][n] for metric in run.defined)
    output = {
        "text": row.texts[n],
        "marks": [(start, end, kind[0]) for start, end, kind in row.marks[n]],
        "scores": [None if score is None else round(score, 1) for score in scores],
        "missing": (row.missing[n] or None) if row.missing else None,
        "error": row.errors.get(run.items[n].id),
        "rating": ratings.means[row.name][n] if ratings.means else None,
    }
    return {name: value for name, value in output.items() if value is not None}


def _photos(items: Sequence[Item], folder: Path, progress: Progress | None) -> list[dict[str, Any]]:
    """For each item, the fields that the gallery needs to show its photo."""
    paths = {n: item.scene.image for n, item in enumerate(items) if item.scene and item.scene.image}
    found: list[dict[str, Any]] = [{} for _ in items]
    for n, path in paths.items():
        found[n]["link"] = _link(path, folder)
    room = MAX_THUMBNAIL_BYTES
    chosen = list(paths)[:MAX_THUMBNAILS]
    for done, n in enumerate(chosen, 1):
        try:
            data, size = jpeg(paths[n], SIDE, QUALITY)
        except InputError:  # the page says so, in the photo's place
            continue
        thumbnail = f"data:image/jpeg;base64,{b64encode(data).decode()}"
        if (room := room - len(thumbnail)) < 0:
            break
        found[n] |= {"thumbnail": thumbnail, "size": size}
        if progress:
            progress("Making thumbnails", done, len(chosen))
    return found


def _link(path: str, folder: Path) -> str:
    """Relative, so that the link holds when the run and its photos are moved together."""
    try:
        relative = os.path.relpath(path, folder.resolve())
    except ValueError:  # on another drive
        return Path(path).as_uri()
    return quote(os.fsencode(Path(relative).as_posix()))
