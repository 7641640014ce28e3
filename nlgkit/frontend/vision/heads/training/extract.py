"""DINOv2 features of training pictures, optionally kept on disk, since they cost most of a run."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from nlgkit.formats.files import write_atomic
from nlgkit.frontend.vision.heads.store import UNREADABLE
from nlgkit.frontend.vision.networks.dino import DINO, PATCHES, Dino, Features
from nlgkit.frontend.vision.photo import Pixels
from nlgkit.models.runtime import Runtime
from nlgkit.progress import Progress

CLOSE_UP_PATCHES = 96  # about as many as a prominent object covers in a photo

T = TypeVar("T")


class Extractor:
    """Runs DINOv2 in float32. Results are rounded to half precision, cached or not."""

    def __init__(
        self,
        cache: Path | None = None,
        networks: Path | None = None,
        progress: Progress | None = None,
    ) -> None:
        self._cache = cache
        self._runtime = Runtime(precision="float32", weights=networks, progress=progress)

    def each(self, items: Sequence[T]) -> Iterator[T]:
        """The items, with progress reported as their pictures are read."""
        for done, item in enumerate(items, 1):
            yield item
            if self._runtime.progress:
                self._runtime.progress("Reading pictures", done, len(items))

    @cached_property
    def _dino(self) -> Dino:
        return Dino(self._runtime)

    def __call__(self, pixels: Pixels, patches: int = PATCHES) -> Features:
        path = self._path(pixels, patches)
        if path is not None:
            with suppress(*UNREADABLE, OSError), np.load(path) as kept:
                return _widened(kept["grid"], kept["whole"])
        features = self._dino(pixels, patches)
        grid, whole = features.grid.astype(np.float16), features.whole.astype(np.float16)
        if path is not None:
            with write_atomic(path) as file:
                np.savez(file, grid=grid, whole=whole)
        return _widened(grid, whole)

    def _path(self, pixels: Pixels, patches: int) -> Path | None:
        if self._cache is None:
            return None
        digest = hashlib.sha256(f"{DINO.revision} {patches} {pixels.shape}".encode())
        digest.update(pixels.tobytes())
        return self._cache / f"{digest.hexdigest()[:32]}.npz"


def _widened(grid: NDArray[np.float16], whole: NDArray[np.float16]) -> Features:
    return Features(grid.astype(np.float32), whole.astype(np.float32))
