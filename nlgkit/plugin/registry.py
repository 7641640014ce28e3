"""The plugins' generators, planners, metrics, readers and front ends, by name."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextvars import ContextVar
from functools import cache, cached_property, partial
from importlib.metadata import entry_points
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import pluggy

from nlgkit.errors import (
    PLUGIN_FAULTS,
    Failure,
    InputError,
    PluginError,
    UsageError,
    blaming,
    unknown,
)
from nlgkit.formats.text import PathLike
from nlgkit.placement import Placement, placed
from nlgkit.plugin import hooks
from nlgkit.plugin.base import Generator, Metric, Planner, Reader
from nlgkit.plugin.calling import call, inherit_folder
from nlgkit.plugin.options import convert_options, options_of, parse_spec
from nlgkit.progress import Progress
from nlgkit.scene import Scene

if TYPE_CHECKING:
    from nlgkit.frontend import Settings
    from nlgkit.frontend.base import FrontEnd

T = TypeVar("T")

#: What may stand for a generator: a spec such as `glue:max_words=2`, an instance, or a function.
GeneratorLike = str | Generator | type[Generator] | Callable[[Scene], str]

# The order of the built-in rows in a table: the paper's first, the bare words last.
_ORDER = ("glue", "template", "simplenlg", "compose", "triples")

#: A realizer is a generator to the registry.
Kind = Literal["generator", "realizer", "planner", "metric", "reader", "front-end"]
_KINDS = {"realizer": "generators", "front-end": "front_ends"}


class Registry:
    """The installed plugins, and the one-file `plugins` given. `settings` place their models."""

    def __init__(
        self,
        plugins: PathLike | Iterable[PathLike] | None = (),
        settings: Settings | None = None,
        progress: Progress | None = None,
    ) -> None:
        self._placement = Placement(progress=progress)
        if s := settings:
            self._placement = Placement(s.device, progress, s.jobs, s.scheduler, s.cache)
        files = [plugins] if isinstance(plugins, str | os.PathLike) else plugins or ()
        #: `problems` grows as each kind is first asked for, since only then is its hook called.
        self._manager, self._plugin_origins, self.problems = _load_plugins(files)
        #: Where each class came from.
        self.origins: dict[type, str] = {}

    @cached_property
    def generators(self) -> dict[str, type[Generator]]:
        return self._collect("nlgkit_generators", Generator)

    @cached_property
    def planners(self) -> dict[str, type[Planner]]:
        return self._collect("nlgkit_planners", Planner)

    @cached_property
    def metrics(self) -> dict[str, type[Metric]]:
        return self._collect("nlgkit_metrics", Metric)

    @cached_property
    def readers(self) -> dict[str, type[Reader]]:
        return self._collect("nlgkit_readers", Reader)

    @cached_property
    def front_ends(self) -> dict[str, type[FrontEnd]]:
        from nlgkit.frontend.base import FrontEnd

        return self._collect("nlgkit_front_ends", FrontEnd)

    def of_kind(self, kind: Kind) -> Mapping[str, type]:
        found: Mapping[str, type] = getattr(self, _KINDS.get(kind, f"{kind}s"))
        return found

    def default_generators(self) -> list[str]:
        """Those that compete when the user names none: all that can start without options."""
        names = [
            name
            for name, cls in self.generators.items()
            if cls.default and not any(option.required for option in options_of(cls).values())
        ]
        return sorted(names, key=lambda name: (*_ORDER, name).index(name))

    def generator(self, choice: GeneratorLike) -> tuple[str, Generator]:
        """A label, and a generator ready to run."""
        if isinstance(choice, str):
            return self._start("generator", self.generators, choice)
        if isinstance(choice, type) and issubclass(choice, Generator):
            choice = self._construct(choice, choice.__name__, {})
        if isinstance(choice, Generator):
            return getattr(choice, "name", type(choice).__name__), choice
        if callable(choice):
            return getattr(choice, "__name__", "function").strip("<>"), _Function(choice)
        raise UsageError(f"a generator is a name, a Generator or a function, not {choice!r}")

    def planner(self, choice: str | Planner | type[Planner]) -> Planner:
        """A planner ready to run."""
        if isinstance(choice, str):
            return self._start("planner", self.planners, choice)[1]
        if isinstance(choice, type) and issubclass(choice, Planner):
            return self._construct(choice, choice.__name__, {})
        if isinstance(choice, Planner):
            return choice
        raise UsageError(f"a planner is a name or a Planner, not {choice!r}")

    def metric(self, choice: str | Metric | type[Metric]) -> tuple[str, Metric]:
        """A label, and a metric ready to run."""
        if isinstance(choice, str):
            return self._start("metric", self.metrics, choice)
        if isinstance(choice, type) and issubclass(choice, Metric):
            choice = self._construct(choice, choice.__name__, {})
        if isinstance(choice, Metric):
            return getattr(choice, "name", type(choice).__name__), choice
        raise UsageError(f"a metric is a name or a Metric, not {choice!r}")

    def front_end(self, spec: str) -> FrontEnd:
        """A front end that has its options, and has yet to start."""
        return self._start("front end", self.front_ends, spec)[1]

    def _start(self, kind: str, classes: dict[str, type[T]], text: str) -> tuple[str, T]:
        spec = parse_spec(text)
        if spec.name not in classes:
            message = unknown(kind, spec.name, classes)
            if not self.problems:
                raise UsageError(message)
            # The name may belong to a broken plugin, which must not stop the other systems.
            error = PluginError(f"{message} Note that {self.problems[0].message}")
            error.add_note(self.problems[0].traceback)
            raise error
        cls = classes[spec.name]
        return spec.label, self._construct(cls, spec.name, convert_options(cls, spec))

    def _construct(self, cls: type[T], name: str, options: dict[str, Any]) -> T:
        token = _starting.set(self)
        try:
            with placed(self._placement), blaming(f"{name} could not start:"):
                return call(cls, f"in the start of {name}", partial(cls, **options), makes=True)
        finally:
            _starting.reset(token)

    def _collect(self, hook: str, base: type) -> dict[str, Any]:
        found: dict[str, type] = {}
        # Each is called apart: pluggy's own loop would stop at the first exception.
        for implementation in getattr(self._manager.hook, hook).get_hookimpls():
            origin = self._plugin_origins[implementation.plugin_name]
            try:
                offered = call(implementation.plugin, f"in {origin}", implementation.function)
                if offered is None or isinstance(offered, type | base):
                    raise PluginError(f"{hook} must return a list of classes, not {offered!r}")
                classes = list(offered)
            except PLUGIN_FAULTS as error:
                self.problems.append(Failure.of(origin, error, f"plugin {origin}, in {hook}"))
                continue
            for cls in classes:
                if fault := self._fault(cls, base, found):
                    self.problems.append(Failure(origin, f"plugin {origin}: {fault}"))
                else:
                    found[cls.name] = cls
                    self.origins[cls] = origin
                    inherit_folder(cls, implementation.plugin)
        return found

    def _fault(self, cls: Any, base: type, taken: dict[str, type]) -> str | None:
        if not (isinstance(cls, type) and issubclass(cls, base)):
            return f"{cls!r} is not a subclass of nlgkit.{base.__name__}"
        name = getattr(cls, "name", None)
        if not isinstance(name, str) or not re.fullmatch(r"[^\s=:,]+", name):
            return f'{cls.__name__} needs a name without spaces or any of "=:,", not {name!r}'
        if issubclass(cls, Reader):
            claims = (
                cls.suffixes or cls.recognizes is not Reader.recognizes or "suffixes" in vars(cls)
            )
            if not claims or not isinstance(cls.suffixes, list | tuple):
                return f'{cls.__name__} needs a list of suffixes, such as [".facts"], or recognizes'
            if all(
                getattr(cls, m) is getattr(Reader, m) for m in ("read", "references", "outputs")
            ):
                return f"{cls.__name__} needs read, references or outputs"
        # Names become file names, and some file systems ignore case.
        holder = next((taken[other] for other in taken if other.lower() == name.lower()), cls)
        if holder is not cls:
            owner = self.origins[holder]
            by = "a built-in" if owner == BUILT_IN else owner
            return f"the name {name!r} is already taken by {by}; give {cls.__name__} another"
        return None


_starting: ContextVar[Registry | None] = ContextVar("starting", default=None)
_plain = cache(Registry)


def installed() -> Registry:
    """The registry that is starting a plugin, since only it knows the run's one-file plugins."""
    return _starting.get() or _plain()


class _Function(Generator):
    name = "function"

    def __init__(self, function: Callable[[Scene], Any]) -> None:
        self._function = function

    def generate(self, scene: Scene) -> Any:
        return self._function(scene)


# Plugins are imported one at a time, so that a broken one is reported and the rest still load.

BUILT_IN = "built in"
_HOOKS = [name for name in vars(hooks) if name.startswith("nlgkit_")]


# Where a plugin comes from, and what imports it.
_Found = tuple[str, Callable[[], object]]


def _load_plugins(
    files: Iterable[PathLike],
) -> tuple[pluggy.PluginManager, dict[str, str], list[Failure]]:
    """The manager, where each plugin that it holds came from, and what went wrong."""
    manager = pluggy.PluginManager("nlgkit")
    manager.add_hookspecs(hooks)
    origins: dict[str, str] = {}
    problems = []
    for number, (origin, load) in enumerate([*_installed(), *_files(files)]):
        try:
            where = "in the start-up" if origin == BUILT_IN else f"in the import of {origin}"
            plugin = call(None, where, load, makes=True)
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
