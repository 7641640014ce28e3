"""`nlgkit plugins check`"""

from __future__ import annotations

from typing import Annotated

import typer

from nlgkit.cli.common import DebugOption, PluginOption, finish
from nlgkit.errors import PLUGIN_FAULTS, Failure
from nlgkit.plugin.base import Generator
from nlgkit.plugin.registry import Registry
from nlgkit.testing import GeneratorContract


def command(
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
