"""How long, how varied and how quick each system is: what a score alone does not show."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from nlgkit.english.splitting import split
from nlgkit.eval.run import Row, Run
from nlgkit.eval.tables.table import MISSING, Cell, Line, Table, number


def words(text: str) -> list[str]:
    return split(text.lower())


def texts_of(run: Run, row: Row) -> Sequence[str]:
    if row.kind != "control":
        return row.texts
    return [item.references[0] if row.constant is None else row.constant for item in run.items]


def mean_length(texts: Sequence[str]) -> float:
    return sum(len(words(text)) for text in texts) / len(texts)


def profile(run: Run) -> Table:
    lines = []
    for row in run.standings():
        milliseconds = None if row.seconds is None else 1000 * row.seconds / len(run.items)
        cells = [*_describe(row.texts), number(milliseconds), number(len(row.errors), ",d")]
        lines.append(Line([Cell(row.name), *cells]))
    for row in run.controls:
        cells = [*_describe(texts_of(run, row)), number(None), number(None)]
        lines.append(Line([Cell(row.name), *cells], control=True))
    caption = "Time is the generator's alone, with any loading that it does on first use."
    caption += " People: each item's first reference." if run.controls else ""
    header = [
        "System",
        "Commonest phrase",
        "Words per text",
        "Vocabulary",
        "Distinct texts %",
        "Distinct bigrams %",
        "ms per item",
        "Failed",
    ]
    return Table("profile", "Length, variety and speed", header, lines, caption, 2)


def _describe(texts: Sequence[str]) -> list[Cell]:
    vocabulary: set[str] = set()
    bigrams: Counter[tuple[str, str]] = Counter()
    phrases: Counter[tuple[str, ...]] = Counter()
    for text in texts:
        tokens = words(text)
        vocabulary.update(tokens)
        bigrams.update(pairwise(tokens))
        # Once a text, and in order, so that a tie always goes the same way.
        phrases.update(list(dict.fromkeys(zip(tokens, tokens[1:], tokens[2:], strict=False))))
    phrase, times = (phrases.most_common(1) or [((), 0)])[0]
    return [
        Cell(f"{' '.join(phrase)} ({times / len(texts):.0%})" if times > 1 else MISSING),
        number(mean_length(texts), ".1f"),
        number(len(vocabulary), ",d"),
        number(100 * len(set(texts)) / len(texts), ".1f"),
        number(100 * len(bigrams) / bigrams.total() if bigrams else None, ".1f"),
    ]
