"""The boxes that people marked in photos: our own records, or COCO's instances."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from nlgkit.errors import InputError
from nlgkit.formats.documents import photo_names
from nlgkit.formats.given import Given, as_given
from nlgkit.formats.ids import Keyed
from nlgkit.formats.names import ID_NAMES, first_named, named_field
from nlgkit.formats.readings import counted
from nlgkit.formats.records import Row, as_id, brief, parse_records, read_records, unpack
from nlgkit.formats.text import MAX_DOCUMENT, PathLike, compose, located, raw_lines
from nlgkit.scene import Box

# COCO's outlines are most of its file, and would take it past the limit on values.
_OUTLINES = re.compile(r'(?<=[{,\s]"segmentation":) ?(?:\[(?:\[[-\d.,e ]*+\],? ?)*+\]|\{[^{}]*+\})')


@dataclass(frozen=True)
class TrueObject:
    label: str
    box: Box
    difficult: bool = False


_Photos = dict[str, list[TrueObject]]


def read_boxes(given: Any) -> Keyed[tuple[TrueObject, ...]]:
    file = as_given(given, "boxes")
    lines = (_OUTLINES.sub("0", line) for line in raw_lines(file, MAX_DOCUMENT))
    rows = list(parse_records(lines, file))
    if len(rows) == 1 and {"annotations", "categories"} <= rows[0][1].keys():
        photos, files = _instances(rows[0][1], file)
    else:
        photos, files = _own(rows, file), {}
    file.check_options()
    file.reading.count = len(photos)
    file.reading.notes.append(counted(sum(map(len, photos.values())), "object"))
    values = {id: tuple(objects) for id, objects in photos.items()}
    return Keyed(values, True, os.fspath(file), files, readings=(file.reading,))


def _own(rows: list[Row], file: Given) -> _Photos:
    """Records of `{"id": ..., "objects": [{"label": ..., "box": [x0, y0, x1, y1]}]}`."""
    names = list(rows[0][1]) if rows else []
    key = named_field(file, "id", names) or first_named(names, ("id", *ID_NAMES)) or "id"
    file.reading.layout, file.reading.id, file.reading.fields = "JSON", key, ("objects",)
    photos: _Photos = {}
    for place, record in rows:
        with located(file, place):
            if key not in record or not isinstance(record.get("objects"), list):
                raise InputError(f'each record needs an "{key}" and a list of "objects"')
            if (id := as_id(record[key])) in photos:
                raise InputError(f"the id {id!r} comes twice")
            photos[id] = list(map(_object, record["objects"]))
    return photos


def _object(item: Any) -> TrueObject:
    try:
        x0, y0, x1, y1 = map(float, item["box"])
        return TrueObject(compose(item["label"]), (x0, y0, x1, y1), bool(item.get("difficult")))
    except (KeyError, TypeError, ValueError, OverflowError):
        cause = f'an object needs a "label" and a "box" of four numbers: {brief(item)}'
        raise InputError(cause) from None


def _instances(document: Mapping[str, Any], file: Given) -> tuple[_Photos, dict[str, str]]:
    labels = {}
    for place, category in _records(document, "categories", file):
        if not isinstance(category.get("name"), str):
            raise InputError(f'a category needs a "name": {brief(category)}', file, place)
        labels[as_id(category.get("id"), file, place)] = compose(category["name"])
    # A photo without annotations shows none of the categories, which is worth knowing too.
    images = _records(document, "images", file)
    photos: _Photos = {as_id(image.get("id"), file, place): [] for place, image in images}
    for place, item in _records(document, "annotations", file):
        with located(file, place):
            photos.setdefault(as_id(item.get("image_id")), []).append(_instance(item, labels))
    files, key = photo_names(document), named_field(file, "id", ["image_id", "file_name"])
    file.reading.layout, file.reading.fields = "COCO's instances", ("category_id", "bbox")
    file.reading.id = key or "image_id" + " or file_name" * bool(files)
    if key == "file_name":
        photos = {name: photos.get(id, []) for name, id in files.items()}
    return photos, {} if key else files


def _records(document: Mapping[str, Any], key: str, file: Given) -> Iterable[Row]:
    found = document.get(key, [])
    if not isinstance(found, list) or not all(isinstance(item, dict) for item in found):
        raise InputError(f'"{key}" must be a list of objects, not {brief(found)}', file)
    return ((f"{key}, {place}", item) for place, item in unpack(found))


def _instance(item: Mapping[str, Any], labels: Mapping[str, str]) -> TrueObject:
    """A crowd has one box for many, so it counts as a difficult object does."""
    try:
        x, y, width, height = map(float, item["bbox"])
        label = labels[as_id(item["category_id"])]
    except (KeyError, TypeError, ValueError, OverflowError):
        cause = (
            f'an instance needs a "bbox" of four numbers and a listed "category_id": {brief(item)}'
        )
        raise InputError(cause) from None
    return TrueObject(label, (x, y, x + width, y + height), bool(item.get("iscrowd")))


# Who does what to what, as V-COCO marks it.


@dataclass(frozen=True)
class TrueAction:
    subject_box: Box
    verb: str
    object: str
    object_box: Box


def read_actions(path: PathLike) -> dict[str, tuple[str | None, tuple[TrueAction, ...]]]:
    """Each photo's split, if it has one, and its relations."""
    photos = {}
    for place, record in read_records(path, "labels"):
        with located(path, place):
            if not isinstance(record.get("relations"), list):
                raise InputError('each record needs an "id" and a list of "relations"')
            if (id := as_id(record.get("id"))) in photos:
                raise InputError(f"the id {id!r} comes twice")
            photos[id] = record.get("split"), tuple(map(_action, record["relations"]))
    return photos


def _action(item: Any) -> TrueAction:
    try:
        subject = _object({"label": item["verb"], "box": item["subject_box"]})
        object = _object({"label": item["object"], "box": item["object_box"]})
    except (KeyError, TypeError, InputError):
        needed = '"subject_box", "verb", "object" and "object_box"'
        raise InputError(f"a relation needs {needed}: {brief(item)}") from None
    return TrueAction(subject.box, subject.label, object.label, object.box)
