"""`nlgkit plugins list`"""

from __future__ import annotations

import inspect
from collections.abc import Mapping

from nlgkit.cli.common import DebugOption, PluginOption, finish
from nlgkit.plugin.options import options_of
from nlgkit.plugin.registry import Registry


def command(plugin: PluginOption = None, debug: DebugOption = False) -> None:
    """Show each generator, planner, metric and reader, where it came from, and its options."""
    registry = Registry(plugin)
    sections: dict[str, Mapping[str, type]] = {
        "Generators": registry.generators,
        "Planners": registry.planners,
        "Metrics": registry.metrics,
        "Readers": registry.readers,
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
