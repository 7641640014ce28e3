"""A run's tables and figures by name, with the rows and the columns that the user chooses."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

from nlgkit.errors import UsageError, unknown
from nlgkit.eval.comparison import Comparison, SystemRow, title
from nlgkit.eval.rating.store import Rating
from nlgkit.eval.rating.tally import Tallied, tally
from nlgkit.eval.report import plots, tables
from nlgkit.eval.report.cells import Cell, Line, ResultTable
from nlgkit.eval.report.export import FORMATS
from nlgkit.eval.report.latex import PAGE, columns_on_a_page, to_latex, to_pgfplots
from nlgkit.eval.scoring.grid import crossing

if TYPE_CHECKING:
    from nlgkit.eval.rating.summary import Summary


@dataclass(frozen=True)
class Choice:
    """Names, in the order wanted; `*` stands for any letters. None chooses all."""

    rows: Sequence[str] = ()
    columns: Sequence[str] = ()
    #: What to call a row instead.
    names: Mapping[str, str] = field(default_factory=dict)
    intervals: bool = True
    digits: int = 2
    #: For LaTeX, in em.
    width: float = PAGE


def _of_grid(run: Comparison, spread: bool) -> ResultTable | None:
    metrics = sorted(run.defined, key=lambda metric: metric != run.headline)
    if not (metrics and (grid := crossing(run.systems))):
        return None
    each = {metric: tables.grid_on(run, grid, metric) for metric in metrics}
    if spread:
        return tables.spread(grid, each)
    return each[metrics[0]] if run._is_ordered and len(each) == 1 else tables.stacked(each)


def _by(name: str, run: Comparison) -> ResultTable | None:
    at = (n for n, buckets in enumerate(run.breakdowns) if tables.group_name(buckets) == name)
    return next((tables.by_group(run, n, run.headline) for n in at if run.headline), None)


#: By the name of its files. Each gives None where the run has no such table.
TABLES: dict[str, Callable[[Comparison], ResultTable | None]] = {
    "leaderboard": tables.leaderboard,
    "bleu-1": tables.paper,
    "significance": tables.significance,
    "buckets": tables.by_bucket,
    **{f"by-{name}": partial(_by, name) for name in ("seen", "category", "predicate")},
    "profile": tables.profile,
    "identical": tables.identical,
    "grid": partial(_of_grid, spread=False),
    "spread": partial(_of_grid, spread=True),
    "signatures": tables.signatures,
}


def rating_summary(run: Comparison, tallied: Sequence[Tallied]) -> Summary | None:
    if not tallied:
        return None
    from nlgkit.eval.rating.summary import summarise  # SciPy takes a second to import

    return summarise(run, tallied)


def table_text(
    run: Comparison, name: str, format: str, choice: Choice, ratings: Sequence[Rating] = ()
) -> str:
    if format not in FORMATS:
        raise UsageError(unknown("table format", format, FORMATS))
    if name not in TABLES:
        chosen = narrowed(run, choice)
        summary = rating_summary(chosen, tally(chosen, ratings))
        if name not in (rated := summary.tables if summary else {}):
            raise UsageError(unknown("table", name, [*TABLES, *rated]))
        return written(rated[name], format, choice)
    if (name, format) == ("leaderboard", "latex") and not choice.columns:
        return one_page(run, choice)
    if (table := TABLES[name](narrowed(run, choice))) is None:
        has = ", ".join(other for other, make in TABLES.items() if make(run))
        raise UsageError(f"there is no table {name!r} for these rows; the whole run has {has}")
    return written(table, format, choice)


def written(table: ResultTable, format: str, choice: Choice) -> str:
    table = _styled(table, choice)
    return to_latex(table, choice.width) if format == "latex" else FORMATS[format][1](table)


def one_page(run: Comparison, choice: Choice = Choice()) -> str:
    """The leaderboard in LaTeX, with as many metrics as fit one page, the main ones first."""
    whole = _styled(tables.leaderboard(narrowed(run, choice), main_first=True), choice)
    labels = {tables.heading(run, metric): metric for metric in run.metrics}
    metrics = [labels[heading] for heading in whole.header[1:]]
    count = columns_on_a_page(whole, choice.width)
    if count >= len(metrics):
        return to_latex(whole, choice.width)
    rest = re.sub(r"\s", " ", ", ".join(metrics[count:]))
    note = f"% A page has no room for {rest}. `nlgkit export --column` chooses.\n"
    return note + table_text(run, "leaderboard", "latex", replace(choice, columns=metrics[:count]))


def figure_text(run: Comparison, across: str, choice: Choice) -> str:
    """The first metric by `system`, by the items' `size`, or by an option of a sweep."""
    is_sweep = across not in (plots.SYSTEM, plots.SIZE)
    run = narrowed(run, replace(choice, names={}) if is_sweep else choice, by_rank=not is_sweep)
    if len(choice.columns) > 1 or (metric := run.headline) is None:
        raise UsageError("a figure shows one metric that has scores; name it with --column")
    if across not in (known := [plots.SYSTEM, plots.SIZE, *plots.options(run)]):
        raise UsageError(unknown("figure", across, known))
    plot: plots.ScorePlot | None
    if across in known[2:]:
        plot = plots.swept(run, across, metric)
    elif across == plots.SYSTEM:
        plot = plots.by_system(run, metric)
    else:
        plot = plots.by_size(run, metric, True)
    if plot is None:
        raise UsageError("this run's items do not differ in size")
    if is_sweep:
        for name in choice.names.keys() - (lines := [own.name for own in plot.series]):
            raise UsageError(unknown("line", name, lines))
        series = [replace(own, name=choice.names.get(own.name, own.name)) for own in plot.series]
        plot = replace(plot, series=series)
    if not choice.intervals:
        series = [
            replace(s, points=[p and (p[0], None, None) for p in s.points]) for s in plot.series
        ]
        caption = re.sub(r"Whiskers[^.]*\. ?", "", plot.caption)
        plot = replace(plot, series=series, caption=caption)
    return to_pgfplots(plot)


def narrowed(run: Comparison, choice: Choice, by_rank: bool = True) -> Comparison:
    """The best system is then the best of those chosen. The tests stay those of the whole run."""
    if not (choice.rows or choice.columns or choice.names):
        return run
    ordered = sorted(run.metrics, key=lambda m: (m != run.headline, m in tables.SECONDARY))
    spellings = {title(metric): metric for metric in run.metrics}
    metrics = _chosen("metric", [spellings.get(c, c) for c in choice.columns], ordered)
    only = replace(run, metrics={metric: run.metrics[metric] for metric in metrics})
    first = next(iter(only.defined), None) if by_rank else None
    ranked = {row.name: row for row in (*(only.ranking(first) if first else ()), *run.rows)}
    rows = [ranked[name] for name in _chosen("row", choice.rows, list(ranked))]
    if all(row.kind == "control" for row in rows):
        raise UsageError("choose at least one system, beside any controls")
    for name in choice.names.keys() - {row.name for row in run.systems}:
        raise UsageError(unknown("system", name, run.scores))

    def called(name: str) -> str:
        return choice.names.get(name, name)

    if len({called(row.name) for row in rows}) < len(rows):
        raise UsageError("two rows would have the same name")
    names = {row.name for row in rows}
    tests = [
        replace(test, first=called(test.first), second=called(test.second))
        for test in run.tests
        if test.first in names and test.second in names
    ]
    rows = [replace(row, name=called(row.name)) for row in sorted(rows, key=_is_control)]
    return replace(only, rows=rows, tests=tests, _is_ordered=True)


def _is_control(row: SystemRow) -> bool:
    return row.kind == "control"


def _chosen(kind: str, wanted: Sequence[str], names: Sequence[str]) -> list[str]:
    found = []
    for given in wanted:
        for pattern in [given] if given in names else map(str.strip, given.split(",")):
            matches = re.compile(
                ".*".join(map(re.escape, pattern.split("*"))), re.I | re.S
            ).fullmatch
            if not (own := [pattern] if pattern in names else list(filter(matches, names))):
                raise UsageError(unknown(kind, pattern, names))
            found += own
    return list(dict.fromkeys(found or names))


def _styled(table: ResultTable, choice: Choice) -> ResultTable:
    def cell(own: Cell) -> Cell:
        # Scores have two decimals. Counts, shares and p-values keep theirs.
        if own.value is not None and own.text == f"{own.value:.2f}":
            own = replace(own, text=f"{own.value:.{choice.digits}f}", digits=choice.digits)
        return own if choice.intervals else replace(own, interval=None)

    lines = [Line(list(map(cell, line.cells)), line.control) for line in table.lines]
    caption = table.caption if choice.intervals else re.sub(r"± is [^.]*\. ?", "", table.caption)
    return replace(table, lines=lines, caption=caption.strip())
