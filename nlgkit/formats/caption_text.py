"""Outputs and references in a table, in lines that start with ids, or in plain lines."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterator, Sequence
from itertools import chain

from nlgkit.errors import InputError
from nlgkit.formats import table
from nlgkit.formats.fields import ID_NAMES, Row, TextNames, id_field, stem, text_fields
from nlgkit.formats.ids import PHOTO_SUFFIX
from nlgkit.formats.text import PathLike, suffix

#: The lines that are not blank, each with its place.
Filled = Sequence[tuple[str, str]]

_TOKEN_LINE = re.compile(r"([^\t]+?)#\d+\t(.*)|(\S+\.\w+)#\d+ +(.*)")
_TABBED_LINE = re.compile(rf"(?i)(\S+|[^\t]+{PHOTO_SUFFIX})\t(.*)")
# Read as plain text, such a line would have its id scored as a word.
_HIDDEN_COLUMN = re.compile(
    rf"(?i)[^,;|\t]+{PHOTO_SUFFIX}\"?[,;|: ]|\"?\d[\d_]*\"?([,;|:]|[.)] ) *+\D|\s*+[^\t]++\t\s*+\S"
)
_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\"""")
_LIST_CELL = re.compile(rf"\[(?:\s*+(?:{_QUOTED.pattern})\s*+,?)++\s*\]")
_ADD_HEADER = "add a header row that names the columns, such as id and text"


def rows(lines: list[str], path: PathLike, names: TextNames) -> Iterator[Row]:
    columns = {"id": ID_NAMES, "text": tuple(chain(*names))}
    filled = [(f"line {n}", line) for n, line in enumerate(lines, 1) if line.strip()]
    if suffix(path) == ".csv" or _has_header(lines, columns):
        return _table_rows(lines, path, columns, names)
    for pattern in (_TOKEN_LINE, _TABBED_LINE):
        if _most([pattern.fullmatch(line) for _, line in filled]):
            return _id_rows(filled, path, pattern)
    if suffix(path) in table.TABLE_SUFFIXES:
        return _table_rows(lines, path, columns, names)
    if _most([_HIDDEN_COLUMN.match(line) for _, line in filled]):
        cause = f"most lines seem to hold an id or several columns; {_ADD_HEADER}"
        raise InputError(cause, path)
    return (Row(f"line {n}", None, (line.strip(),)) for n, line in enumerate(lines, 1))


def _most(found: Sequence[object]) -> bool:
    return 2 * sum(map(bool, found)) > len(found)


def _has_header(lines: list[str], columns: table.Columns) -> bool:
    if table.find_header(lines, columns, ["id", "text"], ["text"]):
        return True
    # Above `id,answer` stands a table too, though one whose texts we cannot find.
    header = table.find_header(lines[:1], columns, ["id"])
    return header is not None and len(header.headings) > 1 and " " not in lines[0]


def _id_rows(filled: Filled, path: PathLike, pattern: re.Pattern[str]) -> Iterator[Row]:
    for place, line in filled:
        if not (match := pattern.fullmatch(line)):
            raise InputError("expected an id, a tab and a text, as on most lines", path, place)
        id, rest = (group.strip() for group in match.groups() if group is not None)
        texts = tuple(text.strip() for text in rest.split("\t"))
        if len(texts) > 1 and any(re.fullmatch(r"[-+.\d]+", text) for text in texts):
            raise InputError(f"one of the columns holds a number; {_ADD_HEADER}", path, place)
        yield Row(place, id, texts)


def _table_rows(
    lines: list[str], path: PathLike, columns: table.Columns, names: TextNames
) -> Iterator[Row]:
    if header := table.find_header(lines, columns, ["text"], ["text"]):
        try:
            id_field(tuple(header.headings))
            columns = {**columns, "text": [stem(text_fields(tuple(header.headings), names)[0])]}
        except InputError as error:
            raise InputError(error.cause, path, f"line {header.line}") from None
    found = list(table.parse_table(iter(lines), path, columns, ["text"], ["text"]))
    plural = columns["text"][0].endswith("s")
    if plural and _most(["|" in row["text"][0] for _, row in found]):
        cause = "most cells seem to hold several texts between bars; give each a row or a column"
        raise InputError(cause, path)
    for place, row in found:
        yield Row(place, row.get("id", [None])[0], tuple(chain(*map(_cell_texts, row["text"]))))


def _cell_texts(cell: str) -> list[str]:
    """pandas writes a list of texts into one cell, as Python or numpy shows it."""
    if not _LIST_CELL.fullmatch(cell):
        return [cell]
    try:
        with warnings.catch_warnings(action="ignore"):  # about odd escapes
            return [ast.literal_eval(text) for text in _QUOTED.findall(cell)]
    except (SyntaxError, ValueError):
        return [cell]
