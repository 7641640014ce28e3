"""The layouts that outputs and references share: JSON, tables, token files and plain lines."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from nlgkit.errors import InputError
from nlgkit.formats import records, table
from nlgkit.formats.text import (
    MAX_DOCUMENT,
    MAX_LINE,
    PathLike,
    check_length,
    check_size,
    compose,
    peek,
    raw_lines,
    suffix,
)

# `image_id` comes first because COCO's `id` numbers the caption, not the photo.
ID_NAMES = (
    *("image_id", "id", "image", "img_id", "image_name", "file_name", "file", "img", "photo"),
    *("photo_id", "image_path", "item_id", "item", "eid", "key"),
)
_LIKE_AN_ID = re.compile(r"(?i:(\b|_)ids?$|file|image|img|pic|photo|url)|[a-z]I[dD]$")
_TOKEN_LINE = re.compile(r"([^\t]+?)#\d+\t(.*)|(\S+\.\w+)#\d+ +(.*)")
_TABBED_LINE = re.compile(r"(\S+)\t(.*)")


@dataclass(frozen=True)
class Row:
    place: str
    id: str | None
    texts: tuple[str, ...]
    whole: bool = False  # it lists all of its item's texts, so its id may not come again


def read_rows(path: PathLike, text_names: Sequence[str]) -> list[Row]:
    """The rows of a file, all with ids or all without."""
    lines = _bounded(path)
    first, _ = peek(iter(lines))
    if records.is_json(path, first):
        rows = list(_json_rows(lines, path, text_names))
    else:
        for number, line in enumerate(lines, 1):
            check_length(line, path, number)
        rows = list(_text_rows([compose(line) for line in lines], path, text_names))
    if not rows:
        raise InputError("the file holds no texts", path)
    if any(row.id for row in rows) and (bare := next((r for r in rows if not r.id), None)):
        raise InputError("this row has no id, while others have one", path, bare.place)
    return rows


def _bounded(path: PathLike) -> list[str]:
    lines, size = [], 0
    for line in raw_lines(path, MAX_DOCUMENT):
        lines.append(line)
        size += len(line)
        check_size(size, len(lines), path)
    return lines


def _text_rows(lines: list[str], path: PathLike, text_names: Sequence[str]) -> Iterator[Row]:
    columns = {"id": ID_NAMES, "text": text_names}
    filled = [(f"line {n}", line) for n, line in enumerate(lines, 1) if line.strip()]
    headed = table.find_header(lines, columns, ["id", "text"], ["text"])
    for pattern in () if headed or not filled else (_TOKEN_LINE, _TABBED_LINE):
        found = [(place, pattern.fullmatch(line)) for place, line in filled]
        odd = [place for place, match in found if not match]
        if len(odd) * 2 < len(found) and suffix(path) != ".csv":
            if odd:
                raise InputError("expected an id, a tab and a text, as on most lines", path, odd[0])
            for place, match in found:
                assert match
                id, text = (group for group in match.groups() if group is not None)
                yield Row(place, id.strip(), (text.strip(),))
            return
    if headed or suffix(path) in table.TABLE_SUFFIXES:
        yield from _table_rows(lines, path, columns)
    else:
        yield from (Row(f"line {n}", None, (line.strip(),)) for n, line in enumerate(lines, 1))


def _table_rows(lines: list[str], path: PathLike, columns: table.Columns) -> Iterator[Row]:
    header = table.find_header(lines, columns, ["text"], ["text"])
    if header and "id" not in header.positions:
        _refuse_unknown_id(header.headings, path, f"line {header.line}")
    for place, row in table.parse_table(iter(lines), path, columns, ["text"], ["text"]):
        yield Row(place, row.get("id", [None])[0], tuple(row["text"]))


def _refuse_unknown_id(names: Iterable[str], path: PathLike, place: str) -> None:
    """Matching by order instead would pair the wrong items without a word."""
    for name in filter(_LIKE_AN_ID.search, names):
        raise InputError(f'{name!r} seems to hold the ids; name it "id"', path, place)


def _json_rows(lines: list[str], path: PathLike, text_names: Sequence[str]) -> Iterator[Row]:
    values = list(records.json_values(iter(lines), path))
    names = [table.field_name(name) for name in text_names]
    if len(values) == 1:
        [(place, value)] = values
        if isinstance(value, dict) and isinstance(value.get("annotations"), list):
            yield from _coco_rows(value, path, names)
            return
        if isinstance(value, dict) and _is_mapping_of_ids(value, names):
            for id, texts in value.items():
                place = f"id {id!r}"
                yield Row(
                    place, records.as_id(id, path, place), _texts(texts, path, place, names), True
                )
            return
        if isinstance(value, list):
            values = records.unpack(value)
    for place, value in values:
        yield _json_row(value, path, place, names)


def _is_mapping_of_ids(value: dict[str, Any], names: list[str]) -> bool:
    fields = {*names, *map(table.field_name, ID_NAMES)}
    return not any(table.field_name(key) in fields for key in value)


def _coco_rows(document: dict[str, Any], path: PathLike, names: list[str]) -> Iterator[Row]:
    for place, annotation in records.unpack(document["annotations"]):
        yield _json_row(annotation, path, place.replace("record", "annotation"), names)


def _json_row(value: Any, path: PathLike, place: str, names: list[str]) -> Row:
    if not isinstance(value, dict):
        return Row(place, None, _texts(value, path, place, names))
    try:
        records.check_format(value.get("format", 1), 1)
    except InputError as error:
        raise InputError(error.cause, path, place) from None
    fields = {table.field_name(key): item for key, item in value.items()}
    ids = (fields[name] for name in _ID_FIELDS if name in fields)
    id = next((records.as_id(id, path, place) for id in ids), None)
    if id is None:
        _refuse_unknown_id(value, path, place)
    texts = _field(value, path, place, names)
    return Row(place, id, _texts(texts, path, place, names), isinstance(texts, list))


def _field(record: dict[str, Any], path: PathLike, place: str, names: list[str]) -> Any:
    fields = {table.field_name(key): item for key, item in record.items()}
    for name in names:
        if name in fields:
            return fields[name]
    cause = f'no "{names[0]}" field; the record has {records.brief(list(record))}'
    raise InputError(cause, path, place)


def _texts(value: Any, path: PathLike, place: str, names: list[str]) -> tuple[str, ...]:
    texts = []
    for item in value if isinstance(value, list) else [value]:
        text = _field(item, path, place, names) if isinstance(item, dict) else item
        if not isinstance(text, str):
            raise InputError(f"expected a text, found {records.brief(text)}", path, place)
        if len(text) > MAX_LINE:
            raise InputError(f"the text is longer than {MAX_LINE:,} characters", path, place)
        texts.append(compose(text))
    return tuple(texts)


_ID_FIELDS = [table.field_name(name) for name in ID_NAMES]
