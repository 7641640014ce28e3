"""`nlgkit train priors`."""

from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

from nlgkit.cli.common import progress, say
from nlgkit.errors import UsageError


def command(
    captions: Annotated[list[Path], typer.Argument(help="Text to parse, a sentence a line.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The tables, a JSON file.")],
    text: Annotated[
        list[Path] | None,
        typer.Option(help="More text to count exact strings in, unparsed. May be repeated."),
    ] = None,
    counts: Annotated[
        Path | None,
        typer.Option(help="Your own exact-string counts: a string, a tab and a count a line."),
    ] = None,
) -> None:
    """Mine the CRF's text potentials, and list each noun's commonest adjectives."""
    from nlgkit.formats.files import refuse_overwrite
    from nlgkit.frontend.crf.counts import save_tables
    from nlgkit.frontend.crf.mining.tables import mine

    if text and counts:
        raise UsageError("--counts takes the place of counting strings, so --text would be unused")
    refuse_overwrite(output, [*captions, *(text or []), counts])
    with progress() as report:
        tables = mine(captions, texts=text or [], count_table=counts, progress=report)
    save_tables(tables, output)
    rows = sorted(tables.adjectives.most_common(), key=lambda row: row[0][0])
    for noun, words in groupby(rows, key=lambda row: row[0][0]):
        print(f"{noun}: " + ", ".join(f"{word} {count}" for (_, word), count in words))
    for name, found in (("Parsed", tables.parsed), ("Exact strings", tables.strings)):
        say(
            f"{name}: {found.modifiers.total():,} modifiers, {found.relations.total():,} relations."
        )
    say(f"Share of the parsed counts: {tables.mix.modifiers:.2f} and {tables.mix.relations:.2f}.")
    say(f"Wrote {output}. Use it with --priors {output}")
