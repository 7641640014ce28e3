"""Systems' outputs and people's references. The two share their layouts.

A file is first read as rows, from JSON, a table, lines that start with ids, or plain lines.
"""

from __future__ import annotations

import ast
import os
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

from nlgkit.errors import InputError, UsageError
from nlgkit.formats.ids import ID_NAMES, PHOTO_SUFFIX, Keyed, match, numbered, some
from nlgkit.formats.records import as_id, brief, check_format, is_json, json_values, unpack
from nlgkit.formats.tables import TABLE_SUFFIXES, Columns, field_name, find_header, parse_table
from nlgkit.formats.text import (
    MAX_DOCUMENT,
    MAX_LINE,
    PathLike,
    check_size,
    compose,
    filled_lines,
    is_xml,
    located,
    peek,
    raw_lines,
    short_lines,
    suffix,
)

References = Keyed[tuple[str, ...]]
#: Groups of names, the most telling first. Two names of one group in a record are ambiguous.
TextNames = tuple[tuple[str, ...], ...]

OUTPUT_NAMES: TextNames = (
    (
        *("text", "caption", "output", "prediction", "hypothesis", "hyp", "generated"),
        *("generated_text", "candidate"),
    ),
    ("sentence", "description"),
)
REFERENCE_NAMES: TextNames = (
    ("references", "reference", "refs", "ref", "target", "gold", "ground_truth"),
    ("captions", "caption", "texts", "text"),
    ("sentences", "sentence"),
    ("comment", "description", "raw"),
)


@dataclass(frozen=True)
class _TextRow:
    """An item's texts, as one record, row or line gives them."""

    place: str
    id: str | None
    texts: tuple[str, ...]
    whole: bool = False  # it lists all of its item's texts, so its id may not come again


def read_outputs(path: PathLike) -> Keyed[str]:
    rows, _ = _read_rows(path, OUTPUT_NAMES)
    for row in rows:
        if len(row.texts) != 1:
            raise InputError(f"an output is one text, not {len(row.texts)}", path, row.place)
    if not rows[0].id:
        return numbered((row.texts[0] for row in rows), os.fspath(path))
    repeated = [id for id, count in Counter(row.id for row in rows).items() if id and count > 1]
    if repeated:
        second = [row for row in rows if row.id == repeated[0]][1]
        raise InputError(f"more than one output for the id {some(repeated)}", path, second.place)
    return Keyed({str(row.id): row.texts[0] for row in rows}, True, os.fspath(path))


def read_references(*paths: PathLike) -> References:
    """Each item's references, from one file or pooled from several. A blank is no reference."""
    if not paths:
        raise UsageError("no file of references was given")
    files = [_file_references(path) for path in paths]
    if len(files) == 1:
        return files[0]
    if len({file.has_ids for file in files}) > 1:
        bare = next(file for file in files if not file.has_ids)
        raise InputError("has no ids, while another file of references has", bare.source)
    count = min(len(file.values) for file in files)
    pooled = dict(files[0].trimmed(count).values)
    for file in files[1:]:
        ours = {theirs: id for id, theirs in match(pooled, file).items()}
        for id, texts in file.trimmed(count).values.items():
            pooled[ours.get(id, id)] = pooled.get(ours.get(id, id), ()) + texts
    return replace(files[0], values=pooled, source=", ".join(file.source for file in files))


def _file_references(path: PathLike) -> References:
    source = os.fspath(path)
    if suffix(path) == ".xml" or Path(path).is_dir():
        from nlgkit.formats.webnlg import read_webnlg

        return Keyed({e.scene.id: e.references for e in read_webnlg(path)}, True, source)
    rows, photos = _read_rows(path, REFERENCE_NAMES)
    if not rows[0].id:
        return numbered((_not_blank(row.texts) for row in rows), source)
    found: dict[str, list[str]] = {}
    for row in rows:
        if row.whole and row.id in found:
            raise InputError(f"the id {row.id!r} comes twice", path, row.place)
        found.setdefault(str(row.id), []).extend(row.texts)
    files = {name: id for name, id in photos.items() if id in found}
    return Keyed({id: _not_blank(texts) for id, texts in found.items()}, True, source, files)


def _not_blank(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(text for text in texts if text.strip())


def _read_rows(path: PathLike, names: TextNames) -> tuple[list[_TextRow], dict[str, str]]:
    """The rows of a file, all with ids or all without, and the id of any photo that it names."""
    lines, size, cells = [], 0, 0
    for line in raw_lines(path, MAX_DOCUMENT):
        lines.append(line)
        size += len(line)
        cells += 1 + line.strip().count("\t") if "\t" in line else 1
        check_size(size, cells, path)
    first, _ = peek(iter(lines))
    if is_xml(first):
        raise InputError("this is XML, which is read only as references, from a .xml file", path)
    if is_json(path, first):
        values = list(json_values(iter(lines), path))
        rows, photos = list(_json_rows(values, path, names)), _coco_photos(values)
    else:
        rows, photos = list(_line_rows([*map(compose, short_lines(lines, path))], path, names)), {}
    if not rows:
        raise InputError("the file holds no texts", path)
    if any(row.id for row in rows) and (bare := next((r for r in rows if not r.id), None)):
        raise InputError("this row has no id, while others have one", path, bare.place)
    return rows, photos


# Which field of a record, or column of a table, holds the id, and which the texts

_LIKE_AN_ID = re.compile(
    r"(?i:(\b|_)(g?u*id|ids|path)$|^(name|sample|example|scene|entry)$|file|image|img|pic|photo|url)"
    r"|[a-z]I[dD]$"
)


@lru_cache(maxsize=256)
def id_field(keys: tuple[str, ...]) -> str | None:
    """The key that holds the id. Matching by order past an unknown one would pair wrong items."""
    by_name = {field_name(key): key for key in keys}
    for name in map(field_name, ID_NAMES):
        if name in by_name:
            return by_name[name]
    for key in filter(_LIKE_AN_ID.search, keys):
        raise InputError(f'{key!r} seems to hold the ids; name it "id"')
    return None


@lru_cache(maxsize=256)
def text_fields(keys: tuple[str, ...], names: TextNames) -> Sequence[str]:
    """The keys that hold the texts: one, or several numbered ones such as `ref1` and `ref2`."""
    for group in names:
        wanted = set(map(field_name, group))
        found = [key for key in keys if _stem(key) in wanted]
        if rivals := [key for key in found if _stem(key) != _stem(found[0])]:
            cause = f"both {found[0]!r} and {rivals[0]!r} could hold the texts; rename one of them"
            raise InputError(cause)
        if found:
            return found
    raise InputError(f'no "{names[0][0]}" field; the record has {brief(keys)}')


def _stem(key: str) -> str:
    """A key's name without its number."""
    return field_name(key).rstrip("0123456789")


# JSON: records, COCO's files, or one object from ids to texts

#: A file's JSON values, each with its place.
_Values = Sequence[tuple[str, Any]]
# Keys under which a document may keep its list of records. The first is COCO's.
_WRAPPERS = ("annotations", "data", "results", "outputs", "predictions", "items")


def _json_rows(values: _Values, path: PathLike, names: TextNames) -> Iterator[_TextRow]:
    found: Iterable[tuple[str, Any]] = values
    if len(values) == 1:
        [(_, document)] = values
        if isinstance(document, list):
            found = unpack(document)
        elif isinstance(document, dict):
            found = _unwrapped(document, names) or values
    for place, value in found:
        with located(path, place):
            row = _json_row(value, place, names)
        yield row


def _unwrapped(document: dict[str, Any], names: TextNames) -> _Values:
    """The records inside a document, or none if it is a record itself."""
    for key in _WRAPPERS:
        if isinstance(document.get(key), list):
            return [(f"{key}, {place}", value) for place, value in unpack(document[key])]
    if set(map(field_name, chain(ID_NAMES, *names))).intersection(map(field_name, document)):
        return []
    return [(f"id {id!r}", {"id": id, names[0][0]: _listed(v)}) for id, v in document.items()]


def _json_row(value: Any, place: str, names: TextNames) -> _TextRow:
    if not isinstance(value, dict):
        return _TextRow(place, None, _json_texts(_listed(value), names))
    check_format(value.get("format", 1), 1)
    key = id_field(tuple(value))
    id = None if key is None else as_id(value[key])
    found = _fields(value, names)
    whole = any(isinstance(field, list) for field in found)
    texts = _json_texts([text for field in found for text in _listed(field)], names)
    return _TextRow(place, id, texts, whole)


def _fields(record: dict[str, Any], names: TextNames) -> list[Any]:
    return [record[key] for key in text_fields(tuple(record), names)]


def _json_texts(items: list[Any], names: TextNames) -> tuple[str, ...]:
    texts = [
        t for item in items for t in (_fields(item, names) if isinstance(item, dict) else [item])
    ]
    for text in texts:
        if not isinstance(text, str):
            raise InputError(f"expected a text, found {brief(text)}")
        if len(text) > MAX_LINE:
            raise InputError(f"the text is longer than {MAX_LINE:,} characters")
    return tuple(map(compose, texts))


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _coco_photos(values: _Values) -> dict[str, str]:
    """COCO numbers its photos as it likes, and keeps their file names apart."""
    document = values[0][1] if len(values) == 1 else None
    images = document.get("images") if isinstance(document, dict) else None
    return {
        image["file_name"]: compose(str(image.get("id")))
        for image in (images if isinstance(images, list) else ())
        if isinstance(image, dict) and isinstance(image.get("file_name"), str)
    }


# Tables, lines that start with ids, and plain lines

_TOKEN_LINE = re.compile(r"([^\t]+?)#\d+\t(.*)|(\S+\.\w+)#\d+ +(.*)")
_TABBED_LINE = re.compile(rf"(?i)(\S+|[^\t]+{PHOTO_SUFFIX})\t(.*)")
# Read as plain text, such a line would have its id scored as a word.
_HIDDEN_COLUMN = re.compile(
    rf"(?i)[^,;|\t]+{PHOTO_SUFFIX}\"?[,;|: ]|\"?\d[\d_]*\"?([,;|:]|[.)] ) *+\D|\s*+[^\t]++\t\s*+\S"
)
_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\"""")
_LIST_CELL = re.compile(rf"\[(?:\s*+(?:{_QUOTED.pattern})\s*+,?)++\s*\]")
_ADD_HEADER = "add a header row that names the columns, such as id and text"


def _line_rows(lines: list[str], path: PathLike, names: TextNames) -> Iterator[_TextRow]:
    columns = {"id": ID_NAMES, "text": tuple(chain(*names))}
    filled = [line for line in lines if line.strip()]
    if suffix(path) == ".csv" or _has_header(lines, columns):
        return _table_rows(lines, path, columns, names)
    for pattern in (_TOKEN_LINE, _TABBED_LINE):
        if _most([pattern.fullmatch(line) for line in filled]):
            return _id_rows(lines, path, pattern)
    if suffix(path) in TABLE_SUFFIXES:
        return _table_rows(lines, path, columns, names)
    if _most([_HIDDEN_COLUMN.match(line) for line in filled]):
        cause = f"most lines seem to hold an id or several columns; {_ADD_HEADER}"
        raise InputError(cause, path)
    return (_TextRow(f"line {n}", None, (line.strip(),)) for n, line in enumerate(lines, 1))


def _most(found: Sequence[object]) -> bool:
    return 2 * sum(map(bool, found)) > len(found)


def _has_header(lines: list[str], columns: Columns) -> bool:
    if find_header(lines, columns, ["id", "text"], ["text"]):
        return True
    # Above `id,answer` stands a table too, though one whose texts we cannot find.
    header = find_header(lines[:1], columns, ["id"])
    return header is not None and len(header.headings) > 1 and " " not in lines[0]


def _id_rows(lines: list[str], path: PathLike, pattern: re.Pattern[str]) -> Iterator[_TextRow]:
    for place, line in filled_lines(lines):
        if not (found := pattern.fullmatch(line)):
            raise InputError("expected an id, a tab and a text, as on most lines", path, place)
        id, rest = (group.strip() for group in found.groups() if group is not None)
        texts = tuple(text.strip() for text in rest.split("\t"))
        if len(texts) > 1 and any(re.fullmatch(r"[-+.\d]+", text) for text in texts):
            raise InputError(f"one of the columns holds a number; {_ADD_HEADER}", path, place)
        yield _TextRow(place, id, texts)


def _table_rows(
    lines: list[str], path: PathLike, columns: Columns, names: TextNames
) -> Iterator[_TextRow]:
    if header := find_header(lines, columns, ["text"], ["text"]):
        with located(path, f"line {header.line}"):
            id_field(tuple(header.headings))
            columns = {**columns, "text": [_stem(text_fields(tuple(header.headings), names)[0])]}
    found = list(parse_table(iter(lines), path, columns, ["text"], ["text"]))
    plural = columns["text"][0].endswith("s")
    if plural and _most(["|" in row["text"][0] for _, row in found]):
        cause = "most cells seem to hold several texts between bars; give each a row or a column"
        raise InputError(cause, path)
    for place, row in found:
        texts = tuple(text for cell in row["text"] for text in _cell_texts(cell))
        yield _TextRow(place, row.get("id", [None])[0], texts)


def _cell_texts(cell: str) -> list[str]:
    """pandas writes a list of texts into one cell, as Python or numpy shows it."""
    if not _LIST_CELL.fullmatch(cell):
        return [cell]
    try:
        with warnings.catch_warnings(action="ignore"):  # about odd escapes
            return [ast.literal_eval(text) for text in _QUOTED.findall(cell)]
    except (SyntaxError, ValueError):
        return [cell]
