"""`nlgkit train stuff`."""

from pathlib import Path
from typing import Annotated

import typer

from nlgkit.cli.train import heads


def command(
    data: Annotated[
        list[Path], typer.Argument(help="Folders with masks, and with boxes or captions.")
    ],
    output: heads.OutputOption,
    nouns: heads.NounOption = None,
    features: heads.FeaturesOption = None,
    networks: heads.NetworksOption = None,
) -> None:
    """Train linear SVMs for stuff, such as sky and grass, and print their held-out accuracy."""
    from nlgkit.frontend.vision.heads.training.stuff import train_stuff

    heads.run(
        "stuff", lambda extract: train_stuff(data, extract, nouns), data, output, features, networks
    )
