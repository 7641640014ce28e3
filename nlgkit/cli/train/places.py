"""`nlgkit train places`."""

from pathlib import Path
from typing import Annotated

import typer

from nlgkit.cli.train import heads


def command(
    data: Annotated[
        list[Path], typer.Argument(help="Folders whose captions or paths name places.")
    ],
    output: heads.OutputOption,
    nouns: heads.NounOption = None,
    features: heads.FeaturesOption = None,
    networks: heads.NetworksOption = None,
) -> None:
    """Train the scene node, and print its held-out accuracy."""
    from nlgkit.frontend.vision.heads.training.places import train_places

    heads.run(
        "places",
        lambda extract: train_places(data, extract, nouns),
        data,
        output,
        features,
        networks,
    )
