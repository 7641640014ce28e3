"""Calling a plugin's code. It may change the working folder, but only for itself."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from nlgkit.errors import interruptible

T = TypeVar("T")

_FOLDER = "_nlgkit_folder"


def call(plugin: object, where: str, work: Callable[[], T], *, makes: bool = False) -> T:
    """`work()`, in the folder that the plugin last chose. Ctrl-C is said to have come `where`.

    If the work `makes` a module or an instance, the folder is that one's.
    """
    with staying() as home, interruptible(where):
        if isinstance(own := getattr(plugin, _FOLDER, None), str):
            with suppress(OSError):
                os.chdir(own)
        result = work()
        if (now := _current()) != home or own:
            with suppress(AttributeError, TypeError):
                setattr(result if makes else plugin, _FOLDER, now)
        return result


def inherit_folder(cls: type, module: object) -> None:
    """A plugin that changes the folder as it is imported expects its classes to run there."""
    if own := getattr(module, _FOLDER, None):
        setattr(cls, _FOLDER, own)


@contextmanager
def staying() -> Iterator[str | None]:
    """Comes back to the working folder, and gives its path."""
    home = _current()
    try:
        yield home
    finally:
        if home and _current() != home:
            os.chdir(home)


def _current() -> str | None:
    with suppress(OSError):  # it may have been deleted
        return os.getcwd()  # noqa: PTH109
    return None
