"""What the commands that score texts have in common: their flags, and the layout of a table."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from nlgkit.errors import Failure
from nlgkit.eval.inputs.tokenizers import TokenizerName

RefsOption = Annotated[
    list[Path] | None,
    typer.Option("--refs", metavar="FILE", help="People's texts. Repeat it for parallel files."),
]
MetricOption = Annotated[
    list[str] | None,
    typer.Option(
        "--metric",
        "-m",
        metavar="METRIC",
        help="May be repeated.  [default: all that the input allows, but semantic]",
    ),
]
ScenesOption = Annotated[
    Path | None,
    typer.Option("--scenes", metavar="FILE", help="The triples, for coverage and hallucination."),
]
BoxesOption = Annotated[
    Path | None,
    typer.Option("--boxes", metavar="FILE", help="True boxes, to measure hallucination against."),
]
SynonymsOption = Annotated[
    list[Path] | None,
    typer.Option("--synonyms", metavar="FILE", help="Your own groups of synonyms."),
]
TokenizeOption = Annotated[
    TokenizerName | None,
    typer.Option("--tokenize", help="[default: 13a for WebNLG, else caption]"),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON in place of a table.")]


def note(signature: str, reason: str | None, failures: Sequence[Failure]) -> str:
    """The signature, or why there is no number. A failure is told in full on standard error."""
    if any(failure.message == reason for failure in failures):
        return "failed"
    return f"undefined: {reason}" if reason else signature


def columns(lines: Sequence[Sequence[str]], notes: Sequence[str]) -> str:
    """A line a metric: its name, its numbers, and last a note that may run past the screen."""
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths), note]).rstrip()
        for (name, *cells), note in zip(lines, notes, strict=True)
    )
