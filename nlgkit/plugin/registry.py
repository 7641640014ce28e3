"""The generators, planners, metrics and readers that the plugins offer, by name."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from typing import Any, TypeVar

from nlgkit.errors import (
    PLUGIN_FAULTS,
    Failure,
    NlgkitError,
    PluginError,
    UsageError,
    explain,
    unknown,
)
from nlgkit.formats.text import PathLike
from nlgkit.plugin.base import Generator, Metric, Planner, Reader
from nlgkit.plugin.loading import BUILT_IN, load_plugins
from nlgkit.plugin.options import convert_options, options_of, parse_spec
from nlgkit.scene import Scene

T = TypeVar("T")

#: What may stand for a generator: a spec such as `glue:max_words=2`, an instance, or a function.
GeneratorLike = str | Generator | type[Generator] | Callable[[Scene], str]

# The order of the built-in rows in a table: the paper's first, the bare words last.
_ORDER = ("glue", "template", "simplenlg", "compose", "triples")


class Registry:
    """The installed plugins, and the one-file `plugins` given."""

    def __init__(self, plugins: PathLike | Iterable[PathLike] | None = ()) -> None:
        files = [plugins] if isinstance(plugins, str | os.PathLike) else plugins or ()
        #: `problems` grows as each kind is first asked for, since only then is its hook called.
        self._manager, self._plugin_origins, self.problems = load_plugins(files)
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
            choice = _construct(choice, choice.__name__, {})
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
            return _construct(choice, choice.__name__, {})
        if isinstance(choice, Planner):
            return choice
        raise UsageError(f"a planner is a name or a Planner, not {choice!r}")

    def metric(self, choice: str | Metric | type[Metric]) -> tuple[str, Metric]:
        """A label, and a metric ready to run."""
        if isinstance(choice, str):
            return self._start("metric", self.metrics, choice)
        if isinstance(choice, type) and issubclass(choice, Metric):
            choice = _construct(choice, choice.__name__, {})
        if isinstance(choice, Metric):
            return getattr(choice, "name", type(choice).__name__), choice
        raise UsageError(f"a metric is a name or a Metric, not {choice!r}")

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
        options = convert_options(cls, spec)
        if hasattr(cls, "_takes_planner") and (option := options_of(cls).get("planner")):
            # Only this registry knows the planners of one-file plugins.
            named = options.get("planner", option.default)
            options["planner"] = self.planner(named) if isinstance(named, str) else named
        return spec.label, _construct(cls, spec.name, options)

    def _collect(self, hook: str, base: type) -> dict[str, Any]:
        found: dict[str, type] = {}
        # Each is called apart: pluggy's own loop would stop at the first exception.
        for implementation in getattr(self._manager.hook, hook).get_hookimpls():
            origin = self._plugin_origins[implementation.plugin_name]
            try:
                offered = implementation.function()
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
        return found

    def _fault(self, cls: Any, base: type, taken: dict[str, type]) -> str | None:
        if not (isinstance(cls, type) and issubclass(cls, base)):
            return f"{cls!r} is not a subclass of nlgkit.{base.__name__}"
        name = getattr(cls, "name", None)
        if not isinstance(name, str) or not re.fullmatch(r"[^\s=:,]+", name):
            return f'{cls.__name__} needs a name without spaces or any of "=:,", not {name!r}'
        if base is Reader and not isinstance(getattr(cls, "suffixes", None), list | tuple):
            return f'{cls.__name__} needs a list of suffixes, such as [".facts"]'
        # Names become file names, and some file systems ignore case.
        holder = next((taken[other] for other in taken if other.lower() == name.lower()), cls)
        if holder is not cls:
            owner = self.origins[holder]
            by = "a built-in" if owner == BUILT_IN else owner
            return f"the name {name!r} is already taken by {by}; give {cls.__name__} another"
        return None


@cache
def installed() -> Registry:
    """For plugins that are started from Python, without a run's registry."""
    return Registry()


class _Function(Generator):
    name = "function"

    def __init__(self, function: Callable[[Scene], Any]) -> None:
        self._function = function

    def generate(self, scene: Scene) -> Any:
        return self._function(scene)


def _construct(cls: type[T], name: str, options: dict[str, Any]) -> T:
    try:
        return cls(**options)
    except NlgkitError:
        raise
    except PLUGIN_FAULTS as error:
        raise PluginError(f"{name} could not start: {explain(error)}") from error
