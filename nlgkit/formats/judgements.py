"""People's ratings of texts: JSON or a table, WebNLG's ratings among them, or Flickr8k-Expert."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from nlgkit.errors import InputError
from nlgkit.formats import records, tables
from nlgkit.formats.ids import ID_NAMES
from nlgkit.formats.text import MAX_DOCUMENT, PathLike, compose, filled_lines, peek, raw_lines

_COLUMNS = {
    "id": (*ID_NAMES, "sample_id"),
    "text": ("text", "caption", "output", "candidate"),
    "system": ("system", "submission_id", "model"),
}
_RATING_NAMES = ("rating", "ratings", "score", "judgement", "judgment")
_EXPERT_LINE = re.compile(r"(\S+)\t(\S+)#(\d{1,9})((?:\t[^\t]+)+)\s*")


@dataclass(frozen=True)
class Judgement:
    """A text for the item `id`, with each judge's rating. The text comes in one of three ways."""

    place: str
    id: str
    ratings: tuple[float, ...]
    text: str | None = None
    #: The system whose output for this item it is.
    system: str | None = None
    #: The id of an item, and which of its references it is, counting from 0.
    reference: tuple[str, int] | None = None


def read_judgements(path: PathLike, column: str | None = None) -> list[Judgement]:
    """`column` names the rating, where it is not called `rating`."""
    first, lines = peek(raw_lines(path, MAX_DOCUMENT))
    columns = _COLUMNS | {"rating": (column,) if column else _RATING_NAMES}
    if records.is_json(path, first):
        rows = records.parse_records(lines, path)
        found = [_from_record(record, columns, path, place) for place, record in rows]
    elif _EXPERT_LINE.fullmatch(first):
        found = list(_expert(lines, path))
    else:
        cells = tables.parse_table(lines, path, columns, ["id", "rating"], ["rating"])
        found = [_from_cells(row, path, place) for place, row in cells]
    if not any(judgement.ratings for judgement in found):
        raise InputError("the file holds no ratings", path)
    return [judgement for judgement in found if judgement.ratings]


def _expert(lines: Iterator[str], path: PathLike) -> Iterator[Judgement]:
    for place, line in filled_lines(lines):
        if not (match := _EXPERT_LINE.fullmatch(line)):
            raise InputError(
                "expected a photo, a caption's id and ratings, between tabs", path, place
            )
        ratings = _ratings(match[4].split(), path, place)
        yield Judgement(place, match[1], ratings, reference=(match[2], int(match[3])))


def _from_cells(row: Mapping[str, list[str]], path: PathLike, place: str) -> Judgement:
    return _judgement({k: v if k == "rating" else v[0] for k, v in row.items()}, path, place)


def _from_record(
    record: Mapping[str, Any], columns: tables.Columns, path: PathLike, place: str
) -> Judgement:
    fields = {tables.field_name(key): value for key, value in record.items()}
    row = {
        name: next(fields[key] for key in keys if key in fields)
        for name, headings in columns.items()
        if fields.keys() & (keys := list(map(tables.field_name, headings)))
    }
    if missing := [columns[name][0] for name in ("id", "rating") if name not in row]:
        cause = f"no {missing[0]!r} field; the record has {', '.join(list(record)[:20])}"
        raise InputError(cause, path, place)
    return _judgement(row, path, place)


def _judgement(row: Mapping[str, Any], path: PathLike, place: str) -> Judgement:
    text, system = row.get("text"), row.get("system")
    if not isinstance(system if text is None else text, str):
        raise InputError('a rating needs its "text", or the "system" that wrote it', path, place)
    ratings = row["rating"] if isinstance(row["rating"], list) else [row["rating"]]
    id = records.as_id(row["id"], path, place)
    system = None if system is None else str(system)
    return Judgement(place, id, _ratings(ratings, path, place), text and compose(text), system)


def _ratings(values: list[Any], path: PathLike, place: str) -> tuple[float, ...]:
    """An empty cell is a judge who gave none."""
    try:
        ratings = tuple(float(value) for value in values if value not in (None, ""))
        if all(map(math.isfinite, ratings)):
            return ratings
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"a rating must be a number: {records.brief(values)}", path, place)
