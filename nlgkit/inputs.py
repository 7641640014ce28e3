"""Turns what the user points at (photos, a folder, a file of triples, objects) into scenes."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from nlgkit.errors import Failure, InputError, UsageError
from nlgkit.formats.building import without_missing
from nlgkit.formats.given import Fields, Given, bare_path, is_frame
from nlgkit.formats.ids import Keyed
from nlgkit.formats.readers import Text, WebNLG, open_triples, open_webnlg
from nlgkit.formats.readings import Reading, counted, tell
from nlgkit.formats.text import PathLike
from nlgkit.formats.triples import parse_notation
from nlgkit.frontend import Settings, is_photo_input
from nlgkit.plugin.base import Reader
from nlgkit.plugin.claiming import claimant, guarded
from nlgkit.plugin.registry import Registry
from nlgkit.progress import Progress
from nlgkit.scene import Scene

#: Paths, scenes, or triples in the paper's notation, one or several of a kind; a table, or records.
Input = (
    PathLike | Fields | Scene | Iterable[PathLike] | Iterable[Scene] | Iterable[Mapping[str, Any]]
)


class Source(NamedTuple):
    scenes: Iterator[Scene | Failure]
    references: Keyed[tuple[str, ...]] | None = None
    tokenize: str | None = None
    paths: tuple[Path, ...] = ()
    #: As in `Keyed`.
    keys: Mapping[str, Mapping[str, str]] = {}
    categories: Mapping[str, str] = {}


def load(
    source: Input,
    registry: Registry,
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> Source:
    """Scenes are read as they are asked for. A photo that fails comes as a `Failure`."""
    if isinstance(source, Fields | Mapping) or is_frame(source):
        return _load_paths([source], registry, settings, progress)
    several = isinstance(source, Iterable) and not isinstance(source, str)
    given: Iterator[Any] = iter(source if several else [source])  # type: ignore[arg-type]
    first = next(given, None)
    if first is None:
        raise UsageError("there is nothing to read: give photos, triples or scenes")
    given = chain([first], given)
    if isinstance(first, Scene):
        return Source(_checked(given, None))
    if isinstance(first, Mapping):
        return _load_paths([list(given)], registry, settings, progress)
    if isinstance(first, str) and first.lstrip().startswith("<"):
        lines = (line for text in given for line in str(text).split("\n"))
        return Source(_from_notation(lines))
    return _load_paths(list(map(_path, given)), registry, settings, progress)


def _from_notation(lines: Iterable[str]) -> Iterator[Scene]:
    reading = Reading("the triples", "triples", "the paper's notation", _is_file=False)
    for scene in without_missing(parse_notation(lines, reading.name), reading):
        reading.count += 1
        yield scene
    if reading.notes:  # there was only one way to read them, so there is nothing else to say
        tell(reading)


def _path(value: object) -> Path | Fields:
    if not isinstance(value, str | os.PathLike | Fields):
        raise UsageError(f"expected a path or a Scene, not {type(value).__name__}")
    return value if isinstance(value, Fields) else Path(value)


def _load_paths(
    given: list[Any], registry: Registry, settings: Settings | None, progress: Progress | None
) -> Source:
    file = Given(given[0], "triples")
    if file.data is not None:
        return _read(Text, file)
    if len(given) == 1 and str(file) != "-" and not os.path.exists(file):  # noqa: PTH110
        raise InputError("no such file or folder", file)
    cls = claimant(registry, file, "read")
    if cls and len(given) > 1:
        raise UsageError(f"{file} holds triples, and only one such file is read at a time")
    if len(given) > 1 or (not cls and _holds_photos(Path(file))):
        from nlgkit.frontend.runner import parse_photos  # work on text loads no vision library
        from nlgkit.plugin.front_ends import choose

        file.check_options()
        paths = tuple(Path(bare_path(path) or "") for path in given)
        settings = settings or Settings()
        scenes = parse_photos(paths, choose(registry, settings), settings, progress)
        return Source(scenes, paths=paths)
    return _read(cls or (WebNLG if Path(file).is_dir() else Text), file)


def reads_as_photos(given: PathLike | Fields, registry: Registry) -> bool:
    file = Given(given, "triples")
    return _holds_photos(Path(file)) and not claimant(registry, file, "read")


def _holds_photos(path: Path) -> bool:
    return is_photo_input(path) and not _is_webnlg_folder(path)


def _is_webnlg_folder(path: Path) -> bool:
    """PASCAL keeps XML beside its photos, so it takes XML and no photo."""
    from nlgkit.formats.webnlg import xml_files

    if not path.is_dir() or not xml_files(path):
        return False
    return not any(file.is_file() and is_photo_input(file) for file in path.rglob("*"))


def _read(cls: type[Reader], file: Given) -> Source:
    path, reading = Path(file), file.reading
    tokenize = cls.tokenize
    keys: Mapping[str, Mapping[str, str]] = {}
    categories: Mapping[str, str] = {}
    with guarded(cls, path):
        if cls in (Text, WebNLG):
            facts = (open_triples if cls is Text else open_webnlg)(file)
            found, texts, keys = _checked(facts.scenes, path), facts.references, facts.keys
            tokenize, categories = tokenize or facts.tokenize, facts.categories
        else:
            reading.layout, reading.id = f"by the reader {cls.name}", "the reader's"
            reader = cls()
            theirs = (reader.references(path) or {}).items()
            texts = {str(id): (t,) if isinstance(t, str) else tuple(t) for id, t in theirs}
            found = without_missing(_checked(reader.read(path), path), reading, stored=True)
    references = None
    if any(texts.values()):
        references = Keyed(dict(texts), True, str(path), tokenize="13a" if cls is Text else None)
        reading.notes.append(counted(sum(map(len, texts.values())), "reference"))

    def scenes() -> Iterator[Scene]:
        with guarded(cls, path):
            for scene in found:
                if not reading.count:
                    file.check_options()
                reading.count += 1
                yield _with_photo_found(scene, path.parent)
        tell(reading)

    paths = (path,) if file.data is None else ()
    return Source(scenes(), references, tokenize, paths, keys, categories)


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
