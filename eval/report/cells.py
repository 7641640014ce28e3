"""A table of results, before it takes a format."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

MISSING = "–"
# Persian, Indic scripts and emoji are spelt with these, though they do not print.
JOINERS = "\u200c\u200d"


@dataclass(frozen=True)
class Cell:
    """A number as it is shown and as it is, or a plain text."""

    text: str
    value: float | None = None
    interval: tuple[float, float] | None = None
    best: bool = False
    #: Not the best, but not significantly worse.
    tied: bool = False
    #: The controls that this score does not beat.
    unbeaten: tuple[str, ...] = ()
    #: Why there is no number.
    reason: str | None = None
    #: After the dagger, a letter for each of those controls, where a table has several.
    letters: str = ""
    #: Decimals of the margin.
    digits: int = 2
    #: The items and the raters that it rests on.
    support: tuple[int, int | None] | None = None

    @property
    def margin(self) -> str | None:
        """Half the interval's width, to put after a plus-minus sign."""
        if self.interval is None:
            return None
        low, high = self.interval
        return f"{(high - low) / 2:.{self.digits}f}"

    @property
    def flags(self) -> str:
        signs = "≈" * self.tied + f"†{self.letters}" * bool(self.unbeaten)
        if self.support is None or self.value is None:
            return signs
        return f"{signs} ({self.support[0]}, {self.support[1] or MISSING})"


@dataclass(frozen=True)
class Line:
    """Controls stand apart, below the systems."""

    cells: Sequence[Cell]
    control: bool = False


@dataclass(frozen=True)
class ResultTable:
    """The first `labels` columns hold text, and the others numbers. `name` names its files."""

    name: str
    title: str
    header: Sequence[str]
    lines: Sequence[Line]
    caption: str = ""
    labels: int = 1
    #: Whether its columns are its lines again.
    square: bool = False
    #: What each column means, where its heading does not say.
    hints: Sequence[str] = ()

    def numbered(self) -> ResultTable:
        """A square table made narrow: its columns go by the numbers of its lines."""
        lines = [
            Line([Cell(f"({n}) {line.cells[0].text}"), *line.cells[1:]])
            for n, line in enumerate(self.lines, 1)
        ]
        header = [self.header[0], *(f"({n})" for n in range(1, len(lines) + 1))]
        return replace(self, header=header, lines=lines)


def number(value: float | None, style: str = ".2f") -> Cell:
    return Cell(MISSING) if value is None else Cell(format(value, style), value)


def p_value(p: float | None, significant: bool) -> Cell:
    if p is None:
        return Cell(MISSING)
    return Cell("<0.001" if p < 0.001 else f"{p:.3f}", p, best=significant)


def one_line(text: str) -> str:
    """The text without line breaks or the control codes that a terminal would obey."""
    kept = (c if c.isprintable() or c in JOINERS else " " for c in text)
    return " ".join("".join(kept).split())
