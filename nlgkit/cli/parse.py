"""`nlgkit parse`."""

from __future__ import annotations

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from nlgkit.cli.common import DebugOption, finish, progress, say
from nlgkit.cli.photo_options import with_photo_options
from nlgkit.errors import Failure, OutputError
from nlgkit.formats.files import refuse_overwrite, write_atomic
from nlgkit.formats.records import json_line
from nlgkit.formats.scenes import to_record
from nlgkit.frontend import Settings, is_photo_input
from nlgkit.frontend.settings import own_models


@with_photo_options
def command(
    photos: Annotated[list[Path], typer.Argument(metavar="PHOTO|FOLDER...")],
    *,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="[default: standard output]"),
    ] = None,
    draw: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write each photo here with its boxes and triples."),
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show why each node took its label.")
    ] = False,
    debug: DebugOption = False,
    settings: Settings,
) -> None:
    """Turn photos into scenes, as JSON Lines. Run it again to resume an interrupted run."""
    from nlgkit.frontend.crf.labeller import Labeller
    from nlgkit.frontend.drawing import check_folder, save_drawing
    from nlgkit.frontend.runner import gather

    output = None if output == Path("-") else output
    refuse_overwrite(output, [*photos, *own_models(settings)])
    if output and not output.is_dir() and is_photo_input(output):
        raise OutputError(f"{output}: this is a photo's name; scenes go in a .jsonl file")
    if draw:
        check_folder(draw, photos)
    labeller = Labeller(settings.priors, settings.crf)
    failures, written = [], 0
    with (
        progress() as report,
        write_atomic(output) if output else nullcontext(sys.stdout.buffer) as file,
    ):
        for seen in gather(photos, settings, report, skip=draw):
            if isinstance(seen, Failure):
                failures.append(seen)
                continue
            scene = labeller.label(seen.evidence, seen.id, seen.path)
            file.write(json_line(to_record(scene)).encode())
            file.flush()
            written += 1
            if explain:
                say(f"\n{seen.path}\n{labeller.explain(seen.evidence)}")
            if draw:
                save_drawing(draw, seen, scene)
    if output:
        say(f"Wrote {written:,} scene{'s' * (written != 1)} to {output}")
    finish(failures, debug)
