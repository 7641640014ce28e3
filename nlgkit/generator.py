"""The base class of everything that turns a scene into text."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from nlgkit.errors import PluginError
from nlgkit.scene import Scene


class Generator:
    """Give it a `name` and `generate`. The constructor's typed keywords are its options.

    One that works better on many scenes at once sets `batch_size` and defines `generate_batch`.
    """

    name: ClassVar[str]
    #: Whether it competes when the user names no generator.
    default: ClassVar[bool] = True
    #: How many scenes `generate_batch` is given at once.
    batch_size: int = 1

    def generate(self, scene: Scene) -> str:
        """The text for one scene."""
        if type(self).generate_batch is Generator.generate_batch:
            raise PluginError(f"{type(self).__name__} must define generate(self, scene)")
        [result] = self.generate_batch([scene])
        if isinstance(result, Exception):
            raise result
        return result

    def generate_batch(self, scenes: Sequence[Scene]) -> Sequence[str | Exception]:
        """One result a scene, in order. An exception in a scene's place fails that scene alone."""
        return [self.generate(scene) for scene in scenes]
