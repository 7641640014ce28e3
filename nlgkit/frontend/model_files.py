"""Our vision models' files: `.npz` archives of plain arrays, with a kind and a format version."""

from __future__ import annotations

import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nlgkit.errors import InputError
from nlgkit.formats.files import write_atomic
from nlgkit.formats.records import check_format
from nlgkit.formats.text import PathLike

FORMAT = 1
SHIPPED = Path(__file__).with_name("vision") / "shipped"
UNREADABLE = (zipfile.BadZipFile, zlib.error, AttributeError, EOFError, KeyError, ValueError)

Arrays = Mapping[str, NDArray[Any]]
# Each array's axes: a length, or a name that must stand for the same length throughout.
Layout = Mapping[str, tuple[int | str, ...]]


def save_arrays(path: PathLike, kind: str, arrays: Arrays) -> None:
    entries: dict[str, Any] = {"format": FORMAT, "kind": kind, **arrays}
    with write_atomic(path) as file:
        np.savez_compressed(file, **entries)


def load_arrays(path: PathLike | None, kind: str, layout: Layout, *, only: bool = False) -> Arrays:
    """Read a user's model, or without a path ours, and check it against the layout.

    With `only`, the arrays outside the layout are not read.
    """
    path = path or SHIPPED / f"{kind}.npz"
    foreign = InputError(f"is not a model written by `nlgkit train {kind}`", path)
    try:
        with Path(path).open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
            wanted = {"format", "kind", *layout} if only else archive.files
            arrays = {name: archive[name] for name in archive.files if name in wanted}
        version, found = arrays["format"].item(), arrays["kind"].item()
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", path) from error
    except UNREADABLE:
        raise foreign from None
    check_format(version, FORMAT, path)
    if found != kind:
        raise InputError(f"is a model of {found}, where one of {kind} is needed", path)
    if not _fits(arrays, layout):
        raise foreign
    return {
        name: array.astype(np.float32) if array.dtype.kind == "f" else array
        for name, array in arrays.items()
    }


def _fits(arrays: Arrays, layout: Layout) -> bool:
    lengths: dict[str, int] = {}
    for name, axes in layout.items():
        if name not in arrays or arrays[name].ndim != len(axes):
            return False
        if arrays[name].dtype.kind != ("U" if name.endswith(("nouns", "words")) else "f"):
            return False
        for axis, length in zip(axes, arrays[name].shape, strict=True):
            if length != (axis if isinstance(axis, int) else lengths.setdefault(axis, length)):
                return False
    return True
