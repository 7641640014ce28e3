"""`nlgkit accuracy`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from nlgkit.cli.common import say
from nlgkit.errors import InputError, UsageError


def command(
    scenes: Annotated[Path, typer.Argument(help="Scenes, as `nlgkit parse` writes them.")],
    boxes: Annotated[Path | None, typer.Option(help="The photos' true boxes.")] = None,
    refs: Annotated[
        list[Path] | None, typer.Option(help="People's descriptions. May be repeated.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Measure how true scenes are: their objects, counts, colours and stuff."""
    from nlgkit.eval.accuracy import FIGURES, measure
    from nlgkit.formats.ids import Keyed
    from nlgkit.formats.scenes import read_boxes, read_scenes
    from nlgkit.formats.texts import read_references

    if not (boxes or refs):
        raise UsageError("give --boxes, --refs or both: there is nothing to judge the scenes by")
    if not (found := list(read_scenes(scenes))):
        raise InputError("holds no scene", scenes)
    figures = measure(
        found,
        Keyed(read_boxes(boxes), source=str(boxes)) if boxes else None,
        read_references(*refs) if refs else None,
    )
    if as_json:
        print(json.dumps({"photos": len(found)} | {k: v.percent for k, v in figures.items()}))
        return
    say(f"Judged {len(found):,} photos.")
    print(f"{'figure':<17} {'%':>5} {'cases':>6}")
    for name, figure in figures.items():
        percent = "-" if figure.percent is None else f"{figure.percent:.1f}"
        print(f"{name:<17} {percent:>5} {figure.cases:>6,}  {FIGURES[name]}")
