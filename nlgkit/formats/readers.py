"""The built-in readers of triples. Each format's module is imported only for a file of it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import nlgkit
from nlgkit.formats.records import is_json
from nlgkit.formats.text import (
    MAX_DOCUMENT,
    PathLike,
    compose,
    is_xml,
    join_lines,
    peek,
    raw_lines,
    suffix,
)

if TYPE_CHECKING:
    from nlgkit.formats.webnlg import Entry


def read_triples(path: PathLike) -> Iterator[nlgkit.Scene]:
    """Any text file of triples, told apart by its content, since a pipe has no suffix."""
    first, lines = peek(raw_lines(path, MAX_DOCUMENT))
    if not first:
        return iter(())
    if is_xml(first):
        from nlgkit.formats.webnlg import parse_webnlg

        return (entry.scene for entry in parse_webnlg(compose(join_lines(lines, path)), path))
    if is_json(path, first):
        from nlgkit.formats.scenes import parse_scenes

        return parse_scenes(lines, path)
    from nlgkit.formats.triples import parse_notation, parse_triple_table

    # Words without brackets are a table's header, or a title above it.
    words = not first.lstrip().startswith(("<", "#")) and set("<>").isdisjoint(first.lstrip()[1:])
    is_table = words or suffix(path) in {".csv", ".tsv"}
    return parse_triple_table(lines, path) if is_table else parse_notation(lines, path)


class Text(nlgkit.Reader):
    """Scene JSON, the paper's notation, or a table of triples, told apart by content."""

    name = "text"
    suffixes = (".jsonl", ".json", ".ndjson", ".txt", ".csv", ".tsv")

    def read(self, path: Path) -> Iterable[nlgkit.Scene]:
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
