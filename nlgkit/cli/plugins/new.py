"""`nlgkit plugins new`"""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import Annotated

import typer

from nlgkit.cli.common import say
from nlgkit.plugin.scaffold import write_plugin


def command(
    name: Annotated[str, typer.Argument(help="The new generator's name.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="DIR", help="The package's folder. Default: NAME."),
    ] = None,
) -> None:
    """Write an installable package that holds one generator and its tests."""
    folder = output or Path(name)
    for path in write_plugin(name, folder):
        print(path)
    where = shlex.quote(str(folder) if folder.is_absolute() else f"./{folder}")
    say(f"\nNext:\n  pip install -e {where}\n  nlgkit plugins check {name}")
