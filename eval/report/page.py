"""Putting the report together."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterator, Sequence
from pathlib import Path

from nlgkit.eval.display import pages
from nlgkit.eval.rating.store import Rating
from nlgkit.eval.rating.summary import summarise
from nlgkit.eval.report.data import chart_data, gallery_data, pack
from nlgkit.eval.report.photos import photos
from nlgkit.eval.run import GALLERY_ITEMS, Run
from nlgkit.eval.significance import METHOD
from nlgkit.eval.tables import findings, scores
from nlgkit.eval.tables.export import FORMATS, csv_lines
from nlgkit.eval.tables.profile import profile
from nlgkit.eval.tables.table import Table
from nlgkit.progress import Progress

REPORT, RATINGS = "report.html", "ratings.csv"
_TABLES = (
    *("leaderboard", "bleu-1", "significance", "buckets", "profile", "signatures"),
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


def report_files(
    run: Run, ratings: Sequence[Rating], folder: Path, progress: Progress | None = None
) -> Iterator[tuple[str, str]]:
    """The name and text of the report and of each exported table, for a run kept in `folder`."""
    summary = summarise(run, ratings)
    makers = (scores.leaderboard, scores.paper, scores.significance, scores.by_bucket, profile)
    made = (*(make(run) for make in makers), scores.signatures(run), *summary.tables)
    tables = {table.name: table for table in made if table}
    exports = {name: _exports(table) for name, table in tables.items()}
    for files in exports.values():
        yield from ((f"tables/{name}", text) for name, text in files.values())
    if ratings:
        header = ("rater", "item", "source", "kind", "text", "score", "time")
        rows = ((r.rater, *r.unit, r.score, r.time) for r in ratings)
        yield RATINGS, "".join(csv_lines([header, *rows]))

    pictures = photos(run.items[:GALLERY_ITEMS], folder, progress)
    thumbnails = [picture.pop("thumbnail", None) for picture in pictures]
    yield (
        REPORT,
        pages()
        .get_template("report/page.html")
        .render(
            run=run,
            count=scores.count(run),
            tables=tables,
            exports=exports,
            data_url=_data_url,
            ratings=summary,
            verdict=findings.verdict(run),
            warnings=findings.warnings(run),
            method=METHOD,
            failures_shown=FAILURES_SHOWN,
            gallery_items=GALLERY_ITEMS,
            data=pack({**chart_data(run), "items": gallery_data(run, summary, pictures)}),
            thumbnails=thumbnails,
        ),
    )


def _exports(table: Table) -> dict[str, tuple[str, str]]:
    return {suffix: (f"{table.name}.{suffix}", write(table)) for suffix, write in FORMATS.values()}


def _data_url(text: str) -> str:
    encoded = b64encode(text.encode("utf-8", "backslashreplace")).decode()
    return f"data:application/octet-stream;base64,{encoded}"
