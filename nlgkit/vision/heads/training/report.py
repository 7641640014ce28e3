"""Held-out accuracy, as the training commands print it."""

from __future__ import annotations

import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nlgkit.vision.heads.grid import Mask

ALL = "all"


@dataclass(frozen=True)
class Score:
    """Counts of held-out examples of one word, in one source or in `ALL`."""

    word: str
    source: str
    positives: int
    negatives: int
    found: int  # positives that the model names
    false: int  # negatives that it names
    threshold: float | None = None


def fold(path: Path, folds: int) -> int:
    """A stable lot for a picture, the same wherever its data set lies."""
    return zlib.crc32(path.name.encode(errors="replace")) % folds


def score(word: str, truth: Mask, said: Mask, sources: NDArray[np.str_]) -> list[Score]:
    """The counts over all sources, and in each source that has the word."""

    def count(source: str, chosen: Mask) -> Score:
        cases = (truth, ~truth, truth & said, ~truth & said)
        positives, negatives, found, false = (int((chosen & case).sum()) for case in cases)
        return Score(word, source, positives, negatives, found, false)

    having = np.unique(sources[truth])
    parts = [count(str(name), sources == name) for name in having] if len(having) > 1 else []
    return [count(ALL, np.ones_like(truth)), *parts]


def table(scores: Iterable[Score]) -> str:
    """A Markdown table, in percent."""

    def share(part: int, whole: int) -> str:
        return f"{100 * part / whole:.0f}" if whole else "-"

    rows = [
        ("word", "source", "positives", "negatives", "accuracy", "precision", "recall", "threshold")
    ]
    rows += [
        (
            s.word,
            s.source,
            str(s.positives),
            str(s.negatives),
            share(s.found + s.negatives - s.false, s.positives + s.negatives),
            share(s.found, s.found + s.false) if s.negatives else "-",
            share(s.found, s.positives),
            "" if s.threshold is None else f"{s.threshold:.2f}",
        )
        for s in scores
    ]
    columns = [column for column in zip(*rows, strict=True) if any(column[1:])]
    widths = [max(map(len, column)) for column in columns]
    lines = [
        "| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in zip(*columns, strict=True)
    ]
    lines.insert(1, "|" + "|".join("-" * (width + 2) for width in widths) + "|")
    return "\n".join(lines)
