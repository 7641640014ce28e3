"""What a report gains once people have rated its run."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from nlgkit.errors import InputError
from nlgkit.eval.comparison import Comparison, title
from nlgkit.eval.rating import results, tables
from nlgkit.eval.rating.agreement import Concord
from nlgkit.eval.rating.standings import (
    Standings,
    Vote,
    by_system,
    item_means,
    place_of,
    raters_of,
)
from nlgkit.eval.rating.store import Rating
from nlgkit.eval.rating.study import Criterion
from nlgkit.eval.rating.tally import Tallied
from nlgkit.eval.report.cells import Cell, Line, ResultTable, number
from nlgkit.eval.scoring.correlate import correlations
from nlgkit.formats.text import storable

PARSE = "the parse"


@dataclass(frozen=True)
class Finding:
    """The tables of one criterion."""

    criterion: Criterion
    tables: Sequence[ResultTable]
    standings: Standings | None
    #: Why there are no standings.
    note: str = ""


@dataclass(frozen=True)
class Summary:
    findings: Sequence[Finding]
    #: Every criterion side by side, where there are several.
    overview: ResultTable | None
    #: What the gallery shows beside a text, by its system and its item's place.
    beside: Mapping[tuple[str, int], Mapping[str, Any]]
    raters: int
    counted: int

    @property
    def tables(self) -> dict[str, ResultTable]:
        every = (self.overview, *(table for own in self.findings for table in own.tables))
        return {table.name: table for table in every if table}


def summarise(run: Comparison, tallied: Sequence[Tallied]) -> Summary:
    each = results.by_criterion(tallied)
    findings = [_finding(run, own) for own in each.values()]
    counted = [one for own in each.values() for one in own]
    raters = len({one.rating.rater for one in counted})
    return Summary(findings, _overview(findings), _beside(each), raters, len(counted))


def _finding(run: Comparison, own: Sequence[Tallied]) -> Finding:
    criterion = own[0].rating.criterion
    # The paper's scale has the short names.
    stem = "ratings" if criterion.name == "overall" else f"ratings-by-{criterion.slug}"
    try:
        standings = results.standings_of(own, run.samples, run.seed)
    except InputError as error:
        agreed = _agreement(stem, own, results.agreement_of(own))
        return Finding(criterion, [agreed], None, f"So far {error.cause}.")
    assert standings.agreement
    agreed = _agreement(stem, own, standings.agreement)
    made = {"scale": _of_scale, "preference": _of_preferences, "errors": _of_errors}[criterion.kind]
    first, *rest = made(stem, run, own, standings)
    every = (first, tables.tests_table(f"{stem}-tests", standings), agreed, *rest)
    named = (replace(table, title=f"{table.title}: {criterion.name}") for table in every)
    shown = every if stem == "ratings" else named
    return Finding(criterion, [t for t in shown if t.lines and t.header[1:]], standings)


def _agreement(stem: str, own: Sequence[Tallied], on_texts: Concord) -> ResultTable:
    what = {"scale": "texts", "preference": "pairs", "errors": "words"}
    concords = {what[own[0].rating.criterion.kind]: on_texts}
    if any(one.rating.unit.kind == "parse" for one in own):
        concords["parses"] = results.agreement_of(own, parses=True)
    return tables.agreement_table(f"{stem}-agreement", concords)


def _of_scale(
    stem: str, run: Comparison, own: Sequence[Tallied], standings: Standings
) -> Iterator[ResultTable]:
    votes = by_system(results.votes_of(own))
    names = [*tables.marked_cells(standings), *(name for name in run.scores if name not in votes)]
    parses = [one._replace(systems=[PARSE]) for one in own if one.rating.unit.kind == "parse"]
    rows = [(name, votes.get(name, []), False) for name in names]
    rows += [(PARSE, results.votes_of(parses), True)] * bool(parses)

    table = tables.standings_table(stem, standings, _scale_in_words(own[0].rating.criterion))
    apart = [
        tables.counted_line(name, tables.score_cell(place_of(name, theirs, run.samples > 0)), True)
        for name, theirs, _ in rows[len(table.lines) :]
    ]
    yield replace(table, lines=[*table.lines, *apart])

    groups = [{storable(run.items[n].id) for n in held} for held in run.buckets.members.values()]
    lines = []
    for name, theirs, is_parse in rows:
        places = (place_of(name, [v for v in theirs if v.item in ids], False) for ids in groups)
        lines.append(Line([Cell(name), *map(tables.score_cell, places)], is_parse))
    heading, header = f"Mean rating by {run.buckets.by}", ["Rated", *run.buckets.members]
    yield ResultTable(f"{stem}-buckets", heading, header, lines, tables.SUPPORT)
    yield _correlation(stem, run, own, standings)


def _scale_in_words(criterion: Criterion) -> str:
    points = criterion.scores
    named = points if len(criterion.labels) == len(points) else (points[0], points[-1])
    labelled = [f"{n}: {label}" for n, label in zip(named, criterion.labels, strict=False)]
    return f"{'; '.join(reversed(labelled)) or f'From {points[0]} to {points[-1]}'}."


def _of_errors(
    stem: str, run: Comparison, own: Sequence[Tallied], standings: Standings
) -> Iterator[ResultTable]:
    def of_kind(kind: str) -> Callable[[Rating], float]:
        return lambda rating: sum(mark[2] == kind for mark in rating.marks)

    kinds = list(own[0].rating.criterion.errors)
    flawed = by_system(results.votes_of(own, lambda rating: 100 * bool(rating.marks)))
    counts = [by_system(results.votes_of(own, of_kind(kind))) for kind in kinds]
    totals, thin = tables.marked_cells(standings), standings._unranked
    lines = []
    for name, total in totals.items():
        ranged = total.interval is not None
        cells = [tables.score_cell(place_of(name, flawed[name], ranged), ".1f")]
        cells += [tables.score_cell(place_of(name, each[name], ranged)) for each in counts]
        label, figure, *support = tables.counted_line(name, total).cells
        bare = (replace(cell, support=None) for cell in cells)
        lines.append(Line([label, figure, *bare, *support], name in thin))
    header = ["Rated", "Errors ↓", "Texts with any % ↓", *(f"{kind} ↓" for kind in kinds)]
    caption = ["Errors in a text, in all and of each kind. Raters are averaged for each item."]
    caption += tables.legend(list(totals.values()), [standings])
    yield ResultTable(stem, "Error rates", [*header, "Items", "Raters"], lines, " ".join(caption))
    yield _correlation(stem, run, own, standings)


def _correlation(
    stem: str, run: Comparison, own: Sequence[Tallied], standings: Standings
) -> ResultTable:
    votes, places = by_system(results.votes_of(own)), {o.rating.unit.item: o.at for o in own}
    rated = [
        (row, item, mean)
        for row in run.systems
        for item, mean in item_means(votes.get(row.name, ())).items()
    ]
    lines = []
    for metric in run.defined if rated else ():
        scores = [row.item_scores[metric][places[item]] for row, item, _ in rated]
        found = correlations(scores, [mean for _, _, mean in rated])
        items = {item for (_, item, _), s in zip(rated, scores, strict=True) if s is not None}
        raters = raters_of(v for theirs in votes.values() for v in theirs if v.item in items)
        figures = (number(v, ".3f") for v in (found.pearson, found.spearman, found.kendall_b))
        counts = (number(count, ",d") for count in (found.n, len(items), raters))
        lines.append(Line([Cell(title(metric)), *figures, *counts]))
    header = ["Metric", "Pearson", "Spearman", "Kendall tau-b", "Texts", "Items", "Raters"]
    caption = "Over every rated text of every system, with its raters averaged. "
    if standings.lower_is_better:
        caption += "People's lower figure is better, so for most metrics negative is agreement."
    else:
        caption += "Where lower is better, negative is agreement."
    return ResultTable(
        f"{stem}-correlation", "Each metric against the ratings", header, lines, caption
    )


def _of_preferences(
    stem: str, run: Comparison, own: Sequence[Tallied], standings: Standings
) -> Iterator[ResultTable]:
    sides = Counter(one.rating.score for one in own)
    about = f"Text A was chosen {sides[1]:,} times, B {sides[-1]:,}, and neither {sides[0]:,}. "
    about += "Two systems meet only where their texts differ."
    yield tables.standings_table(stem, standings, about)

    rows, lines = {row.name: row for row in run.systems}, []
    for metric in run.defined:
        votes = []
        for one in (one for one in own if one.rating.score):
            a, b = (rows[n[0]].item_scores[metric][one.at] for n in (one.systems, one.others))
            if a is not None and b is not None:
                sign = ((a > b) - (a < b)) * (1 if run.metrics[metric] else -1)
                votes.append(Vote(str(one.at), one.rating.rater, "", sign * one.rating.score))
        tau = fmean(vote.value for vote in votes) if votes else None
        figures = number(None if tau is None else 50 * (1 + tau), ".1f"), number(tau, ".3f")
        counts = len(votes), len({vote.item for vote in votes}), raters_of(votes)
        lines.append(Line([Cell(title(metric)), *figures, *(number(n, ",d") for n in counts)]))
    header = ["Metric", "Same choice %", "Tau", "Choices", "Items", "Raters"]
    caption = "Where a rater chose one text. Equal scores count as half, so 50% and a tau of 0 are "
    caption += "chance. Tau is the share of same choices less that of opposite ones."
    yield ResultTable(
        f"{stem}-correlation", "Each metric against the choices", header, lines, caption
    )


def _overview(findings: Sequence[Finding]) -> ResultTable | None:
    each = [own.standings for own in findings if own.standings]
    if len(each) < 2:
        return None
    columns = list(map(tables.marked_cells, each))
    thin = {name for own in each for name in own._unranked}
    names = sorted(dict.fromkeys(n for own in columns for n in own), key=thin.__contains__)
    lines = [
        Line([Cell(n), *(own.get(n, tables.score_cell(None)) for own in columns)], n in thin)
        for n in names
    ]
    header = ["Rated", *(own.criterion + " ↓" * own.lower_is_better for own in each)]
    cells = [cell for own in columns for cell in own.values()]
    caption = " ".join([tables.SUPPORT, *tables.legend(cells, each)])
    return ResultTable("ratings-criteria", "People's scores by criterion", header, lines, caption)


def _beside(each: Mapping[str, Sequence[Tallied]]) -> dict[tuple[str, int], dict[str, Any]]:
    found: dict[tuple[str, int], dict[str, Any]] = defaultdict(dict)
    for name, own in each.items():
        answers = defaultdict(list)
        for one in own:
            for systems, sign in ((one.systems, 1), (one.others, -1)):
                for system in systems:
                    answers[system, one.at].append((sign * one.rating.score, one.rating))
        kind, label = own[0].rating.criterion.kind, "rated" if name == "overall" else name
        for text, given in answers.items():
            scores, raters = [score for score, _ in given], len({r.rater for _, r in given})
            said = f"{fmean(scores):.1f}"
            if kind == "preference":
                said = "won {}, tied {}, lost {}".format(*map(scores.count, (1, 0, -1)))
            found[text].setdefault("ratings", []).append([label, said, raters])
            marks = Counter(mark for _, rating in given for mark in rating.marks)
            spans = [[*mark, count, raters] for mark, count in sorted(marks.items())]
            if spans:
                found[text].setdefault("spans", []).extend(spans)
    return found
