"""`nlgkit describe`"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from nlgkit.api import DEFAULT_GENERATOR
from nlgkit.cli.common import DebugOption, PluginOption, finish, generator_flag, progress
from nlgkit.cli.photo_options import with_photo_options
from nlgkit.errors import Failure, PluginError
from nlgkit.frontend import Settings
from nlgkit.plugin.registry import Registry
from nlgkit.plugin.running import run_generator


@with_photo_options
def command(
    photos: Annotated[list[Path], typer.Argument(metavar="PHOTO", help="Photos, or folders.")],
    settings: Settings,
    generator: Annotated[
        list[str] | None,
        generator_flag(f"NAME[:OPTIONS]. May be repeated.  [default: {DEFAULT_GENERATOR}]"),
    ] = None,
    plugin: PluginOption = None,
    debug: DebugOption = False,
) -> None:
    """Describe photos. With several photos or generators, each line says which it is."""
    from nlgkit.frontend.runner import parse_photos

    registry = Registry(plugin)
    specs = generator or [DEFAULT_GENERATOR]
    generators, failures = [], []
    for spec in specs:
        try:
            generators.append(registry.generator(spec))
        except PluginError as error:
            if len(specs) == 1:
                raise
            failures.append(Failure.of(spec, error, spec))
    several = len(photos) > 1 or photos[0].is_dir()
    with progress() as report:
        for scene in parse_photos(photos, settings, report):
            if isinstance(scene, Failure):
                failures.append(scene)
                continue
            for label, chosen in generators:
                [output] = run_generator(label, chosen, [scene])
                if output.failure:
                    failures.append(output.failure)
                    continue
                names = [scene.id] * several + [label] * (len(specs) > 1)
                print(*names, output.text, sep=": ", flush=True)
    finish([*registry.problems, *failures], debug)
