"""`nlgkit export`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Literal

import typer

from nlgkit.cli.common import DebugOption, RunFolder, say
from nlgkit.errors import OutputError, UsageError
from nlgkit.formats.files import refuse_overwrite, write_text

Format = Literal["latex", "markdown", "csv"]


def export(
    folder: RunFolder,
    table: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="As it is called in tables/.  [default: leaderboard]"),
    ] = None,
    figure: Annotated[
        str | None,
        typer.Option(metavar="BY", help="A figure in LaTeX: by system, size, or a sweep's option."),
    ] = None,
    row: Annotated[
        list[str] | None,
        typer.Option(
            "--row", "--rows", metavar="NAME", help="Systems and controls; * is a wildcard."
        ),
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option("--column", "--columns", "-m", metavar="METRIC", help="Metrics, likewise."),
    ] = None,
    rename: Annotated[
        list[str] | None, typer.Option(metavar="OLD=NEW", help="What to call a system.")
    ] = None,
    intervals: Annotated[bool, typer.Option(help="Show the 95% intervals.")] = True,
    digits: Annotated[int, typer.Option(metavar="N", min=0, max=6, help="Decimals.")] = 2,
    width: Annotated[
        float | None,
        typer.Option(metavar="EM", min=10, help="For LaTeX: 19 is a column of ACL's, 41 its page."),
    ] = None,
    format: Annotated[
        Format | None, typer.Option(help="[default: by the file's ending, else latex]")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="[default: stdout]")
    ] = None,
    debug: DebugOption = False,
) -> None:
    """Write one of a run's tables or figures, with the rows and columns that you choose.

    Repeat --row and --column, or part names by commas. They appear in the order given.
    """
    from nlgkit.eval.rating import store
    from nlgkit.eval.report.choosing import Choice, figure_text, table_text
    from nlgkit.eval.report.export import FORMATS
    from nlgkit.eval.report.latex import PAGE
    from nlgkit.eval.runs.folder import is_ours
    from nlgkit.eval.runs.recipe import files_of
    from nlgkit.eval.runs.record import read_run

    ending = output.suffix[1:].lower() if output else ""
    by_ending = {suffix: name for name, (suffix, _) in FORMATS.items()}
    if ending and ending not in by_ending and not format:
        raise UsageError(f"{output}: name a .tex, .md or .csv file, or give --format")
    chosen = format or by_ending.get(ending, "latex")
    if figure and (table or chosen != "latex"):
        raise UsageError("--figure writes LaTeX, and no table; the report saves its charts as SVG")
    if output and is_ours(folder, output):
        raise OutputError(f"{output}: this is one of the run's own files; choose another name")
    run = read_run(folder)
    if output:
        refuse_overwrite(output, files_of(run._making.recipe))
    names = dict(_renaming(entry, list(run.scores)) for entry in rename or ())
    choice = Choice(row or (), column or (), names, intervals, digits, width or PAGE)
    if figure:
        text = figure_text(run, figure, choice)
    else:
        text = table_text(run, table or "leaderboard", chosen, choice, store.read(folder))
    if output and str(output) != "-":
        write_text(output, text)
        say(f"Wrote {output}")
    else:
        print(text, end="")


def _renaming(entry: str, systems: list[str]) -> tuple[str, str]:
    """Both names may hold an equals sign."""
    known = [name for name in systems if entry.startswith(f"{name}=")]
    old = max(known, key=len, default=entry.rpartition("=")[0])
    if not old or not entry[len(old) + 1 :].strip():
        raise UsageError(f"cannot read --rename {entry!r}; write OLD=NEW")
    return old, entry[len(old) + 1 :].strip()
