"""Any text file of triples, told apart by its content, since a pipe has no suffix."""

from __future__ import annotations

import re
from collections.abc import Iterator

from nlgkit.formats import notation, records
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
from nlgkit.scene import Scene

# Words without brackets are a table's header, or a title above it.
_WORDS = re.compile(r"\s*+[^<#][^<>]*+$")


def read_triples(path: PathLike) -> Iterator[Scene]:
    first, lines = peek(raw_lines(path, MAX_DOCUMENT))
    if not first:
        return iter(())
    if is_xml(first):
        from nlgkit.formats.webnlg import parse_webnlg

        return (entry.scene for entry in parse_webnlg(compose(join_lines(lines, path)), path))
    if records.is_json(path, first):
        from nlgkit.formats.scenes import parse_scenes

        return parse_scenes(lines, path)
    if suffix(path) in {".csv", ".tsv"} or _WORDS.match(first):
        from nlgkit.formats.triple_table import parse_triples

        return parse_triples(lines, path)
    return notation.parse_lines(lines, path)
