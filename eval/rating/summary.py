"""The tables that a report gains once people have rated its run, and how far they agree."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, permutations
from statistics import fmean

import numpy as np

from nlgkit.eval.comparison import Comparison, title
from nlgkit.eval.rating.store import SCALE, Rating, Unit, parse_unit, text_unit
from nlgkit.eval.report.cells import Cell, Line, ResultTable, number
from nlgkit.eval.scoring.correlate import correlations

PARSE = "the parse"

#: Each item's mean rating, where it has one.
Means = Sequence[float | None]


@dataclass(frozen=True)
class Summary:
    tables: Sequence[ResultTable]
    #: By system.
    means: dict[str, Means]
    raters: int
    counted: int
    #: Ratings of texts that this run lacks. They are kept, and count again if the text returns.
    stale: int


def summarise(run: Comparison, ratings: Sequence[Rating]) -> Summary:
    if not ratings:
        return Summary([], {}, 0, 0, 0)
    units = {
        row.name: [text_unit(item, text) for item, text in zip(run.items, row.texts, strict=True)]
        for row in run.standings()
    }
    parses = [parse_unit(item) for item in run.items]
    known = set(parses).union(*units.values())
    current = [rating for rating in ratings if rating.unit in known]
    if not current:
        return Summary([], {}, 0, 0, len(ratings))
    given: dict[Unit | None, list[int]] = defaultdict(list)
    for rating in current:
        given[rating.unit].append(rating.score)

    def means_of(units: Sequence[Unit | None]) -> Means:
        return [fmean(given[unit]) if unit in given else None for unit in units]

    means = {name: means_of(theirs) for name, theirs in units.items()}
    rows = [*means.items(), *([(PARSE, means_of(parses))] if any(parses) else [])]
    tables = [*_means(run, rows), _agreement(given), _correlation(run, means)]
    tables = [table for table in tables if table.lines and len(table.header) > 1]
    raters = len({rating.rater for rating in current})
    return Summary(tables, means, raters, len(current), len(ratings) - len(current))


def _means(run: Comparison, rows: Sequence[tuple[str, Means]]) -> list[ResultTable]:
    """Each row's mean rating: of all items, and by bucket."""
    overall, grouped, buckets = [], [], run.buckets.members
    for position, (name, means) in enumerate(rows):
        values, apart = [mean for mean in means if mean is not None], position >= len(run.systems)
        mean = replace(number(_mean(values)), interval=_interval(values, run))
        overall.append(Line([Cell(name), mean, number(len(values), ",d")], apart))
        cells = (number(_mean([means[n] for n in held])) for held in buckets.values())
        grouped.append(Line([Cell(name), *cells], apart))
    scale = "; ".join(f"{score}: {meaning}" for score, meaning in reversed(SCALE.items()))
    caption = f"{scale}. Raters are averaged for each item. ± is half the 95% interval's width."
    heading = f"Mean rating by {run.buckets.by}"
    return [
        ResultTable("ratings", "Mean rating", ["Rated", "Mean", "Items"], overall, caption),
        ResultTable("ratings-buckets", heading, ["Rated", *buckets], grouped),
    ]


def _agreement(given: dict[Unit | None, list[int]]) -> ResultTable:
    lines = []
    for kind, name in (("text", "texts"), ("parse", "parses")):
        scores = [scores for unit, scores in given.items() if unit and unit.kind == kind]
        if scores:
            shared = number(sum(len(each) > 1 for each in scores), ",d")
            shares = (number(share_within(scores, points), ".1f") for points in (0, 1))
            alpha = number(krippendorff_alpha(scores), ".3f")
            lines.append(Line([Cell(name), shared, *shares, alpha]))
    header = ["Rated", "By two or more", "Identical %", "Within one point %", "Alpha"]
    caption = "Over all pairs of raters. Krippendorff's alpha is for ordinal data."
    return ResultTable("ratings-agreement", "Agreement between raters", header, lines, caption)


def _correlation(run: Comparison, means: dict[str, Means]) -> ResultTable:
    rated = [mean for row in run.systems for mean in means[row.name]]
    lines = []
    for metric in run.defined:
        found = correlations([s for row in run.systems for s in row.item_scores[metric]], rated)
        values = (found.pearson, found.spearman, found.kendall_b)
        lines.append(
            Line([Cell(title(metric)), *(number(v, ".3f") for v in values), number(found.n, ",d")])
        )
    header = ["Metric", "Pearson", "Spearman", "Kendall tau-b", "Texts"]
    caption = "Over every rated text of every system. Where lower is better, negative is agreement."
    return ResultTable(
        "ratings-correlation", "Each metric against the ratings", header, lines, caption
    )


def _mean(values: Means) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None


def _interval(values: Sequence[float], run: Comparison) -> tuple[float, float] | None:
    if len(values) < 2 or not run.samples:
        return None
    random, sample = np.random.default_rng(run.seed), np.array(values)
    resampled = [random.choice(sample, len(sample)).mean() for _ in range(run.samples)]
    low, high = np.percentile(resampled, (2.5, 97.5))
    return float(low), float(high)


def share_within(scores: Iterable[Sequence[int]], points: int) -> float | None:
    """Of all pairs of raters on one text, the percentage at most `points` apart."""
    close = [abs(a - b) <= points for given in scores for a, b in combinations(given, 2)]
    return 100 * sum(close) / len(close) if close else None


def krippendorff_alpha(scores: Iterable[Sequence[int]]) -> float | None:
    """Alpha for ordinal data. It has no value where no two scores could have differed."""
    shared = [given for given in scores if len(given) > 1]
    counts = Counter(score for given in shared for score in given)
    # The ordinal distance between two scores is the difference of their mean ranks, squared.
    rank = {s: sum(n for t, n in counts.items() if t < s) + counts[s] / 2 for s in counts}
    observed = sum(
        (rank[a] - rank[b]) ** 2 / (len(given) - 1)
        for given in shared
        for a, b in permutations(given, 2)
    )
    expected = sum(
        (rank[a] - rank[b]) ** 2 * counts[a] * counts[b] for a, b in permutations(counts, 2)
    )
    return 1 - (counts.total() - 1) * observed / expected if expected else None
