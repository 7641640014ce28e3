"""The `nlgkit plugins` commands."""

from __future__ import annotations

import inspect
import shlex
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from nlgkit.cli.common import DebugOption, PluginOption, finish, say
from nlgkit.errors import PLUGIN_FAULTS, Failure, InputError, UsageError, unknown
from nlgkit.plugin import contracts
from nlgkit.plugin.calling import staying
from nlgkit.plugin.options import options_of, parse_spec
from nlgkit.plugin.registry import Kind, Registry
from nlgkit.plugin.scaffold import write_plugin

_CONTRACTS: dict[Kind, type] = {
    "generator": contracts.GeneratorContract,
    "planner": contracts.PlannerContract,
    "metric": contracts.MetricContract,
    "reader": contracts.ReaderContract,
    "front-end": contracts.FrontEndContract,
}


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
    name: Annotated[str, typer.Argument(help="The name that users will call it by.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="DIR", help="The package's folder. Default: NAME."),
    ] = None,
    kind: Annotated[Kind, typer.Option(help="What it is to be.")] = "generator",
) -> None:
    """Write an installable package that holds one plugin and its tests."""
    folder = output or Path(name)
    for path in write_plugin(name, folder, kind):
        print(path)
    where = shlex.quote(str(folder) if folder.is_absolute() else f"./{folder}")
    sample = f" --file {shlex.quote(str(folder / 'tests' / f'sample.{name}'))}" * (kind == "reader")
    say(f"\nNext:\n  pip install -e {where}\n  nlgkit plugins check {name}{sample}")


def check(
    name: Annotated[str, typer.Argument(help="A plugin's name, with any options.")],
    plugin: PluginOption = None,
    kind: Annotated[
        Kind | None, typer.Option(help="Where plugins of several kinds have the name.")
    ] = None,
    file: Annotated[
        list[Path] | None,
        typer.Option(
            "--file", metavar="FILE", help="For a reader: one in its format. May be repeated."
        ),
    ] = None,
    debug: DebugOption = False,
) -> None:
    """Run the contract that the built-in plugins of its kind pass."""
    registry, spec = Registry(plugin), parse_spec(name)
    kinds = [kind] if kind else list(_CONTRACTS)
    if not (found := [k for k in kinds if spec.name in registry.of_kind(k)]):
        message = unknown(
            kind or "plugin", spec.name, {n for k in kinds for n in registry.of_kind(k)}
        )
        raise UsageError(
            message + "".join(f" Note that {p.message}" for p in registry.problems[:1])
        )
    kind = "generator" if found[0] == "realizer" else found[0]
    if found[1:]:
        say(f"Checking the {kind} {spec.name}. For the {found[1]}, add --kind {found[1]}.")
    for path in (path for path in file or () if not path.exists()):
        raise InputError("no such file", path)
    if kind == "reader" and not file:
        say("Without --file, the reader is tried on no file of its own.")
    elif kind != "reader":
        getattr(registry, kind.replace("-", "_"))(name)  # a wrong option is no failed check

    settings = {
        kind.replace("-", "_"): spec.name if kind == "reader" else name,
        "files": file or (),
    }
    base = _CONTRACTS[kind]
    contract = type("Contract", (base,), {**settings, "_registry": lambda self: registry})
    tests = [
        test for cls in reversed(base.__mro__) for test in vars(cls) if test.startswith("test_")
    ]
    failures = []
    for test in tests[:1] if kind == "reader" and not file else tests:
        title = test.removeprefix("test_").replace("_", " ")
        try:
            with redirect_stdout(sys.stderr), staying():
                getattr(contract(), test)()
        except PLUGIN_FAULTS as error:
            failures.append(Failure.of(spec.label, error, f"{spec.label}, {title}"))
            print(f"FAILED  {title}")
        else:
            print(f"ok      {title}")
    finish([*registry.problems, *failures], debug)


COMMANDS = (list_, new, check)
