"""Putting the report together: its tables, the data for its charts and gallery, and its photos."""

from __future__ import annotations

import gzip
import json
import os
from base64 import b64encode
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from urllib.parse import quote

from nlgkit.errors import InputError
from nlgkit.eval.comparison import Comparison, SystemRow, title
from nlgkit.eval.rating.sheets import sheets
from nlgkit.eval.rating.store import Rating
from nlgkit.eval.rating.tally import tally
from nlgkit.eval.report import findings, plots, tables
from nlgkit.eval.report.choosing import TABLES, one_page, rating_summary
from nlgkit.eval.report.display import jpeg, pages, scene_view
from nlgkit.eval.report.export import FORMATS
from nlgkit.eval.report.glossary import CONTROLS, meaning
from nlgkit.eval.report.latex import to_pgfplots
from nlgkit.eval.scoring.grid import crossing
from nlgkit.eval.scoring.significance import METHOD
from nlgkit.formats.judgements import LEFT_OUT, STALE
from nlgkit.plugin.base import Item
from nlgkit.progress import Progress

REPORT = "report.html"
# A plugin that fails on every item would otherwise bury the page.
FAILURES_SHOWN = 50
# Beyond this many items a gallery is too large to open; `items.csv` has them all.
GALLERY_ITEMS = 10_000

# Up to this size the texts can be found in the file with grep; beyond it, size matters more.
MAX_PLAIN_BYTES = 8_000_000

# A photo takes about 20 kB at the full size. More photos are smaller, so that all travel with the
# report; noisy ones meet the limit on bytes first.
FULL_SIZE_THUMBNAILS, MAX_THUMBNAILS = 400, 2000
MAX_THUMBNAIL_BYTES = 14_000_000
SIDE, QUALITY = 400, 65


def report_files(
    run: Comparison, ratings: Sequence[Rating], folder: Path, progress: Progress | None
) -> Iterator[tuple[str, Iterable[str]]]:
    """The name and text of the report and of each exported table, for a run kept in `folder`."""
    tallied = tally(run, ratings)
    summary = rating_summary(run, tallied)
    grid = crossing(run.systems)
    grids = [tables.grid_on(run, grid, metric) for metric in run.defined] if grid else []
    named = {name: table for name, make in TABLES.items() if (table := make(run))}
    named |= summary.tables if summary else {}
    exports = {f"{n}.{end}": write(t) for n, t in named.items() for end, write in FORMATS.values()}
    exports["leaderboard.tex"] = one_page(run)
    yield from ((f"tables/{name}", [text]) for name, text in exports.items())
    for plot in plots.every(run, run.headline) if run.headline else ():
        yield f"figures/{plot.name}.tex", [to_pgfplots(plot)]
    yield from sheets(run, tallied)

    pictures = _photos(run.items[:GALLERY_ITEMS], folder, progress)
    thumbnails = [picture.pop("thumbnail", None) for picture in pictures]
    beside = summary.beside if summary else {}
    page = pages().get_template("report/page.html")
    html = page.render(
        run=run,
        count=tables.count(run),
        tables=named,
        grids=grids,
        meanings={title(metric): meaning(run, metric) for metric in run.defined},
        controls={row.name: CONTROLS[row.name] for row in run.control_rows},
        group_name=tables.group_name,
        many_systems=tables.MANY_SYSTEMS,
        sweeps=plots.options(run) if run.headline else [],
        recipe=run._making.recipe,
        spread=grid and run.headline and findings.spread_in_words(grid, run.headline),
        exports=exports,
        data_url=_data_url,
        ratings=summary,
        statuses=Counter(each.status for each in tallied),
        left_out=LEFT_OUT,
        stale=STALE,
        verdict=findings.verdict(run),
        misread=findings.misread(run),
        alike=findings.too_alike(run),
        warnings=findings.warnings(run),
        word_matching=findings.word_matching(run),
        by_clause=any(score._is_of("fact-precision") for score in run.rows[0].scores.values()),
        method=METHOD,
        failures_shown=FAILURES_SHOWN,
        gallery_items=GALLERY_ITEMS,
        data=_pack({**_chart_data(run), "items": _gallery_data(run, beside, pictures)}),
        thumbnails=thumbnails,
    )
    yield REPORT, [html]


def _data_url(text: str) -> str:
    encoded = b64encode(text.encode("utf-8", "backslashreplace")).decode()
    return f"data:application/octet-stream;base64,{encoded}"


def _chart_data(run: Comparison) -> dict[str, Any]:
    rows = tables.all_rows(run)
    places = {row.name: n for n, row in enumerate(rows)}
    # The matrix of p-values has room for the best systems by each metric.
    leading = {
        m: {r.name for r in (*run.ranking(m)[: tables.MANY_SYSTEMS], *run.control_rows)}
        for m in run.defined
    }
    tests: dict[str, list[Any]] = {metric: [] for metric in run.defined}
    for t in (t for t in run.tests if leading.get(t.metric, set()) >= {t.first, t.second}):
        tests[t.metric].append([places[t.first], places[t.second], t.p_corrected, t.significant])
    return {
        "metrics": [
            {"name": title(name), "higher": run.metrics[name], "meaning": meaning(run, name)}
            for name in run.defined
        ],
        "headline": run.headline and title(run.headline),
        "created": run.created,
        "count": tables.count(run),
        "intervals": bool(run.samples),
        "rows": [_row(run, row) for row in rows],
        "tests": list(tests.values()),
        "bySize": [_plot(plots.by_size(run, metric), places) for metric in run.defined],
        "sweeps": [
            [_plot(plots.swept(run, option, metric), places) for metric in run.defined]
            for option in plots.options(run)
        ],
        "breakdowns": [
            [[label, len(members)] for label, members in each.members.items()]
            for each in run.breakdowns
        ],
    }


def _plot(plot: plots.ScorePlot | None, places: Mapping[str, int]) -> dict[str, Any] | None:
    if plot is None:
        return None
    series = [
        {**vars(own), "row": places.get(own.name), "points": [p and _short(p) for p in own.points]}
        for own in plot.series
    ]
    return {**vars(plot), "series": series}


def _short(scores: Iterable[float | None]) -> list[float | None]:
    return [score and round(score, 2) for score in scores]


def _gallery_data(
    run: Comparison, rated: Mapping[tuple[str, int], Any], photos: Sequence[dict[str, Any]]
) -> list[Any]:
    """One record an item, with the systems in the order of `_chart_data`'s rows."""
    systems = [(row, row.rounded(run.defined, 1)) for row in run.standings()]
    return [
        {
            "id": item.id,
            "references": item.references,
            **(scene_view(item.scene) if item.scene else {}),
            "photo": photos[n],
            "outputs": [
                _output(run, row, n, own[n]) | rated.get((row.name, n), {}) for row, own in systems
            ],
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
        "groups": [
            [_short(each[metric]) for metric in metrics]
            for each in (row.breakdown_scores if row.kind != "control" else ())
        ],
    }


def _output(
    run: Comparison, row: SystemRow, n: int, scores: Sequence[float | None]
) -> dict[str, Any]:
    output = {
        "text": row.texts[n],
        "marks": [(start, end, kind[0]) for start, end, kind in row.marks[n]],
        "scores": scores,
        "missing": (row.missing[n] or None) if row.missing else None,
        "error": row.errors.get(run.items[n].id),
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
    side = round(SIDE * min(1, FULL_SIZE_THUMBNAILS / max(len(chosen), 1)) ** 0.5)
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        made = pool.map(lambda n: _thumbnail(paths[n], side), chosen)
        for done, (n, fields) in enumerate(zip(chosen, made, strict=True), 1):
            if (room := room - len(fields.get("thumbnail", ""))) < 0:
                pool.shutdown(cancel_futures=True)
                break
            found[n] |= fields
            if progress:
                progress("Making thumbnails", done, len(chosen))
    return found


def _thumbnail(path: str, side: int) -> dict[str, Any]:
    try:
        data, size = jpeg(path, side, QUALITY)
    except InputError:  # the page says so, in the photo's place
        return {}
    return {"thumbnail": f"data:image/jpeg;base64,{b64encode(data).decode()}", "size": size}


def _link(path: str, folder: Path) -> str:
    """Relative, so that the link holds when the run and its photos are moved together."""
    try:
        relative = os.path.relpath(path, folder.resolve())
    except ValueError:  # on another drive
        return Path(path).as_uri()
    return quote(os.fsencode(Path(relative).as_posix()))
