"""`nlgkit cache`."""

from __future__ import annotations

from typing import Annotated, Literal

import typer

from nlgkit.formats.files import cache_dir
from nlgkit.frontend import cache_parts


def command(
    action: Annotated[Literal["show", "clear"], typer.Argument(metavar="[show|clear]")] = "show",
    everything: Annotated[
        bool, typer.Option("--all", help="Also networks, corpora and LLM replies.")
    ] = False,
) -> None:
    """Show the cache, or clear its parsed photos. NLGKIT_CACHE moves it."""
    if action == "clear":
        for part in cache_parts.PARTS if everything else ["photos"]:
            cache_parts.clear(part)
    print(f"Cache: {cache_dir()}")
    for part in cache_parts.PARTS:
        count, size = cache_parts.measure(part)
        print(f"  {part:<9}{count:>10,}{size / 1e6:>12,.1f} MB")
