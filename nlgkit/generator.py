"""The base class of everything that turns a scene into text."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from nlgkit.scene import Scene


class Generator(ABC):
    """Give it a `name` and `generate`. The constructor's typed keywords are its options."""

    name: ClassVar[str]
    #: Whether it competes when the user names no generator.
    default: ClassVar[bool] = True
    #: How many scenes `generate_batch` is given at once.
    batch_size: int = 1

    @abstractmethod
    def generate(self, scene: Scene) -> str:
        """The text for one scene."""

    def generate_batch(self, scenes: Sequence[Scene]) -> Sequence[str | Exception]:
        """One result a scene, in order. An exception in a scene's place fails that scene alone."""
        return [self.generate(scene) for scene in scenes]
