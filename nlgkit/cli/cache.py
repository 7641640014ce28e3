"""`nlgkit cache`: measure and clear the cache, touching only files that are named as ours are."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import typer

from nlgkit.formats.files import cache_dir

_HEX = "[0-9a-f]"
# NLGKIT_CACHE may be any folder, even one with the user's own "photos" in it.
PARTS = {
    "photos": f"{_HEX * 16}/{_HEX * 2}/{_HEX * 62}.json",
    "networks": f"*-{_HEX * 16}.onnx",
    "corpora": f"*{_HEX * 16}*.spacy",
    "llm": f"*/{_HEX * 16}*.json",
}


def command(
    action: Annotated[Literal["show", "clear"], typer.Argument(metavar="[show|clear]")] = "show",
    everything: Annotated[
        bool, typer.Option("--all", help="Also networks, corpora and LLM replies.")
    ] = False,
) -> None:
    """Show the cache, or clear its parsed photos. NLGKIT_CACHE moves it."""
    if action == "clear":
        for part in PARTS if everything else ["photos"]:
            _clear(part)
    print(f"Cache: {cache_dir()}")
    for part in PARTS:
        count, size = _measure(part)
        print(f"  {part:<9}{count:>10,}{size / 1e6:>12,.1f} MB")


def _measure(part: str) -> tuple[int, int]:
    """The number of entries, and their bytes."""
    count = size = 0
    for file in _files(part):
        with suppress(FileNotFoundError):  # another process cleared it
            size += file.stat().st_size
            count += 1
    return count, size


def _clear(part: str) -> None:
    top = cache_dir() / part
    for file in _files(part):
        file.unlink(missing_ok=True)
        with suppress(OSError):  # not empty yet
            for folder in file.relative_to(top).parents[:-1]:
                (top / folder).rmdir()


def _files(part: str) -> Iterator[Path]:
    return (cache_dir() / part).glob(PARTS[part])
