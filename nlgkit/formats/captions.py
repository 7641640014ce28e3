"""The layouts that outputs and references share: JSON, tables, token files and plain lines."""

from __future__ import annotations

from nlgkit.errors import InputError
from nlgkit.formats import caption_json, caption_text, records
from nlgkit.formats.fields import Row, TextNames
from nlgkit.formats.text import (
    MAX_DOCUMENT,
    PathLike,
    check_length,
    check_size,
    compose,
    is_xml,
    peek,
    raw_lines,
)


def read_rows(path: PathLike, names: TextNames) -> tuple[list[Row], dict[str, str]]:
    """The rows of a file, all with ids or all without, and the id of any photo that it names."""
    lines = _bounded(path)
    first, _ = peek(iter(lines))
    if is_xml(first):
        raise InputError("this is XML, which is read only as references, from a .xml file", path)
    if records.is_json(path, first):
        values = list(records.json_values(iter(lines), path))
        rows, photos = list(caption_json.rows(values, path, names)), caption_json.photos(values)
    else:
        for number, line in enumerate(lines, 1):
            check_length(line, path, number)
        rows, photos = list(caption_text.rows(list(map(compose, lines)), path, names)), {}
    if not rows:
        raise InputError("the file holds no texts", path)
    if any(row.id for row in rows) and (bare := next((r for r in rows if not r.id), None)):
        raise InputError("this row has no id, while others have one", path, bare.place)
    return rows, photos


def _bounded(path: PathLike) -> list[str]:
    lines, size, cells = [], 0, 0
    for line in raw_lines(path, MAX_DOCUMENT):
        lines.append(line)
        size += len(line)
        cells += 1 + line.strip().count("\t") if "\t" in line else 1
        check_size(size, cells, path)
    return lines
