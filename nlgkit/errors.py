"""The errors that nlgkit raises on purpose. The command line prints them without a traceback."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

# A plugin that calls sys.exit() must not end the run either.
PLUGIN_FAULTS = (Exception, SystemExit)


class NlgkitError(Exception):
    """Something is wrong that the user can put right."""


class UsageError(NlgkitError, ValueError):
    """The call is wrong: an unknown name, a bad option, arguments that contradict each other."""


class InputError(NlgkitError, ValueError):
    """A file or value cannot be used. Reads as `refs.csv, line 3: the cause`."""

    def __init__(
        self, cause: str, path: str | os.PathLike[str] | None = None, place: str | None = None
    ) -> None:
        super().__init__(cause, path, place)
        self.cause = cause
        self.path = None if path is None else os.fspath(path)
        self.place = place

    def __str__(self) -> str:
        source = "standard input" if self.path == "-" else self.path
        where = ", ".join(part for part in (source, self.place) if part)
        return f"{where}: {self.cause}" if where else self.cause


class OutputError(NlgkitError):
    """A result cannot be written, or writing it would destroy something."""


class ModelError(NlgkitError):
    """A model cannot be downloaded, loaded or run."""


class PluginError(NlgkitError):
    """A plugin cannot be loaded or started."""


@dataclass(frozen=True)
class Failure:
    """One item that could not be done while the others went on."""

    id: str
    message: str
    traceback: str = ""

    @classmethod
    def of(cls, id: str, error: BaseException, context: str) -> Failure:
        """The failure that `error` caused, reading as `context: what went wrong`."""
        from traceback import format_exception

        return cls(id, f"{context}: {explain(error)}", "".join(format_exception(error)))


def explain(error: BaseException) -> str:
    """Our own errors speak for themselves; any other needs its type."""
    if isinstance(error, NlgkitError):
        return str(error)
    return f"{type(error).__name__}: {error}".removesuffix(": ")


@contextmanager
def blaming(lead: str, *passed: type[Exception]) -> Iterator[None]:
    """A plugin's fault becomes a PluginError that opens with `lead`. Ours and `passed` go on."""
    try:
        yield
    except PLUGIN_FAULTS as error:
        if isinstance(error, (NlgkitError, *passed)):
            raise
        raise PluginError(f"{lead} {explain(error)}") from error


@contextmanager
def interruptible(where: str) -> Iterator[None]:
    """Notes on a Ctrl-C what was running, in words that follow "Interrupted"."""
    try:
        yield
    except KeyboardInterrupt as stop:
        stop.add_note(where)
        raise


def unknown(kind: str, value: str, choices: Iterable[str]) -> str:
    """A message that gives the bad value, the likely fix and the valid choices."""
    from difflib import get_close_matches

    names = sorted(choices)
    folded = {name.lower(): name for name in names}
    close = get_close_matches(value[:100].lower(), folded, n=1)
    hint = f" Did you mean {folded[close[0]]!r}?" if close else ""
    shown = ", ".join(names[:30]) + (", ..." if len(names) > 30 else "")
    valid = f" Choose from: {shown}." if names else " There are none to choose from."
    return f"unknown {kind} {value!r}.{hint}{valid}"
