"""`nlgkit train objects`."""

from pathlib import Path
from typing import Annotated

import typer

from nlgkit.cli.train import heads


def command(
    data: Annotated[list[Path], typer.Argument(help="Index files, and folders of negatives.")],
    output: heads.OutputOption,
    nouns: heads.NounOption = None,
    root: heads.RootOption = None,
    features: heads.FeaturesOption = None,
    networks: heads.NetworksOption = None,
) -> None:
    """Train heads for objects that the detector lacks, and print their held-out accuracy."""
    from nlgkit.frontend.vision.heads.training.objects import train_objects

    heads.run(
        "objects",
        lambda extract: train_objects(data, extract, nouns, root),
        data,
        output,
        features,
        networks,
    )
