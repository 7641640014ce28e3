"""`nlgkit train synonyms`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from nlgkit.cli.common import say
from nlgkit.eval.synonyms import train_synonyms
from nlgkit.formats.files import refuse_overwrite


def command(
    wordnet: Annotated[
        Path, typer.Argument(help="A folder of WordNet's database files, such as data.noun.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The table: JSON, compressed if it ends in .gz.")
    ],
) -> None:
    """Build a synonym table from WordNet. Give it to score or compare with --synonyms."""
    refuse_overwrite(output, wordnet.glob("*"))
    groups, forms = train_synonyms(wordnet, output)
    say(f"Wrote {groups:,} groups of synonyms and {forms:,} inflected forms to {output}.")
