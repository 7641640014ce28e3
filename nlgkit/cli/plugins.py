"""The `nlgkit plugins` commands."""

from __future__ import annotations

import inspect
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from nlgkit.cli.common import DebugOption, PluginOption, finish, say
from nlgkit.errors import PLUGIN_FAULTS, Failure
from nlgkit.plugin.base import Generator
from nlgkit.plugin.options import options_of
from nlgkit.plugin.registry import Registry
from nlgkit.plugin.scaffold import write_plugin
from nlgkit.testing import GeneratorContract


def list_(plugin: PluginOption = None, debug: DebugOption = False) -> None:
    """Show each plugin class by its kind, where it came from, and its options."""
    registry = Registry(plugin)
    sections: dict[str, Mapping[str, type]] = {
        "Generators": registry.generators,
        "Planners": registry.planners,
        "Metrics": registry.metrics,
        "Readers": registry.readers,
        "Front ends": registry.front_ends,
    }
    for number, (title, classes) in enumerate(sections.items()):
        print("\n" + title if number else title)
        for name, cls in classes.items():
            notes = [registry.origins[cls], " ".join(getattr(cls, "suffixes", ()))]
            if not getattr(cls, "default", True):
                notes.append("runs only when named")
            print(f"  {name}  [{'; '.join(filter(None, notes))}]")
            summary = inspect.cleandoc(cls.__doc__ or "").split("\n")[0]
            for line in filter(None, [summary, *map(str, options_of(cls).values())]):
                print(f"      {line}")
    finish(registry.problems, debug)


def new(
    name: Annotated[str, typer.Argument(help="The new generator's name.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="DIR", help="The package's folder. Default: NAME."),
    ] = None,
) -> None:
    """Write an installable package that holds one generator and its tests."""
    folder = output or Path(name)
    for path in write_plugin(name, folder):
        print(path)
    where = shlex.quote(str(folder) if folder.is_absolute() else f"./{folder}")
    say(f"\nNext:\n  pip install -e {where}\n  nlgkit plugins check {name}")


def check(
    name: Annotated[str, typer.Argument(help="A generator's name, with any options.")],
    plugin: PluginOption = None,
    debug: DebugOption = False,
) -> None:
    """Run the contract that the built-in generators pass."""
    registry = Registry(plugin)
    label, _ = registry.generator(name)

    class Contract(GeneratorContract):
        def _start(self) -> Generator:
            return registry.generator(name)[1]

    failures = []
    for test in (test for test in vars(GeneratorContract) if test.startswith("test_")):
        title = test.removeprefix("test_").replace("_", " ")
        try:
            getattr(Contract(), test)()
        except PLUGIN_FAULTS as error:
            failures.append(Failure.of(label, error, f"{label}, {title}"))
            print(f"FAILED  {title}")
        else:
            print(f"ok      {title}")
    finish([*registry.problems, *failures], debug)


COMMANDS = (list_, new, check)
