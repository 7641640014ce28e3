"""`nlgkit demo`"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from nlgkit import demo
from nlgkit.cli.common import DebugOption, PluginOption, finish, progress
from nlgkit.cli.compare import show
from nlgkit.cli.photo_options import with_photo_options
from nlgkit.eval.runs.compare import compare
from nlgkit.frontend import Settings


@with_photo_options
def command(
    settings: Settings,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The run folder.")
    ] = Path("runs/demo"),
    plugin: PluginOption = None,
    debug: DebugOption = False,
) -> None:
    """Compare every generator on the sample photos of scikit-learn and scikit-image."""
    samples = demo.samples()
    with progress() as report:
        result = compare(
            [sample.path for sample in samples],
            references={sample.path.stem: sample.references for sample in samples},
            output=output,
            plugins=plugin or (),
            settings=settings,
            note=demo.note(samples),
            progress=report,
        )
    show(result)
    finish(result.failures, debug)
