"""Imports plugins one at a time, so that a broken one is reported and the rest still load."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from importlib.metadata import entry_points
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

import pluggy

from nlgkit.errors import PLUGIN_FAULTS, Failure, InputError, PluginError, unknown
from nlgkit.formats.text import PathLike
from nlgkit.plugin import hooks

BUILT_IN = "built in"
_HOOKS = [name for name in vars(hooks) if name.startswith("nlgkit_")]


# Where a plugin comes from, and what imports it.
_Found = tuple[str, Callable[[], object]]


def load_plugins(
    files: Iterable[PathLike],
) -> tuple[pluggy.PluginManager, dict[str, str], list[Failure]]:
    """The manager, where each plugin that it holds came from, and what went wrong."""
    manager = pluggy.PluginManager("nlgkit")
    manager.add_hookspecs(hooks)
    origins: dict[str, str] = {}
    problems = []
    for number, (origin, load) in enumerate([*_installed(), *_files(files)]):
        try:
            plugin = load()
            if not manager.is_registered(plugin):
                origins[str(number)] = origin
                manager.register(plugin, str(number))
                _check_hooks(manager, plugin)
        except PLUGIN_FAULTS as error:
            context = "a built-in plugin" if origin == BUILT_IN else f"plugin {origin}"
            problems.append(Failure.of(origin, error, f"{context} did not load"))
    return manager, origins, problems


def _installed() -> Iterator[_Found]:
    found = []
    for point in entry_points(group="nlgkit"):
        if point.module.startswith("nlgkit."):
            found.append((BUILT_IN, point.load))
        else:
            package = f"{point.dist.name} {point.dist.version}" if point.dist else point.value
            found.append((f"{point.name} ({package})", point.load))
    # Ours come first, so that they keep their names.
    yield from sorted(found, key=lambda plugin: (plugin[0] != BUILT_IN, plugin[0]))


def _files(files: Iterable[PathLike]) -> Iterator[_Found]:
    for resolved, path in {Path(file).resolve(): Path(file) for file in files}.items():
        if not path.is_file():
            raise InputError("no such plugin file", path)
        yield str(path), partial(_import_file, resolved)


def _import_file(path: Path) -> object:
    # A name of its own keeps a plugin called json.py from hiding the real module.
    name = f"nlgkit_plugin_{path.stem}"
    spec = spec_from_file_location(name, path)
    if spec is None:
        raise PluginError("a plugin file is Python, and its name ends in .py")
    # Like a script, it may import the files beside it. They come last, and so hide nothing.
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    module = sys.modules[name] = module_from_spec(spec)
    # Compiled afresh: cached bytecode misses an edit made within the same second.
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    return module


def _check_hooks(manager: pluggy.PluginManager, plugin: object) -> None:
    """pluggy passes over a misspelt or unmarked hook in silence."""
    marked = [caller.name for caller in manager.get_hookcallers(plugin) or []]
    for name in marked:
        if name not in _HOOKS:
            raise PluginError(unknown("hook", name, _HOOKS))
    for name in _HOOKS:
        if hasattr(plugin, name) and name not in marked:
            raise PluginError(f"{name} needs the decorator @nlgkit.hookimpl")
    if not marked:
        raise PluginError(f"it has no @nlgkit.hookimpl function; add one of {', '.join(_HOOKS)}")
