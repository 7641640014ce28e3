"""Which reader a file goes to."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from nlgkit.errors import UsageError, blaming, interruptible, unknown
from nlgkit.formats.given import Given
from nlgkit.formats.options import words
from nlgkit.formats.readings import listed
from nlgkit.formats.text import PathLike, suffix
from nlgkit.plugin.base import Reader
from nlgkit.plugin.calling import staying
from nlgkit.plugin.registry import BUILT_IN, Registry

Method = Literal["read", "outputs", "references"]


def claimant(registry: Registry, file: Given, method: Method) -> type[Reader] | None:
    """The reader that the user named, or one that knows the content, or else the suffix."""
    if file.data is not None:
        return None
    readers = registry.readers
    if name := file.option("reader"):
        if name not in readers:
            raise UsageError(f"{file}: {unknown('reader', name, readers)}")
        if registry.origins[readers[name]] != BUILT_IN and not _defines(readers[name], method):
            raise UsageError(f"{file}: the reader {name} reads no {file.reading.role}")
        return readers[name]
    path, ending = Path(file), suffix(file)
    able = [cls for cls in readers.values() if _defines(cls, method)]
    # A pipe can be read only once, so nobody may look into it first.
    asked = [
        cls for cls in able if _defines(cls, "recognizes") and (path.is_file() or path.is_dir())
    ]
    fitting = [cls for cls in asked if offered(cls, file)]
    if len(sure := [cls for cls in fitting if recognizes(cls, path)]) > 1:
        cause = (
            f"the readers {listed([cls.name for cls in sure])} each claim it; choose, as in {{}}"
        )
        raise file.refusal(cause, words("reader", sure[0].name))
    if sure or path.is_dir():
        return next(iter(sure), None)
    blind = [cls for cls in able if ending in _suffixes(cls) and not _defines(cls, "recognizes")]
    # A reader of triples in `.csv`, with their references, knows nothing of other `.csv` files.
    ours = (cls for cls in readers.values() if registry.origins[cls] == BUILT_IN)
    if method == "references" and any(ending in cls.suffixes for cls in ours):
        blind = [cls for cls in blind if not _defines(cls, "read")]
    # The last has it, so that a plugin can take over `.json`.
    return blind[-1] if blind else None


@contextmanager
def guarded(cls: type[Reader], path: object) -> Iterator[None]:
    with (
        staying(),
        interruptible(f"in the reader {cls.name}, on {path}"),
        blaming(f"{path}: the reader {cls.name} failed:", MemoryError),
    ):
        yield


def offered(cls: type[Reader], path: PathLike) -> bool:
    return not cls.suffixes or suffix(path) in _suffixes(cls)


def _defines(cls: type[Reader], method: str) -> bool:
    found = getattr(cls, method)
    return callable(found) and found is not getattr(Reader, method)


def _suffixes(cls: type[Reader]) -> set[str]:
    return {"." + ending.lower().lstrip(".") for ending in cls.suffixes}


def recognizes(cls: type[Reader], path: Path) -> bool:
    # Every file is offered, so one that is no text must not count as the reader's fault.
    with guarded(cls, path):
        try:
            return bool(cls().recognizes(path))
        except ValueError:
            return False
