"""`generate` and `describe`: from triples or photos to text."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path

from nlgkit.errors import Failure, InputError
from nlgkit.formats.text import PathLike
from nlgkit.frontend import Settings
from nlgkit.inputs import Input, load
from nlgkit.plugin.base import Generator
from nlgkit.plugin.registry import GeneratorLike, Registry
from nlgkit.plugin.running import Output, run_generator
from nlgkit.scene import Scene

DEFAULT_GENERATOR = "compose"


def generate(
    source: Input,
    generator: GeneratorLike = DEFAULT_GENERATOR,
    *,
    plugins: Iterable[PathLike] = (),
    settings: Settings | None = None,
) -> list[Output]:
    """One output for each scene of `source`. An item that failed is empty, and has a `failure`."""
    registry = Registry(plugins)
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
    from nlgkit.frontend.runner import parse

    _, chosen = Registry(plugins).generator(generator)
    if Path(photo).is_dir():
        raise InputError("this is a folder; nlgkit.generate describes many photos", photo)
    [scene] = parse(photo, settings=settings)
    return chosen.generate(scene)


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
