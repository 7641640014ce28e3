"""`nlgkit generate`, apart from the other commands so that it starts quickly."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import nullcontext, redirect_stdout
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from nlgkit.api import DEFAULT_GENERATOR, stream
from nlgkit.cli.common import DebugOption, PluginOption, finish, generator_flag, progress
from nlgkit.cli.photo_options import with_photo_options
from nlgkit.formats.files import refuse_overwrite, write_atomic
from nlgkit.formats.given import split_options
from nlgkit.formats.records import json_line
from nlgkit.formats.text import suffix
from nlgkit.frontend import Settings, is_photo_input
from nlgkit.frontend.settings import own_models
from nlgkit.inputs import load
from nlgkit.plugin.options import paths_in
from nlgkit.plugin.registry import Registry

_READ = (".xml", ".j2")


@with_photo_options
def generate(
    inputs: Annotated[
        list[Path],
        typer.Argument(
            metavar="INPUT", help="A file of triples, photos, a folder, or - for stdin."
        ),
    ],
    settings: Settings,
    generator: Annotated[
        list[str] | None,
        generator_flag(f"NAME[:OPTIONS]  [default: {DEFAULT_GENERATOR}]"),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write here, not to stdout."),
    ] = None,
    plugin: PluginOption = None,
    debug: DebugOption = False,
) -> None:
    """Turn triples or photos into text, as JSON Lines."""
    spec, *others = generator or [DEFAULT_GENERATOR]
    if others:
        raise typer.BadParameter("generate runs one generator; compare runs several")
    refuse_overwrite(output, chain(plugin or (), own_models(settings), _files_read(inputs, spec)))
    to_file = output is not None and str(output) != "-"
    failures = []
    with (
        write_atomic(output) if output and to_file else nullcontext(sys.stdout.buffer) as results,
        redirect_stdout(sys.stderr),  # a plugin's print() must not land among the results
        progress() as report,
    ):
        registry = Registry(plugin, settings, report)
        label, chosen = registry.generator(spec)
        scenes = load(inputs, registry, settings, report).scenes
        for done, item in enumerate(stream(label, chosen, scenes), 1):
            results.write(json_line({"id": item.id, "text": item.text}).encode())
            if item.failure:
                failures.append(item.failure)
            if to_file:
                report("Generating", done, None)
            else:
                results.flush()
    finish([*registry.problems, *failures], debug)


def _files_read(inputs: list[Path], spec: str) -> Iterator[Path]:
    """Those named, and in folders the photos, XML and templates; not an earlier output."""
    for path in (*(Path(split_options(given)[0]) for given in inputs), *paths_in(spec)):
        yield path
        if os.path.isdir(path):  # noqa: PTH112
            yield from (f for f in path.rglob("*") if suffix(f) in _READ or is_photo_input(f))
