"""The flags that say how photos are parsed and where models run."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from nlgkit.frontend.settings import MODELS, Precision, Settings


def _model(name: str) -> Any:
    text = f"Use this file from `nlgkit train {name}` in place of ours."
    return Annotated[Path | None, typer.Option(f"--{name}", metavar="FILE", help=text)]


# By the field of Settings that each one sets.
_FLAGS: dict[str, Any] = {
    "front_end": Annotated[
        str, typer.Option(metavar="SPEC", help="default, babytalk, or a plugin's NAME[:OPTIONS].")
    ],
    "precision": Annotated[
        Precision, typer.Option(help="auto is int8 on a processor that runs it faster.")
    ],
    "device": Annotated[
        str, typer.Option(metavar="NAME", help="Where networks run, such as cpu or cuda.")
    ],
    "jobs": Annotated[
        int | None,
        typer.Option("--jobs", "-j", metavar="N", help="Cores to use.  [default: all]"),
    ],
    "cache": Annotated[bool, typer.Option(help="Read and fill the caches of photos and scores.")],
    "scheduler": Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run the networks on this Dask cluster.")
    ],
    "networks": Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Take the networks' weights from here; download nothing."),
    ],
    "scene_node": Annotated[bool, typer.Option(help="Name the place, such as a kitchen.")],
    **{name: _model(name) for name in MODELS},
}


def with_photo_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the flags; it receives them as its `settings` parameter."""
    return _with(_FLAGS, command)


def with_running_options(command: Callable[..., None]) -> Callable[..., None]:
    """The same, with only the flags that say where models run."""
    return _with({name: _FLAGS[name] for name in ("device", "jobs", "cache", "scheduler")}, command)


def _with(flags: dict[str, Any], command: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(command)
    def wrapper(**arguments: Any) -> None:
        settings = Settings(**{name: arguments.pop(name) for name in flags})
        command(**arguments, settings=settings)

    own = inspect.signature(command, eval_str=True).parameters
    parameters = [parameter for name, parameter in own.items() if name != "settings"] + [
        inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=getattr(Settings, name), annotation=flag
        )
        for name, flag in flags.items()
    ]
    # Typer reads a command's flags from these two attributes.
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapper
