"""`nlgkit train things`."""

from pathlib import Path
from typing import Annotated

import typer

from nlgkit.cli.common import progress, say


def command(
    sets: Annotated[
        list[Path],
        typer.Argument(
            metavar="SET...",
            help="Folders of photos, each with a boxes.jsonl. The first is the one to imitate.",
        ),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model, an .npz file.")],
    networks: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Take the networks' weights from here.")
    ] = None,
) -> None:
    """Learn which of DETR's detections to believe."""
    from nlgkit.formats.files import refuse_overwrite
    from nlgkit.frontend.examples import read_examples
    from nlgkit.frontend.vision.things.judge import save_judge
    from nlgkit.frontend.vision.things.training import train
    from nlgkit.models.runtime import Runtime

    refuse_overwrite(output, [file for folder in sets for file in folder.rglob("*")])
    with progress() as report:
        examples = read_examples(sets, Runtime(weights=networks, progress=report), report)
    save_judge(train(examples), output)
    say(f"Learnt from {len(examples):,} photos.")
    say(f"Wrote {output}. Use it with --things {output}")
