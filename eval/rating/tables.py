"""Standings, their tests and the raters' agreement as tables, for the report and for `rank`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from nlgkit.eval.rating.agreement import Concord
from nlgkit.eval.rating.standings import ENOUGH_ITEMS, Margin, Place, Standings
from nlgkit.eval.report.cells import MISSING, Cell, Line, ResultTable, number, p_value

SUPPORT = "Beside each figure stand the numbers of items and raters that it rests on."
_FEW = f"Too few items to rank, under {ENOUGH_ITEMS} and under half of the most: "


def score_cell(place: Place | None, style: str = ".2f") -> Cell:
    if place is None:
        return Cell(MISSING, support=(0, 0))
    # Two equal ratings would claim an interval without width.
    low, high = (place.low, place.high) if place.ranked else (None, None)
    interval = None if low is None or high is None else (low, high)
    cell = replace(number(place.score, style), interval=interval, digits=int(style[1]))
    return replace(cell, support=(place.items, place.raters))


def marked_cells(standings: Standings) -> dict[str, Cell]:
    """By system, the ranked ones first. The best is marked, and those not shown to be worse."""
    ranked = [place for place in standings.systems if place.ranked]
    level = {g.second for g in standings.tests if g.first == ranked[0].name and not g.significant}
    # Two systems seldom meet, so their own test is far weaker than the model's intervals.
    tested = standings.method == "mean" and any(gap.p is not None for gap in standings.tests)
    cells = {}
    for place in sorted(standings.systems, key=lambda place: not place.ranked):
        competes = place.ranked and len(ranked) > 1
        best = competes and abs(place.score - ranked[0].score) < 1e-9
        tied = tested and competes and not best and place.name in level
        cells[place.name] = replace(score_cell(place), best=best, tied=tied)
    return cells


def counted_line(name: str, cell: Cell, apart: bool = False) -> Line:
    """With its items and raters in columns of their own."""
    counts = (number(count, ",d") for count in cell.support or ())
    return Line([Cell(name), replace(cell, support=None), *counts], apart)


def legend(cells: Sequence[Cell], standings: Sequence[Standings]) -> list[str]:
    thin = dict.fromkeys(name for own in standings for name in own._unranked)
    said = {
        "± is half the width of the 95% interval.": any(cell.interval for cell in cells),
        "Bold: the best system.": any(cell.best for cell in cells),
        "≈ not significantly worse than the best.": any(cell.tied for cell in cells),
        f"{_FEW}{', '.join(thin)}.": bool(thin),
    }
    return [sentence for sentence, applies in said.items() if applies]


def of_words(standings: Standings) -> bool:
    """Whether its raters marked errors."""
    agreement = standings.agreement
    return standings.method == "mean" and agreement is not None and agreement.level == "nominal"


def standings_table(name: str, standings: Standings, about: str = "") -> ResultTable:
    cells, thin = marked_cells(standings), standings._unranked
    lines = [counted_line(system, cell, system in thin) for system, cell in cells.items()]
    if standings.method == "mean":
        title, heading = "Mean rating", "Mean" + " ↓" * standings.lower_is_better
        method = "Raters are averaged for each item."
        title = "Errors in a text" if of_words(standings) else title
    else:
        title, heading = "Bradley-Terry scores", "Score"
        method = "A lead of 1 means winning 73% of the time, with a tie as half a win."
    caption = [about, method, *legend(list(cells.values()), [standings]), *standings.notes]
    header = ["Rated", heading, "Items", "Raters"]
    return ResultTable(name, title, header, lines, " ".join(filter(None, caption)))


def tests_table(name: str, standings: Standings) -> ResultTable:
    tested = any(gap.p is not None for gap in standings.tests)
    by_means = standings.method == "mean"

    def line(gap: Margin) -> Line:
        figures = [number(count, ",d") for count in gap.outcomes or ()]
        figures = figures or [number(gap.difference, "+.2f")]
        figures += [p_value(gap.p_corrected, gap.significant)] * tested
        counts = number(gap.items, ",d"), number(gap.raters, ",d")
        return Line([Cell(gap.first), Cell(gap.second), *figures, *counts])

    header = ["System", "Against", *(["Difference"] if by_means else ["Won", "Tied", "Lost"])]
    header += [*["p"] * tested, "Items", "Raters"]
    caption = "On the items that both were rated on." if by_means else "Where the two met."
    caption += tested * (
        " p is from Wilcoxon's signed-rank test on the items' means, corrected for the number of"
        " pairs (Holm). Bold: significant."
    )
    lines = list(map(line, standings.tests))
    return ResultTable(name, "Pair by pair", header, lines, caption, labels=2)


def agreement_table(name: str, each: Mapping[str, Concord]) -> ResultTable:
    """`each` is by what was judged, such as `texts`."""
    level = next(iter(each.values())).level
    lines = [
        Line(
            [
                *(Cell(what), number(own.units, ",d"), number(own.identical, ".1f")),
                *[number(own.within_one, ".1f")] * (level == "ordinal"),
                *(number(own.alpha, ".3f"), number(own.items, ",d"), number(own.raters, ",d")),
            ]
        )
        for what, own in each.items()
    ]
    header = [
        "Rated",
        "By two or more",
        "Identical %",
        *["Within one point %"] * (level == "ordinal"),
    ]
    caption = f"Over all pairs of raters. Krippendorff's alpha is for {level} data: "
    caption += "1 is perfect agreement, and 0 is chance."
    title = "Agreement between raters"
    return ResultTable(name, title, [*header, "Alpha", "Items", "Raters"], lines, caption)
