"""Outputs and references in JSON: records, COCO's files, or one object from ids to texts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from nlgkit.errors import InputError
from nlgkit.formats.fields import ID_NAMES, Row, TextNames, id_field, text_fields
from nlgkit.formats.records import as_id, brief, check_format, unpack
from nlgkit.formats.table import field_name
from nlgkit.formats.text import MAX_LINE, PathLike, compose

#: A file's JSON values, each with its place.
Values = Sequence[tuple[str, Any]]

# Keys under which a document may keep its list of records. The first is COCO's.
_WRAPPERS = ("annotations", "data", "results", "outputs", "predictions", "items")


def rows(values: Values, path: PathLike, names: TextNames) -> Iterator[Row]:
    found: Iterable[tuple[str, Any]] = values
    if len(values) == 1:
        [(_, document)] = values
        if isinstance(document, list):
            found = unpack(document)
        elif isinstance(document, dict):
            found = _unwrapped(document, names) or values
    for place, value in found:
        try:
            yield _row(value, place, names)
        except InputError as error:
            raise InputError(error.cause, path, place) from None


def photos(values: Values) -> dict[str, str]:
    """COCO numbers its photos as it likes, and keeps their file names apart."""
    document = values[0][1] if len(values) == 1 else None
    images = document.get("images") if isinstance(document, dict) else None
    return {
        image["file_name"]: compose(str(image.get("id")))
        for image in (images if isinstance(images, list) else ())
        if isinstance(image, dict) and isinstance(image.get("file_name"), str)
    }


def _unwrapped(document: dict[str, Any], names: TextNames) -> Values:
    """The records inside a document, or none if it is a record itself."""
    for key in _WRAPPERS:
        if isinstance(document.get(key), list):
            return [(f"{key}, {place}", value) for place, value in unpack(document[key])]
    if set(map(field_name, chain(ID_NAMES, *names))).intersection(map(field_name, document)):
        return []
    return [(f"id {id!r}", {"id": id, names[0][0]: _listed(v)}) for id, v in document.items()]


def _row(value: Any, place: str, names: TextNames) -> Row:
    if not isinstance(value, dict):
        return Row(place, None, _texts(_listed(value), names))
    check_format(value.get("format", 1), 1)
    key = id_field(tuple(value))
    id = None if key is None else as_id(value[key])
    found = _fields(value, names)
    whole = any(isinstance(field, list) for field in found)
    return Row(place, id, _texts([t for field in found for t in _listed(field)], names), whole)


def _fields(record: dict[str, Any], names: TextNames) -> list[Any]:
    return [record[key] for key in text_fields(tuple(record), names)]


def _texts(items: list[Any], names: TextNames) -> tuple[str, ...]:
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
