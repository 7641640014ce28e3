"""The objects that people marked in each photo."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from nlgkit.errors import InputError
from nlgkit.formats.records import as_id, brief, read_records
from nlgkit.formats.text import PathLike, compose
from nlgkit.scene import Box


@dataclass(frozen=True)
class TrueObject:
    label: str
    box: Box
    difficult: bool = False


def read_boxes(path: PathLike) -> dict[str, tuple[TrueObject, ...]]:
    """Records of `{"id": ..., "objects": [{"label": ..., "box": [x0, y0, x1, y1]}]}`."""
    photos = {}
    for place, record in read_records(path):
        if "id" not in record or not isinstance(record.get("objects"), list):
            raise InputError('each record needs an "id" and a list of "objects"', path, place)
        id = as_id(record["id"], path, place)
        if id in photos:
            raise InputError(f"the id {id!r} comes twice", path, place)
        photos[id] = tuple(_object(item, path, place) for item in record["objects"])
    return photos


def _object(item: Any, path: PathLike, place: str) -> TrueObject:
    try:
        x0, y0, x1, y1 = map(float, item["box"])
        return TrueObject(compose(item["label"]), (x0, y0, x1, y1), bool(item.get("difficult")))
    except (KeyError, TypeError, ValueError, OverflowError):
        cause = f'an object needs a "label" and a "box" of four numbers: {brief(item)}'
        raise InputError(cause, path, place) from None
