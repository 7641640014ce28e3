"""`nlgkit compare`"""

from __future__ import annotations

import os
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nlgkit.cli import scoring
from nlgkit.cli.common import DebugOption, PluginOption, finish, generator_flag, progress, say
from nlgkit.cli.photo_options import with_photo_options
from nlgkit.errors import UsageError
from nlgkit.frontend.settings import Settings

if TYPE_CHECKING:
    from nlgkit.eval.comparison import Comparison


@with_photo_options
def command(
    settings: Settings,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The run folder to write.")
    ],
    inputs: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[INPUT]",
            help="Photos, a folder, a file of triples, or - for stdin. Without: --system alone.",
        ),
    ] = None,
    refs: scoring.RefsOption = None,
    generator: Annotated[
        list[str] | None,
        generator_flag("[LABEL=]NAME[:OPTIONS]. May be repeated.  [default: all but llm]"),
    ] = None,
    system: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=FILE", help="Outputs made elsewhere. May be repeated."),
    ] = None,
    metric: scoring.MetricOption = None,
    boxes: scoring.BoxesOption = None,
    synonyms: scoring.SynonymsOption = None,
    tokenize: scoring.TokenizeOption = None,
    samples: Annotated[
        int, typer.Option(metavar="N", min=0, help="Bootstrap samples; 0 for no intervals.")
    ] = 1000,
    seed: Annotated[
        int, typer.Option(metavar="N", min=0, help="For the bootstrap and controls.")
    ] = 0,
    note: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Shown at the top of the report.")
    ] = None,
    plugin: PluginOption = None,
    debug: DebugOption = False,
) -> None:
    """Score generators and other systems on the same items, and write a report."""
    from nlgkit.eval.runs.compare import compare

    # A plugin's print() must not land among the results.
    with redirect_stdout(sys.stderr), progress() as report:
        result = compare(
            inputs or None,
            references=refs or None,
            generators=generator or None,
            systems=_systems(system or []),
            metrics=metric or None,
            boxes=boxes,
            synonyms=synonyms,
            tokenize=tokenize,
            samples=samples,
            seed=seed,
            note=note,
            output=output,
            plugins=plugin or (),
            settings=settings,
            progress=report,
        )
    show(result)
    finish(result.failures, debug)


def show(result: Comparison) -> None:
    """The tables on standard output, and what to beware of on standard error."""
    print(result, flush=True)
    say("")
    for sentence in result.left_out:
        say(f"Note: {sentence}")
    for sentence in result.warnings:
        say(f"Warning: {sentence}")
    say(f"Report: {result.report}")


def _systems(entries: list[str]) -> dict[str, Path]:
    """A file without a name is named after itself, so that `--system out/a.txt` works too."""
    systems = {}
    for entry in entries:
        name, _, file = entry.partition("=")
        if "=" not in entry or (os.path.isfile(entry) and not os.path.exists(file)):  # noqa: PTH110, PTH113
            name, file = Path(entry.removesuffix(".gz")).stem, entry
        if not name.strip() or not file:
            raise UsageError(f"cannot read --system {entry!r}; write NAME=FILE")
        if name in systems:
            raise UsageError(f"two systems are named {name!r}; write --system NAME=FILE for each")
        systems[name] = Path(os.path.expanduser(file))  # noqa: PTH111
    return systems
