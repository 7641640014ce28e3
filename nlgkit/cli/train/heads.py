"""What the four commands that train on DINOv2 features share."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from nlgkit.cli.common import progress, say

if TYPE_CHECKING:
    from nlgkit.frontend.vision.heads.training.extract import Extractor
    from nlgkit.frontend.vision.heads.training.report import Score

OutputOption = Annotated[Path, typer.Option("--output", "-o", help="The model, an .npz file.")]
NounOption = Annotated[
    list[str] | None, typer.Option("--noun", help="Learn this in place of ours. May be repeated.")
]
RootOption = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Where to look for pictures that are not beside their index."),
]
FeaturesOption = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Keep the pictures' features here, for the next run."),
]
NetworksOption = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="A folder with DINOv2's weights, in place of the download."),
]


def run(
    kind: str,
    train: Callable[["Extractor"], tuple[Any, Sequence["Score"]]],
    data: Sequence[Path],
    output: Path,
    features: Path | None,
    networks: Path | None,
) -> None:
    """Train, write the model, and print its held-out accuracy."""
    from nlgkit.formats.files import refuse_overwrite
    from nlgkit.frontend.vision.heads import store
    from nlgkit.frontend.vision.heads.training.extract import Extractor
    from nlgkit.frontend.vision.heads.training.report import table

    refuse_overwrite(output, [*data, *(file for path in data for file in path.rglob("*"))])
    with progress() as report:
        model, scores = train(Extractor(features, networks, report))
    store.save(output, kind, model.arrays())
    print(table(scores))
    say(f"Wrote {output}. Use it with --{kind} {output}")
