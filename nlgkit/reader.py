"""The base class of everything that reads scenes from a file."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import ClassVar

from nlgkit.scene import Scene


class Reader(ABC):
    """Give it a `name`, the `suffixes` of its files, and `read`."""

    name: ClassVar[str]
    suffixes: ClassVar[Sequence[str]]
    #: The tokenizer that this format's users score with, where it is not `caption`.
    tokenize: ClassVar[str | None] = None

    @abstractmethod
    def read(self, path: Path) -> Iterable[Scene]:
        """The file's scenes, each with an id of its own."""

    def references(self, path: Path) -> Mapping[str, Sequence[str]] | None:
        """People's texts by scene id, for a format that carries them."""
        return None
