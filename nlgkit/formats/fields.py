"""Which field of a record, or column of a table, holds an item's id, and which its text."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from nlgkit.errors import InputError
from nlgkit.formats.records import brief
from nlgkit.formats.table import field_name

#: Groups of names, the most telling first. Two names of one group in a record are ambiguous.
TextNames = tuple[tuple[str, ...], ...]

# `image_id` comes first because COCO's `id` numbers the caption, not the photo.
ID_NAMES = (
    *("image_id", "id", "image", "image_name", "file_name", "file", "img_id", "img", "photo"),
    *("photo_id", "image_path", "item_id", "item", "eid", "key"),
)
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

_LIKE_AN_ID = re.compile(
    r"(?i:(\b|_)(g?u*id|ids|path)$|^(name|sample|example|scene|entry)$|file|image|img|pic|photo|url)"
    r"|[a-z]I[dD]$"
)


@dataclass(frozen=True)
class Row:
    """An item's texts, as one record, row or line gives them."""

    place: str
    id: str | None
    texts: tuple[str, ...]
    whole: bool = False  # it lists all of its item's texts, so its id may not come again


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
        found = [key for key in keys if stem(key) in wanted]
        if rivals := [key for key in found if stem(key) != stem(found[0])]:
            cause = f"both {found[0]!r} and {rivals[0]!r} could hold the texts; rename one of them"
            raise InputError(cause)
        if found:
            return found
    raise InputError(f'no "{names[0][0]}" field; the record has {brief(keys)}')


def stem(key: str) -> str:
    """A key's name without its number."""
    return field_name(key).rstrip("0123456789")
