"""Turns what the user points at (photos, a folder, a file of triples, objects) into scenes."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from nlgkit.errors import Failure, InputError, UsageError, blaming
from nlgkit.formats.ids import Keyed
from nlgkit.formats.readers import Text, WebNLG
from nlgkit.formats.text import PathLike, suffix
from nlgkit.formats.triples import parse_notation
from nlgkit.frontend import Settings, is_photo_input
from nlgkit.plugin.base import Reader
from nlgkit.plugin.registry import Registry
from nlgkit.progress import Progress
from nlgkit.scene import Scene

#: Paths, scenes, or triples in the paper's notation; one, or several of a kind.
Input = PathLike | Scene | Iterable[PathLike] | Iterable[Scene]


class Source(NamedTuple):
    scenes: Iterator[Scene | Failure]
    references: Keyed[tuple[str, ...]] | None = None
    tokenize: str | None = None
    paths: tuple[Path, ...] = ()


def load(
    source: Input,
    registry: Registry,
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> Source:
    """Scenes are read as they are asked for. A photo that fails comes as a `Failure`."""
    several = isinstance(source, Iterable) and not isinstance(source, str)
    given: Iterator[Any] = iter(source if several else [source])  # type: ignore[arg-type]
    first = next(given, None)
    if first is None:
        raise UsageError("there is nothing to read: give photos, triples or scenes")
    given = chain([first], given)
    if isinstance(first, Scene):
        return Source(_checked(given, None))
    if isinstance(first, str) and first.lstrip().startswith("<"):
        lines = (line for text in given for line in str(text).split("\n"))
        return Source(parse_notation(lines, "the triples"))
    return _load_paths(tuple(map(_path, given)), registry, settings, progress)


def _path(value: object) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise UsageError(f"expected a path or a Scene, not {type(value).__name__}")
    return Path(value)


def _load_paths(
    paths: tuple[Path, ...],
    registry: Registry,
    settings: Settings | None,
    progress: Progress | None,
) -> Source:
    path = paths[0]
    if len(paths) == 1 and str(path) != "-" and not os.path.exists(path):  # noqa: PTH110
        raise InputError("no such file or folder", path)
    # The last reader to claim a suffix has it, so that a plugin can take over `.json`.
    claimed = {_dotted(s): cls for cls in registry.readers.values() for s in cls.suffixes}
    cls = None if path.is_dir() else claimed.get(suffix(path))
    if cls and len(paths) > 1:
        raise UsageError(f"{path} holds triples, and only one such file is read at a time")
    if len(paths) > 1 or (not cls and is_photo_input(path) and not _is_webnlg_folder(path)):
        from nlgkit.frontend.runner import parse_photos  # work on text loads no vision library

        return Source(parse_photos(paths, settings or Settings(), progress), paths=paths)
    return _read(cls or (WebNLG if path.is_dir() else Text), path)


def _dotted(ending: str) -> str:
    return "." + ending.lower().lstrip(".")


def _is_webnlg_folder(path: Path) -> bool:
    """PASCAL keeps XML beside its photos, so it takes XML and no photo."""
    from nlgkit.formats.webnlg import xml_files

    if not path.is_dir() or not xml_files(path):
        return False
    return not any(file.is_file() and is_photo_input(file) for file in path.rglob("*"))


def _read(cls: type[Reader], path: Path) -> Source:
    with _blaming(cls, path):
        reader = cls()
        found = reader.references(path) or {}
        texts = {str(id): (t,) if isinstance(t, str) else tuple(t) for id, t in found.items()}
    references = Keyed(texts, True, str(path)) if any(texts.values()) else None

    def scenes() -> Iterator[Scene]:
        with _blaming(cls, path):
            for scene in _checked(reader.read(path), path):
                yield _with_photo_found(scene, path.parent)

    return Source(scenes(), references, cls.tokenize, (path,))


def _blaming(cls: type[Reader], path: Path) -> AbstractContextManager[None]:
    return blaming(f"{path}: the reader {cls.name} failed:", MemoryError)


def _checked(scenes: Iterable[object], path: Path | None) -> Iterator[Scene]:
    seen: set[str] = set()
    for scene in scenes:
        if not isinstance(scene, Scene):
            raise InputError(f"expected a Scene, found {type(scene).__name__}", path)
        if scene.id in seen:
            raise InputError(f"two scenes have the id {scene.id!r}", path)
        seen.add(scene.id)
        yield scene
    if not seen:
        raise InputError("holds no scenes or triples", path)


def _with_photo_found(scene: Scene, folder: Path) -> Scene:
    """A photo's path counts from the scene file's folder, or else from the working one."""
    if scene.image and os.path.isfile(folder / scene.image):  # noqa: PTH113
        return replace(scene, image=os.path.normpath(folder / scene.image))
    return scene
