"""A table that knows nothing of how it will be written."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

MISSING = "–"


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

    @property
    def margin(self) -> str | None:
        """Half the interval's width, to put after a plus-minus sign."""
        if self.interval is None:
            return None
        low, high = self.interval
        return f"{(high - low) / 2:.2f}"

    @property
    def flags(self) -> str:
        return "≈" * self.tied + "†" * bool(self.unbeaten)


@dataclass(frozen=True)
class Line:
    """Controls stand apart, below the systems."""

    cells: Sequence[Cell]
    control: bool = False


@dataclass(frozen=True)
class Table:
    """The first `labels` columns hold text, and the others numbers. `name` names its files."""

    name: str
    title: str
    header: Sequence[str]
    lines: Sequence[Line]
    caption: str = ""
    labels: int = 1


def number(value: float | None, style: str = ".2f") -> Cell:
    return Cell(MISSING) if value is None else Cell(format(value, style), value)


def one_line(text: str) -> str:
    """The text without line breaks or the control codes that a terminal would obey."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())
