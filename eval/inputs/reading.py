"""Outputs, references and true boxes as a caller gives them: as files, lists or dicts."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from nlgkit.errors import InputError
from nlgkit.formats.ids import Keyed, numbered, some
from nlgkit.formats.records import brief
from nlgkit.formats.scenes import read_boxes
from nlgkit.formats.text import PathLike, compose
from nlgkit.formats.texts import (
    OUTPUT_NAMES,
    REFERENCE_NAMES,
    TextNames,
    id_field,
    read_outputs,
    read_references,
    text_fields,
)
from nlgkit.plugin.running import Output

T = TypeVar("T")
Words = tuple[str, ...]

_FILE_NAME = re.compile(r"(?i)\S*\.(txt|jsonl?|[ct]sv|xml|gz)")

#: A file; texts by id; or a list of texts, of records, or of `generate`'s results.
Outputs = PathLike | Mapping[Any, str] | Iterable[str | Output | Mapping[str, Any]]
#: One or more files; each item's texts by id; or a list with each item's texts or record.
References = PathLike | Mapping[Any, str | Iterable[str]] | Iterable[PathLike | Iterable[str]]
#: A file, or each photo's labels by id.
Boxes = PathLike | Mapping[Any, Iterable[str]]


def read_texts(given: Outputs, name: str = "the outputs") -> Keyed[str]:
    if isinstance(given, str | os.PathLike):
        return read_outputs(given)
    return _keyed(given, name, OUTPUT_NAMES, _text)


def read_peoples_texts(given: References) -> Keyed[Words]:
    if isinstance(given, str | os.PathLike):
        return read_references(given)
    if isinstance(given, Iterable) and not hasattr(given, "items"):
        entries: list[Any] = list(given)
        if entries and all(map(_is_file, entries)):
            return read_references(*entries)
        given = entries
    return _keyed(given, "the references", REFERENCE_NAMES, _texts)


def read_objects(given: Boxes) -> Keyed[Words]:
    if isinstance(given, str | os.PathLike):
        labels = {id: tuple(o.label for o in found) for id, found in read_boxes(given).items()}
        return Keyed(labels, True, os.fspath(given))
    return _keyed(given, "the boxes", (("objects",),), _texts)


def _is_file(entry: object) -> bool:
    """A list may hold one reference an item, or name parallel files, perhaps misspelt."""
    if isinstance(entry, str):
        return bool(_FILE_NAME.fullmatch(entry)) or os.path.isfile(entry)  # noqa: PTH113
    return isinstance(entry, os.PathLike)


def _keyed(given: Any, what: str, names: TextNames, convert: Callable[[Any], T]) -> Keyed[T]:
    if hasattr(given, "items"):
        pairs = list(given.items())
    elif isinstance(given, Iterable) and not isinstance(given, set | frozenset | bytes):
        pairs = [_pair(entry, what, names) for entry in given]
    else:
        raise InputError(f"expected a file, a list or a dict, not {type(given).__name__}", what)
    if not pairs:
        raise InputError("there are none", what)
    values = []
    for number, (id, value) in enumerate(pairs, 1):
        try:
            values.append(convert(value))
        except InputError as error:
            place = f"item {number}" if id is None else f"id {id!r}"
            raise InputError(error.cause, what, place) from None
    ids = [str(id) for id, _ in pairs if id is not None]
    if not ids:
        return numbered(values, what)
    if len(ids) < len(values):
        raise InputError("some have ids and others have none", what)
    if repeated := [id for id, count in Counter(ids).items() if count > 1]:
        raise InputError(f"these ids come more than once: {some(repeated)}", what)
    return Keyed(dict(zip(ids, values, strict=True)), True, what)


def _pair(entry: Any, what: str, names: TextNames) -> tuple[object, object]:
    if isinstance(entry, Output):
        return entry.id, entry.text
    if not isinstance(entry, Mapping):
        return None, entry
    record = {str(key): value for key, value in entry.items()}
    try:
        id, keys = id_field(tuple(record)), text_fields(tuple(record), names)
    except InputError as error:
        raise InputError(error.cause, what) from None
    texts = [record[key] for key in keys]
    return id and record[id], texts[0] if len(texts) == 1 else texts


def _text(value: object) -> str:
    """pycocoevalcap keeps a result in a list of one, and a text in a record."""
    return _plain(value[0] if isinstance(value, list) and len(value) == 1 else value)


def _plain(value: object) -> str:
    value = value.get("caption", value) if isinstance(value, Mapping) else value
    if not isinstance(value, str):
        raise InputError(f"expected one text, found {brief(value)}")
    return compose(value)


def _texts(value: Any) -> Words:
    several = isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)
    texts = (_plain(text) for text in (value if several else [value]) if text is not None)
    return tuple(filter(str.strip, texts))
