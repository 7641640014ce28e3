"""What the figures show. The report draws them in the browser, and `latex` for a paper."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from statistics import fmean

from nlgkit.eval.comparison import Comparison, Score, SystemRow, title
from nlgkit.eval.labels import labels, short_values
from nlgkit.eval.report.tables import MANY_SYSTEMS, count
from nlgkit.plugin.options import Spec

#: A score, and the ends of its interval.
Point = tuple[float, float | None, float | None]

SYSTEM, SIZE = "system", "size"
# More lines than this are a tangle, so only their range and their mean are drawn.
MOST_LINES = 8


@dataclass(frozen=True)
class Series:
    name: str
    #: One for each tick, where it has one.
    points: Sequence[Point | None]
    control: bool = False


@dataclass(frozen=True)
class ScorePlot:
    #: For its file, such as `cider-by-max_words`.
    name: str
    title: str
    #: What the ticks are, and what the points measure.
    across: str
    measure: str
    ticks: Sequence[str]
    series: Sequence[Series]
    caption: str
    #: Whether the ticks are systems, which stand one below another and are not joined.
    of_systems: bool = False


def every(run: Comparison, metric: str) -> Iterator[ScorePlot]:
    made = by_system(run, metric), by_size(run, metric, few=True)
    yield from filter(None, (*made, *(swept(run, option, metric) for option in options(run))))


def by_system(run: Comparison, metric: str) -> ScorePlot:
    systems = run.systems if run._is_ordered else run.ranking(metric)[:MANY_SYSTEMS]
    rows = [r for r in (*systems, *run.control_rows) if r.scores[metric].score is not None]
    series = [
        Series(
            name,
            [_point(r.scores[metric]) if (r.kind == "control") == own else None for r in rows],
            own,
        )
        for name, own in (("systems", False), ("controls", True))
    ]
    series = [own for own in series if any(own.points)]
    caption = _whiskers(run) + " Hollow marks are controls." * any(own.control for own in series)
    caption += f" These are the {len(systems)} best systems." * (
        len(systems) < len(run.ranking(metric))
    )
    return _plot(run, metric, SYSTEM, [row.name for row in rows], series, caption, of_systems=True)


def by_size(run: Comparison, metric: str, few: bool = False) -> ScorePlot | None:
    """With `few`, only as many systems as a legend has room for."""
    rows = [*run.standings(), *run.control_rows]
    if few and not run._is_ordered:
        rows = run.ranking(metric)[:MOST_LINES]
    series = [
        Series(row.name, [s if s is None else (s, None, None) for s in own], row.kind == "control")
        for row, own in ((row, row.bucket_scores[metric]) for row in rows)
        if any(score is not None for score in own)
    ]
    sizes = ", ".join(f"{len(members):,}" for members in run.buckets.members.values())
    caption = f"Items in each group: {sizes}."
    caption += f" These are the {len(rows)} best systems." * (len(rows) < len(run.ranking(metric)))
    ticks = list(run.buckets.members)
    return _plot(run, metric, run.buckets.by, ticks, series, caption) if ticks[1:] else None


def options(run: Comparison) -> list[str]:
    """Those for which two systems differ in nothing else."""
    keys = (key for row in run.systems for key in _options(row))
    return [key for key in dict.fromkeys(keys) if _lines(run, key)]


def swept(run: Comparison, option: str, metric: str) -> ScorePlot:
    """A line for each setting of the other options."""
    lines = _lines(run, option)
    values = list(dict.fromkeys(value for _, rows in lines for value in rows))
    with suppress(ValueError):
        values = sorted(values, key=float)
    names = labels({n: spec for n, (spec, _) in enumerate(lines)})
    series = [
        Series(names[n], [_point(rows[v].scores[metric]) if v in rows else None for v in values])
        for n, (_, rows) in enumerate(lines)
    ]
    caption = _whiskers(run)
    if len(series) > MOST_LINES:
        caption = f"Each point is over up to {len(series)} settings of the other options."
        scores = [[s.points[n] for s in series] for n in range(len(values))]
        known = [[point[0] for point in own if point] for own in scores]
        best, worst = (max, min) if run.metrics[metric] else (min, max)
        series = [
            Series(name, [(of(own), None, None) if own else None for own in known])
            for name, of in (("best", best), ("mean", fmean), ("worst", worst))
        ]
    ticks = list(map(short_values(option, values).__getitem__, values))
    return _plot(run, metric, option, ticks, series, caption)


def _lines(run: Comparison, option: str) -> list[tuple[Spec, dict[str, SystemRow]]]:
    """The systems that differ in this option alone, by its value; each lot with what it shares."""
    lots: dict[tuple[str, tuple[tuple[str, str], ...]], dict[str, SystemRow]] = defaultdict(dict)
    for row in run.systems:
        if option in (own := _options(row)) and row.origin and row.origin.spec:
            others = tuple(sorted(pair for pair in own.items() if pair[0] != option))
            lots[row.origin.spec.name, others].setdefault(own[option], row)
    return [(Spec(n, n, dict(others)), rows) for (n, others), rows in lots.items() if len(rows) > 1]


def _options(row: SystemRow) -> Mapping[str, str]:
    origin = row.origin
    return {**origin.spec.options, **origin.defaults} if origin and origin.spec else {}


def _plot(
    run: Comparison,
    metric: str,
    across: str,
    ticks: Sequence[str],
    series: Sequence[Series],
    caption: str,
    of_systems: bool = False,
) -> ScorePlot:
    name = re.sub(r"[^\w+.]+", "-", f"{metric} by {across}")
    measure = title(metric) + " (lower is better)" * (not run.metrics[metric])
    heading = f"{title(metric)} by {across}, on {count(run)}"
    return ScorePlot(name, heading, across, measure, ticks, series, caption.strip(), of_systems)


def _point(score: Score) -> Point | None:
    return None if score.score is None else (score.score, score.low, score.high)


def _whiskers(run: Comparison) -> str:
    return "Whiskers are 95% bootstrap intervals." * bool(run.samples)
