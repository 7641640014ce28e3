"""`nlgkit train lm`."""

from pathlib import Path
from typing import Annotated

import typer

from nlgkit.cli.common import progress, say


def command(
    corpora: Annotated[
        list[Path], typer.Argument(metavar="TEXT...", help="A sentence or a paragraph a line.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The ARPA file; gzipped if it ends in .gz.")
    ],
    order: Annotated[int, typer.Option(help="The length of the longest n-grams, 2 to 6.")] = 3,
    min_count: Annotated[
        int, typer.Option(help="Leave out the words and n-grams that are seen fewer times.")
    ] = 1,
) -> None:
    """Estimate a modified Kneser-Ney language model, for glue and compose."""
    from nlgkit.lm import train

    with progress() as report:
        done = train(corpora, output, order=order, min_count=min_count, progress=report)
    say(f"Read {done.sentences:,} sentences, {done.words:,} words.")
    for n, (count, discounts) in enumerate(zip(done.ngrams, done.discounts, strict=True), 1):
        note = " (fallback: too little text to estimate them)" if n in done.fallback_orders else ""
        say(f"{n}-grams: {count:,}; discounts {', '.join(f'{d:.2f}' for d in discounts)}{note}")
    say(f"Wrote {output}. Use it with -g glue:model={output}")
