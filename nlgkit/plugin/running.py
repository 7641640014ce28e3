"""Runs a generator over scenes. A fault costs one item, never the run."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

from nlgkit.errors import PLUGIN_FAULTS, Failure, PluginError
from nlgkit.plugin.base import Generator
from nlgkit.plugin.calling import call
from nlgkit.scene import Scene


@dataclass(frozen=True)
class Output:
    """One scene's text. Where generation failed, the text is empty and `failure` says why."""

    id: str
    text: str
    failure: Failure | None = None


def run_generator(label: str, generator: Generator, scenes: Iterable[Scene]) -> Iterator[Output]:
    """One output a scene, in order."""
    size = generator.batch_size if isinstance(generator.batch_size, int) else 1
    remaining = iter(scenes)
    while batch := list(islice(remaining, max(size, 1))):
        more = f" and {len(batch) - 1:,} more" if batch[1:] else ""
        where = f"in the generator {label}, on item {batch[0].id!r}{more}"
        results = call(generator, where, partial(_attempt, generator, batch))
        for scene, result in zip(batch, results, strict=True):
            if isinstance(result, str):
                yield Output(scene.id, str(result))
                continue
            if not isinstance(result, BaseException):
                result = PluginError(f"it returned {type(result).__name__}, not text")
            context = f"{label} failed on scene {scene.id}"
            yield Output(scene.id, "", Failure.of(scene.id, result, context))


def _attempt(generator: Generator, batch: Sequence[Scene]) -> Sequence[object]:
    try:
        results = generator.generate_batch(batch)
        if isinstance(results, str) or not isinstance(results, Iterable):
            raise PluginError(f"generate_batch returned {type(results).__name__}, not a list")
        results = list(results)
        if len(results) != len(batch):
            raise PluginError(f"generate_batch gave {len(results)} texts for {len(batch)} scenes")
        return results
    except PLUGIN_FAULTS as error:
        if len(batch) == 1:
            return [error]
    # One at a time, to find the scene at fault and save the others.
    return [result for scene in batch for result in _attempt(generator, [scene])]
