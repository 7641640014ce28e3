"""The hooks that a plugin may implement. The built-in plugins use the same ones."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    from nlgkit.frontend.base import FrontEnd
    from nlgkit.plugin.base import Generator, Metric, Planner, Reader

hookspec = pluggy.HookspecMarker("nlgkit")
hookimpl = pluggy.HookimplMarker("nlgkit")


@hookspec
def nlgkit_generators() -> list[type[Generator]]:  # type: ignore[empty-body]
    """The generator classes that the plugin adds."""


@hookspec
def nlgkit_planners() -> list[type[Planner]]:  # type: ignore[empty-body]
    """The planner classes that the plugin adds."""


@hookspec
def nlgkit_metrics() -> list[type[Metric]]:  # type: ignore[empty-body]
    """The metric classes that the plugin adds."""


@hookspec
def nlgkit_front_ends() -> list[type[FrontEnd]]:  # type: ignore[empty-body]
    """The front ends, from photos to scenes, that the plugin adds."""


@hookspec
def nlgkit_readers() -> list[type[Reader]]:  # type: ignore[empty-body]
    """The readers of triples, references or outputs that the plugin adds."""
