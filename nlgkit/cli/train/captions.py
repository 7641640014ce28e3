"""`nlgkit train captions`."""

from pathlib import Path
from typing import Annotated

import typer

from nlgkit.cli.common import progress, say


def command(
    corpora: Annotated[list[Path], typer.Argument(metavar="TEXT...", help="A caption a line.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The table to write, as JSON.")],
) -> None:
    """Mine captions for what people mention and how they word it, for compose."""
    from nlgkit.plugins.compose.mining import train

    with progress() as report:
        usage = train(corpora, output, progress=report)
    pairs = [pair for row in usage.pairs.values() for pair in row.values()]
    verbs = sum(len(pair.verbs) for pair in pairs)
    say(f"Found {len(usage.nouns):,} nouns, {len(pairs):,} pairs and {verbs:,} usual verbs.")
    say(f"Wrote {output}. Use it with -g compose:usage={output}")
