"""What the commands share: messages, progress, and the flags for plugins."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from nlgkit.errors import Failure
from nlgkit.formats.readings import Reading
from nlgkit.progress import Progress

PluginOption = Annotated[
    list[Path] | None,
    typer.Option("--plugin", metavar="FILE.py", help="Load a one-file plugin. May be repeated."),
]
DebugOption = Annotated[bool, typer.Option("--debug", help="Show the traceback of each failure.")]
RunFolder = Annotated[Path, typer.Argument(metavar="DIR", help="A run folder from `compare`.")]

_MOST_FAILURES_SHOWN = 5
_LOG_SECONDS = 5.0
_BAR_AFTER_SECONDS = 0.3


def generator_flag(help: str) -> Any:
    return typer.Option("--generator", "-g", metavar="SPEC", help=help)


def say(text: str) -> None:
    """A message on standard error, which keeps standard output for results."""
    with suppress(OSError):
        print(text, file=sys.stderr, flush=True)


def show_reading(reading: Reading) -> None:
    say(str(reading))
    warn(reading.warnings)


def warn(warnings: Iterable[str], told: Iterable[Reading] = ()) -> None:
    """Those of the files that were `told` are on the screen already."""
    said = {warning for reading in told for warning in reading.warnings}
    for warning in warnings:
        if warning not in said:
            say(f"Warning: {warning}")


def finish(failures: Iterable[Failure], debug: bool = False) -> None:
    """Report what failed, and end with status 1 if anything did."""
    failures = list(failures)
    if not failures:
        return
    for failure in failures if debug else _sample(failures):
        say(f"Failed: {failure.message}")
        if debug and failure.traceback:
            say(failure.traceback)
    if not debug and (hidden := len(failures) - len(_sample(failures))):
        say(f"... and {hidden:,} more failures like these; --debug shows them all.")
    elif not debug and any(failure.traceback for failure in failures):
        say("Add --debug for the traceback.")
    raise typer.Exit(1)


def _sample(failures: list[Failure]) -> list[Failure]:
    """A few of each kind, so that one noisy plugin hides no other failure."""
    kinds: dict[str, list[Failure]] = {}
    for failure in failures:
        kinds.setdefault(failure.message.split(" failed on ")[0], []).append(failure)
    return [failure for kind in kinds.values() for failure in kind[:_MOST_FAILURES_SHOWN]]


@contextmanager
def progress() -> Iterator[Progress]:
    """Bars on a terminal, and a line now and then in a log. Quick work shows nothing."""
    with ExitStack() as stack:
        yield _Bars(stack) if sys.stderr.isatty() else _Log()


class _Log:
    def __init__(self) -> None:
        self._last = time.monotonic()
        self._shown: set[str] = set()

    def __call__(self, stage: str, done: int, total: int | None) -> None:
        ended = done == total and stage in self._shown
        if ended or time.monotonic() - self._last > _LOG_SECONDS:
            say(f"{stage}: {done:,}" + (f" of {total:,}" if total else ""))
            self._last = time.monotonic()
            (self._shown.discard if done == total else self._shown.add)(stage)


class _Bars:
    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._start = time.monotonic()
        self._bars: Any = None
        self._tasks: dict[str, Any] = {}

    def __call__(self, stage: str, done: int, total: int | None) -> None:
        if self._bars is None:
            if time.monotonic() - self._start < _BAR_AFTER_SECONDS:
                return
            self._bars = self._stack.enter_context(_rich_bars())
        if stage not in self._tasks:
            self._tasks[stage] = self._bars.add_task(stage, visible=False)
        self._bars.update(self._tasks[stage], completed=done, total=total, visible=done != total)


def _rich_bars() -> Any:
    from rich import progress as bars
    from rich.console import Console

    return bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    )
