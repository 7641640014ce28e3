"""The built-in readers of triples."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import nlgkit

if TYPE_CHECKING:
    from nlgkit.formats.webnlg import Entry


class Text(nlgkit.Reader):
    """Scene JSON, the paper's notation, or a table of triples, told apart by content."""

    name = "text"
    suffixes = (".jsonl", ".json", ".ndjson", ".txt", ".csv", ".tsv")

    def read(self, path: Path) -> Iterable[nlgkit.Scene]:
        from nlgkit.formats.triples import read_triples

        return read_triples(path)


class WebNLG(nlgkit.Reader):
    """WebNLG's XML, a file or a folder, with its references."""

    name = "webnlg"
    suffixes = (".xml",)
    tokenize = "13a"

    def __init__(self) -> None:
        self._parsed: dict[Path, list[Entry]] = {}

    def read(self, path: Path) -> Iterable[nlgkit.Scene]:
        return (entry.scene for entry in self._entries(path))

    def references(self, path: Path) -> Mapping[str, Sequence[str]]:
        return {entry.scene.id: entry.references for entry in self._entries(path)}

    def _entries(self, path: Path) -> list[Entry]:
        from nlgkit.formats.webnlg import read_webnlg

        if path not in self._parsed:
            self._parsed[path] = list(read_webnlg(path))
        return self._parsed[path]


@nlgkit.hookimpl
def nlgkit_readers() -> list[type[nlgkit.Reader]]:
    return [Text, WebNLG]
