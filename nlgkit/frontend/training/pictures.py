"""Training pictures, with their masks, captions, boxes or index files, and their features."""

from __future__ import annotations

import hashlib
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from nlgkit.english.vocabulary import NOUNS
from nlgkit.errors import InputError
from nlgkit.formats.boxes import read_boxes
from nlgkit.formats.files import write_atomic
from nlgkit.formats.ids import align, told
from nlgkit.formats.records import brief, read_json, read_records
from nlgkit.formats.texts import read_references
from nlgkit.frontend.model_files import UNREADABLE
from nlgkit.frontend.settings import SUFFIXES
from nlgkit.frontend.vision.dino import DINO, PATCHES, Dino, Features
from nlgkit.frontend.vision.photo import Pixels
from nlgkit.models.runtime import Runtime
from nlgkit.progress import Progress
from nlgkit.scene import Box

_NOUN_OF = {name: noun for noun, word in NOUNS.items() for name in word.names}
_NOUN_OF |= {noun.replace(" ", ""): noun for noun in NOUNS} | {"tvmonitor": "tv"}


@dataclass(frozen=True)
class Picture:
    """A photo of a folder. Without references, the words of its path are its one caption."""

    path: Path
    source: str
    captions: tuple[str, ...]
    things: tuple[tuple[str, Box], ...] | None = None
    mask: Path | None = None
    mask_labels: Mapping[int, str] = field(default_factory=dict)

    def naming(self, words: Iterable[str]) -> int:
        """How many captions hold one of the words."""
        choices = "|".join(re.escape(word).replace(r"\ ", " ?") for word in words)
        return sum(bool(re.search(rf"\b({choices})\b", text, re.I)) for text in self.captions)


@dataclass(frozen=True)
class IndexRow:
    """A record of an index file, whose getters check what they return."""

    record: Mapping[str, Any]
    index: Path
    place: str
    roots: tuple[Path, ...]

    @property
    def source(self) -> str:
        return self.text("source") or self.index.stem

    def error(self, cause: str) -> InputError:
        return InputError(cause, self.index, self.place)

    def text(self, key: str) -> str | None:
        value = self.record.get(key)
        if value is not None and not isinstance(value, str):
            raise self.error(f'"{key}" must be a text, not {brief(value)}')
        return value

    def required(self, key: str) -> str:
        if not (value := self.text(key)):
            raise self.error(f'the record has no "{key}"')
        return value

    def words(self, key: str) -> frozenset[str]:
        value = self.record.get(key) or []
        if not isinstance(value, list) or not all(isinstance(word, str) for word in value):
            raise self.error(f'"{key}" must be a list of words, not {brief(value)}')
        return frozenset(value)

    def file(self, key: str) -> Path:
        name = self.required(key)
        for root in self.roots:
            if (root / name).is_file():
                return root / name
        raise self.error(f"{name!r} is not in {' or '.join(map(str, self.roots))}")

    def box(self, value: Any) -> Box:
        try:
            x0, y0, x1, y1 = map(float, value)
        except (TypeError, ValueError, OverflowError):
            raise self.error(f"a box must be four numbers, not {brief(value)}") from None
        if not (x0 < x1 and y0 < y1 and math.isfinite(x1 - x0 + y1 - y0)):
            raise self.error(f"a box must be [x0, y0, x1, y1], with some area, not {brief(value)}")
        return x0, y0, x1, y1


def canonical(label: str) -> str:
    """Our noun for another data set's label: `couch` for `sofa`."""
    return _NOUN_OF.get(label, label)


def read_data(
    paths: Sequence[Path], root: Path | None = None
) -> tuple[list[Picture], list[IndexRow]]:
    """Index files, and folders. An index names its pictures from its own folder, or `root`."""
    pictures: list[Picture] = []
    rows: list[IndexRow] = []
    for path in paths:
        index = path / "index.jsonl" if path.is_dir() else path
        if path.is_dir() and not index.exists():
            pictures += _read_folder(path)
        else:
            roots = (index.parent,) if root is None else (index.parent, root)
            rows += [
                IndexRow(record, index, place, roots)
                for place, record in read_records(index, "labels")
            ]
    return pictures, rows


def read_pictures(folders: Sequence[Path]) -> list[Picture]:
    pictures, rows = read_data(folders)
    if rows:
        raise InputError("this command takes folders of photos, not an index", rows[0].index)
    return pictures


def _read_folder(folder: Path) -> Iterator[Picture]:
    images = folder / "images" if (folder / "images").is_dir() else folder
    photos = {
        path.relative_to(images).with_suffix("").as_posix(): path
        for path in sorted(images.rglob("*"))
        if path.suffix.lower() in SUFFIXES and not path.name.startswith(".")
    }
    if not photos:
        raise InputError("holds no photos and no index.jsonl", folder)
    references, boxes = folder / "references.jsonl", folder / "boxes.jsonl"
    captions = align(photos, told(read_references(references))) if references.exists() else {}
    marked = align(photos, told(read_boxes(boxes))) if boxes.exists() else {}
    labels = _read_labels(folder / "labels.json") if (folder / "masks").is_dir() else {}
    for id, path in photos.items():
        yield Picture(
            path,
            folder.resolve().name,
            captions.get(id, (re.sub(r"[\W\d_]+", " ", id),)),
            tuple((canonical(o.label), o.box) for o in marked[id]) if id in marked else None,
            folder / "masks" / f"{id}.png" if labels else None,
            labels,
        )


def _read_labels(path: Path) -> dict[int, str]:
    labels = read_json(path)
    if not (
        isinstance(labels, dict)
        and labels
        and all(key.isdecimal() and isinstance(name, str) for key, name in labels.items())
    ):
        raise InputError('must map each mask value to a name, as {"1": "sky"} does', path)
    return {int(key): canonical(name) for key, name in labels.items() if int(key)}


# Features, optionally kept on disk, since they cost most of a run.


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
