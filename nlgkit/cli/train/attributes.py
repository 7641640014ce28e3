"""`nlgkit train attributes`."""

from pathlib import Path
from typing import Annotated

import typer

from nlgkit.cli.train import heads


def command(
    data: Annotated[
        list[Path], typer.Argument(help="Index files, and folders with boxes and captions.")
    ],
    output: heads.OutputOption,
    words: Annotated[
        list[str] | None,
        typer.Option("--word", help="Learn this in place of our 21. May be repeated."),
    ] = None,
    root: heads.RootOption = None,
    features: heads.FeaturesOption = None,
    networks: heads.NetworksOption = None,
) -> None:
    """Train an RBF SVM for each attribute word, and print its held-out accuracy."""
    from nlgkit.frontend.vision.heads.training.attributes import train_attributes

    heads.run(
        "attributes",
        lambda extract: train_attributes(data, extract, words, root),
        data,
        output,
        features,
        networks,
    )
