"""`generate` and `describe`, from triples or photos to text; `parse`; and `read_items`."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from nlgkit.errors import Failure, InputError
from nlgkit.formats.text import PathLike
from nlgkit.frontend import Settings
from nlgkit.inputs import Input, load
from nlgkit.plugin.base import Generator, Item
from nlgkit.plugin.registry import GeneratorLike, Registry, installed
from nlgkit.plugin.running import Output, run_generator
from nlgkit.progress import Progress
from nlgkit.scene import Scene

if TYPE_CHECKING:
    from nlgkit.eval.inputs.reading import References

DEFAULT_GENERATOR = "compose"


def generate(
    source: Input,
    generator: GeneratorLike = DEFAULT_GENERATOR,
    *,
    plugins: Iterable[PathLike] = (),
    settings: Settings | None = None,
) -> list[Output]:
    """One output for each scene of `source`. An item that failed is empty, and has a `failure`."""
    registry = Registry(plugins, settings)
    label, chosen = registry.generator(generator)
    return list(stream(label, chosen, load(source, registry, settings).scenes))


def describe(
    photo: PathLike,
    generator: GeneratorLike = DEFAULT_GENERATOR,
    *,
    plugins: Iterable[PathLike] = (),
    settings: Settings | None = None,
) -> str:
    """The description of one photo. For many, `generate` loads the networks only once."""
    registry = Registry(plugins, settings)
    _, chosen = registry.generator(generator)
    if Path(photo).is_dir():
        raise InputError("this is a folder; nlgkit.generate describes many photos", photo)
    [scene] = _parse([photo], registry, settings)
    return chosen.generate(scene)


def parse(
    photos: PathLike | Iterable[PathLike],
    *,
    settings: Settings | None = None,
    progress: Progress | None = None,
    failures: list[Failure] | None = None,
    plugins: Iterable[PathLike] = (),
) -> list[Scene]:
    """The scenes of these photos and folders of photos, in order.

    A photo that cannot be read raises `InputError`, unless `failures` is a list to add it to.
    """
    paths = [photos] if isinstance(photos, str | os.PathLike) else list(photos)
    return _parse(paths, Registry(plugins, settings), settings, progress, failures)


def _parse(
    paths: list[PathLike],
    registry: Registry,
    settings: Settings | None,
    progress: Progress | None = None,
    failures: list[Failure] | None = None,
) -> list[Scene]:
    from nlgkit.frontend.runner import parse_photos
    from nlgkit.plugin.front_ends import choose

    settings, scenes = settings or Settings(), []
    for item in parse_photos(paths, choose(registry, settings), settings, progress):
        if isinstance(item, Scene):
            scenes.append(item)
        elif failures is None:
            raise InputError(item.message)
        else:
            failures.append(item)
    return scenes


def read_items(source: Input, references: References | None = None) -> list[Item]:
    """The scenes of `source`, each with its references: the file's own, or those given."""
    from nlgkit.eval.inputs.aligning import gather
    from nlgkit.formats.ids import align
    from nlgkit.formats.readings import together

    with together():
        truth, _ = gather(installed(), references, source, None)
    scenes = truth.scenes.values if truth.scenes else {}
    texts = align(scenes, truth.references) if truth.references else {}
    return [Item(id, texts.get(id, ()), s) for id, s in scenes.items() if isinstance(s, Scene)]


def stream(label: str, generator: Generator, items: Iterable[Scene | Failure]) -> Iterator[Output]:
    """As `run_generator`, with an empty output in the place of each photo that failed."""
    waiting: deque[Scene | Failure] = deque()

    def scenes() -> Iterator[Scene]:
        for item in items:
            waiting.append(item)
            if isinstance(item, Scene):
                yield item

    for output in run_generator(label, generator, scenes()):
        while isinstance(item := waiting.popleft(), Failure):
            yield Output(item.id, "", item)
        yield output
    yield from (Output(item.id, "", item) for item in waiting if isinstance(item, Failure))
