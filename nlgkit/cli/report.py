"""`nlgkit report`"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from nlgkit.cli.common import progress, say


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run folder from `compare`.")],
) -> None:
    """Write a run's report and tables again, with the ratings given so far. Nothing is rescored."""
    from nlgkit.eval.runs.folder import rebuild_report

    with progress() as report:
        path = rebuild_report(folder, report)
    say(f"Report: {path}")
