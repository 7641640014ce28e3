"""The tables of a run: its scores, and what a score alone does not show of each system's texts."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, combinations, pairwise, product

from nlgkit.english import join
from nlgkit.english.splitting import split
from nlgkit.eval.comparison import (
    MEANING,
    PEOPLE,
    Buckets,
    Comparison,
    PairedTest,
    Score,
    SystemRow,
    title,
)
from nlgkit.eval.report.cells import MISSING, Cell, Line, ResultTable, number, p_value
from nlgkit.eval.report.findings import TOO_ALIKE, spread_in_words
from nlgkit.eval.report.glossary import meaning
from nlgkit.eval.scoring.controls import control_texts, on_people
from nlgkit.eval.scoring.grid import Grid, Spread
from nlgkit.eval.scoring.significance import TESTS

# Table 1 of Kulkarni et al. 2011, times 100, by our names for its rows.
PAPER = {"people": (50, 51), "glue": (26, 31), "template": (16, 19), "triples": (20, 30)}
# Left out of a brief leaderboard, so that it fits a terminal. BLEU-1 has a table of its own.
SECONDARY = {"bleu-1", "bleu-2", "bleu-3", "meteor", "rouge-l", *(f"bleu-{n}-syn" for n in "1234")}
# With more systems, the matrix of identical texts has no room for decimals.
FEW_SYSTEMS = 8
# With more, the tables of pairs have only those with the best system, or only the best systems.
MANY_SYSTEMS = 24
BLEU_1 = {"bleu-1": "Exact words", "bleu-1-syn": "With synonyms"}


def leaderboard(run: Comparison, brief: bool = False, main_first: bool = False) -> ResultTable:
    """Every row on every metric, best system first by the first metric."""
    metrics = shown = [m for m in run.metrics if not (brief and m in SECONDARY)]
    if not run._is_ordered:
        metrics = sorted(
            shown,
            key=lambda m: (m != run.headline, m not in MEANING, main_first and m in SECONDARY),
        )
    unbeaten = defaultdict(list)
    for case in (case for case in run.unbeaten if case.metric in shown):
        unbeaten[case.system, case.metric].append(case.control)
    controls = [r.name for r in run.control_rows if any(r.name in own for own in unbeaten.values())]

    def cell(row: SystemRow, metric: str) -> Cell:
        names = tuple(unbeaten.get((row.name, metric), ()))
        letters = "".join(name[0] for name in names) if controls[1:] else ""
        return replace(_cell(run, row, metric), unbeaten=names, letters=letters)

    lines = [_line(row, *(cell(row, metric) for metric in metrics)) for row in all_rows(run)]
    cells = [cell for line in lines for cell in line.cells]
    legend = {
        "± is half the width of the 95% bootstrap interval.": any(c.interval for c in cells),
        "Bold: the best system.": any(c.best for c in cells),
        "≈ not significantly worse than the best.": any(c.tied for c in cells),
        _dagger(run, controls): bool(controls),
        "↓ lower is better.": not all(run.metrics[metric] for metric in shown),
        on_people(run.items): PEOPLE in run.controls,
        f"The report has {len(run.metrics) - len(shown)} more metrics.": shown != list(run.metrics),
    }
    caption = " ".join(sentence for sentence, applies in legend.items() if applies)
    header = ["System", *(heading(run, metric) for metric in metrics)]
    hints = ["", *(meaning(run, metric) for metric in metrics)]
    name = f"Scores on {_scored_on(run)}"
    return ResultTable("leaderboard", name, header, lines, caption, hints=hints)


def _dagger(run: Comparison, controls: Sequence[str]) -> str:
    lead = "† not significantly better than" if run.samples else "† scores no higher than"
    lettered = [f"{name} ({name[0]})" for name in controls] if controls[1:] else controls
    return f"{lead} the control {join(lettered, conjunction='or')}."


def paper(run: Comparison) -> ResultTable | None:
    """The paper's Table 1 for this run, with its own figures too where there are photos."""
    metrics = [metric for metric in BLEU_1 if metric in run.defined]
    if not metrics:
        return None
    lines = []
    for row in (*run.ranking(metrics[0]), *run.control_rows):
        cells = [number(row.scores[metric].score) for metric in metrics]
        if run.has_photos:
            figures = PAPER.get(row.name) if row.kind != "file" else None
            cells += [number(value, "d") for value in figures or (None, None)]
        lines.append(_line(row, *cells))
    header = ["System", *(BLEU_1[metric] for metric in metrics)]
    caption = "The form of Table 1 in Kulkarni et al. 2011."
    if run.has_photos:
        header += ["Paper, exact", "Paper, synonyms"]
        caption += " The paper's figures are for its own system, on the PASCAL sentences."
    if PEOPLE in run.controls:
        caption += f" {on_people(run.items)}"
    return ResultTable("bleu-1", f"BLEU-1 on {_scored_on(run)}", header, lines, caption)


def significance(run: Comparison) -> ResultTable | None:
    """The corrected p-value of each pair of rows that was tested."""
    lines, rows = [], all_rows(run)
    crowded = len(run.systems) > MANY_SYSTEMS and not run._is_ordered
    for one, other in product(rows[:1], rows[1:]) if crowded else combinations(rows, 2):
        tests = [run.paired.get((metric, one.name, other.name)) for metric in run.defined]
        if any(tests):
            lines.append(Line([Cell(one.name), Cell(other.name), *map(_p_value, tests)]))
    header = ["System", "Against", *map(title, run.defined)]
    caption = f"{TESTS} Bold: significant."
    caption += " Of so many pairs, only those with the best system are here." * crowded
    return (
        ResultTable("significance", "Corrected p-values", header, lines, caption, 2)
        if lines
        else None
    )


def by_bucket(run: Comparison) -> ResultTable | None:
    """Each row's scores on each group of items."""
    lines = [
        _line(row, Cell(title(metric)), *map(number, row.bucket_scores[metric]))
        for metric in run.defined
        for row in all_rows(run)
        if row.scores[metric].score is not None
    ]
    if not lines or not run.buckets.members:
        return None
    sizes = ", ".join(f"{len(members):,}" for members in run.buckets.members.values())
    header = ["System", "Metric", *run.buckets.members]
    return ResultTable(
        "buckets", f"Scores by {run.buckets.by}", header, lines, f"Items: {sizes}.", 2
    )


def by_group(run: Comparison, at: int, metric: str) -> ResultTable:
    """One of the `breakdowns` on one metric: a line a group, and a column a system."""
    buckets, systems = run.breakdowns[at], run.standings()
    if not run._is_ordered:
        systems = systems[:FEW_SYSTEMS]
    lines = []
    for n, (label, members) in enumerate(buckets.members.items()):
        scores = [row.breakdown_scores[at][metric][n] for row in systems]
        known = [score for score in scores if score is not None]
        best = (max if run.metrics[metric] else min)(known) if len(set(known)) > 1 else None
        cells = (replace(number(s), best=best is not None and s == best) for s in scores)
        lines.append(Line([Cell(label), number(len(members), ",d"), *cells]))
    caption = [buckets.note, "Bold: the best system." * (len(systems) > 1)]
    caption += [f"These are the {len(systems)} best systems."] * (len(systems) < len(run.systems))
    header = [group_name(buckets).capitalize(), "Items", *(row.name for row in systems)]
    name = f"{heading(run, metric)} by {buckets.by}"
    caption_text = " ".join(filter(None, caption))
    return ResultTable(f"by-{group_name(buckets)}", name, header, lines, caption_text)


def group_name(buckets: Buckets) -> str:
    return buckets.by.split()[0]


def identical(run: Comparison) -> ResultTable | None:
    """For each pair of systems, the share of the items on which they wrote the same text."""
    names = [row.name for row in run.standings()][: None if run._is_ordered else MANY_SYSTEMS]
    style = ".1f" if len(names) <= FEW_SYSTEMS else ".0f"

    def cell(one: str, other: str) -> Cell:
        share = run.sameness[one][other]
        return Cell("") if one == other else replace(number(share, style), best=share > TOO_ALIKE)

    lines = [Line([Cell(one), *(cell(one, other) for other in names)]) for one in names]
    caption = "An empty or failed text never counts as identical."
    if any(cell.best for line in lines for cell in line.cells):
        caption += f" Bold: above {TOO_ALIKE}%."
    caption += f" These are the {len(names)} best systems." * (len(names) < len(run.systems))
    name, header = "Identical texts, % of the items", ["System", *names]
    table = ResultTable("identical", name, header, lines, caption, square=True)
    return table if len(names) > 1 else None


def grid_on(run: Comparison, grid: Grid, metric: str) -> ResultTable:
    """Planners by realizers, on one metric."""
    ranking = [row for row in run.ranking(metric) if row.planner]

    def cell(row: SystemRow | None) -> Cell:
        if row is None or (score := row.scores[metric]).score is None:
            return Cell(MISSING, reason=row.scores[metric].reason if row else "not in this run")
        return replace(_scored(score), best=score.score == ranking[0].scores[metric].score)

    lines = [
        Line([Cell(planner), *(cell(grid.systems.get((planner, r))) for r in grid.realizers)])
        for planner in grid.planners
    ]
    name = f"{heading(run, metric)} by planner and realizer"
    caption = f"{spread_in_words(grid, metric)} Bold: the best pair."
    return ResultTable("grid", name, ["Planner", *grid.realizers], lines, caption)


def stacked(each: Mapping[str, ResultTable]) -> ResultTable:
    """Every metric's grid in one table."""
    lines = [Line([Cell(title(m)), *line.cells]) for m, own in each.items() for line in own.lines]
    header = ["Metric", *next(iter(each.values())).header]
    caption = "Bold: the best pair on each metric."
    return ResultTable("grid", "Scores by planner and realizer", header, lines, caption, 2)


def spread(grid: Grid, metrics: Iterable[str]) -> ResultTable | None:
    """For each metric, the shares of the grid's spread."""
    lines, partial = [], False
    for metric in metrics:
        if isinstance(found := grid.spread(metric), Spread):
            partial |= not grid.is_whole(found)
            size = Cell(f"{len(found.planners)} by {len(found.realizers)}")
            shares = (number(s, ".1f") for s in (found.planner, found.realizer, found.interaction))
            lines.append(Line([Cell(title(metric)), size, *shares]))
    header = ["Metric", "Grid", "Planner %", "Realizer %", "Interaction %"]
    caption = "Two-way sums of squares of the grid's scores. The interaction includes chance."
    caption += " Where the grid has gaps, its largest complete part is used." * partial
    table = ResultTable("spread", "Where the spread comes from", header, lines, caption, 2)
    return table if lines else None


def signatures(run: Comparison) -> ResultTable:
    lines = [Line([Cell(m), Cell(run.rows[0].scores[m].signature)]) for m in run.metrics]
    caption = "Scores can be compared with others only where the signatures are equal."
    return ResultTable("signatures", "Signatures", ["Metric", "Signature"], lines, caption, 2)


def count(run: Comparison) -> str:
    return "1 item" if len(run.items) == 1 else f"{len(run.items):,} items"


def _scored_on(run: Comparison) -> str:
    return count(run) + ", lower-cased" * run.lowercase


def all_rows(run: Comparison) -> list[SystemRow]:
    """The systems, best first, then the controls."""
    return [*run.standings(), *run.control_rows]


def _line(row: SystemRow, *cells: Cell) -> Line:
    return Line([Cell(row.name), *cells], row.kind == "control")


def _p_value(test: PairedTest | None) -> Cell:
    return p_value(test.p_corrected, test.significant) if test else Cell(MISSING)


def heading(run: Comparison, metric: str) -> str:
    return title(metric) if run.metrics[metric] else f"{title(metric)} ↓"


def _scored(score: Score) -> Cell:
    interval = None if score.low is None or score.high is None else (score.low, score.high)
    return replace(number(score.score), interval=interval)


def _cell(run: Comparison, row: SystemRow, metric: str) -> Cell:
    score = row.scores[metric]
    if score.score is None:
        return Cell(MISSING, reason=score.reason)
    ranking = run.ranking(metric)
    competes = row.kind != "control" and len(ranking) > 1
    best = competes and score.score == ranking[0].scores[metric].score
    test = run.paired.get((metric, row.name, ranking[0].name)) if competes and not best else None
    return replace(
        _scored(score),
        best=best,
        tied=test is not None and not test.significant,
    )


def texts_of(run: Comparison, row: SystemRow) -> Sequence[str]:
    return control_texts(row, run.items) if row.kind == "control" else row.texts


def mean_length(texts: Sequence[str]) -> float:
    return sum(map(len, map(_words, texts))) / len(texts)


@lru_cache(maxsize=2**16)  # the systems of a sweep share many texts, and each is split twice
def _words(text: str) -> Sequence[str]:
    return split(text.lower())


def profile(run: Comparison) -> ResultTable:
    lines = []
    counts = [{k: v for k, v in row.facts.items() if isinstance(v, int)} for row in all_rows(run)]
    labels = list(dict.fromkeys(label for own in counts for label in own))
    for row, own in zip(all_rows(run), counts, strict=True):
        milliseconds = None if row.seconds is None else 1000 * row.seconds / len(run.items)
        failed = number(None if row.kind == "control" else len(row.errors), ",d")
        cells = number(milliseconds), failed, *(number(own.get(k), ",d") for k in labels)
        lines.append(_line(row, *_describe(texts_of(run, row)), *cells))
    caption = "Time is the generator's alone, with any loading that it does on first use."
    caption += " People: one reference of each item." if PEOPLE in run.controls else ""
    header = ["System", "Commonest phrase", "Words per text", "Vocabulary", "Distinct texts %"]
    header += ["Distinct bigrams %", "ms per item", "Failed", *labels]
    hints = ["", "The three words in a row that most texts have, with the share of those texts", ""]
    hints += ["Different words in all the texts", "Different texts for each 100 items"]
    hints += ["Different pairs of neighbouring words, for each 100 pairs"]
    return ResultTable(
        "profile", "Length, variety and speed", header, lines, caption, 2, hints=hints
    )


def _describe(texts: Sequence[str]) -> list[Cell]:
    each = list(map(_words, texts))
    vocabulary = set(chain.from_iterable(each))
    bigrams = list(chain.from_iterable(map(pairwise, each)))
    # Once a text, and in order, so that a tie always goes the same way.
    triples = (dict.fromkeys(zip(own, own[1:], own[2:], strict=False)) for own in each)
    phrases: Counter[tuple[str, ...]] = Counter(chain.from_iterable(triples))
    phrase, times = (phrases.most_common(1) or [((), 0)])[0]
    return [
        Cell(f"{' '.join(phrase)} ({times / len(texts):.0%})" if times > 1 else MISSING),
        number(mean_length(texts), ".1f"),
        number(len(vocabulary), ",d"),
        number(100 * len(set(texts)) / len(texts), ".1f"),
        number(100 * len(set(bigrams)) / len(bigrams) if bigrams else None, ".1f"),
    ]
