"""Scenes, as JSON Lines."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from nlgkit.errors import InputError, unknown
from nlgkit.formats.given import as_given
from nlgkit.formats.names import first_named, looks_like_ids
from nlgkit.formats.readings import doubt_id
from nlgkit.formats.records import Row, as_id, brief, check_format, parse_records
from nlgkit.formats.text import MAX_DOCUMENT, PathLike, compose, located, raw_lines
from nlgkit.scene import Entity, Relation, Scene

FORMAT = 2

_SCENE_FIELDS = ("format", "id", "image", "size", "precision", "entities", "relations")
_ENTITY_FIELDS = ("id", "noun", "modifiers", "kind", "box", "score")
# Format 2 added these. In any other file they may be the user's own fields, and hold anything.
_SEEN_FIELDS = ("subtype", "action")
_RELATION_FIELDS = ("subject", "predicate", "object", "score")
# What other tools call our optional lists.
_ELSEWHERE = {"relations": ("triples", "edges"), "modifiers": ("attributes", "adjectives")}


def read_scenes(path: PathLike) -> Iterator[Scene]:
    return parse_scenes(parse_records(raw_lines(path, MAX_DOCUMENT), path), path)


def parse_scenes(rows: Iterator[Row], path: PathLike) -> Iterator[Scene]:
    file = as_given(path, "triples")
    file.reading.layout = "scenes in JSON"
    seen: set[str] = set()
    key = file.option("id") or "id"
    for number, (place, record) in enumerate(rows, 1):
        with located(path, place):
            if key not in record and file.has("id") and key != "none":
                raise InputError(f"id={key}: {unknown('field', key, record)}")
            scene = from_record({**record, "id": record.get(key, number)})
        if key in record:
            file.reading.id = key
        elif number == 1 and not file.has("id"):
            for name in filter(looks_like_ids, record):
                doubt_id(file.reading, name)
        if scene.id in seen:
            raise InputError(f"the id {scene.id!r} comes twice", path, place)
        seen.add(scene.id)
        yield scene


def is_scene(record: Mapping[str, Any]) -> bool:
    """Whether a record is a scene or is meant for one, so that its faults are told as such."""
    named = bool(first_named(record, ["name", "title"]))
    if "entities" in record or (re.fullmatch(r"\d(\.0)?", str(record.get("format"))) and not named):
        return True
    from difflib import get_close_matches

    lists = {name: value for name, value in record.items() if isinstance(value, list)}
    inner = {key for value in lists.values() for v in value[:5] if isinstance(v, dict) for key in v}
    misspelt = any(get_close_matches(name[:40].lower(), ["entities"], cutoff=0.8) for name in lists)
    related = "relations" in lists and ("predicate" in inner or not lists["relations"])
    return misspelt or bool(inner & {"noun", "box", "bbox"}) or (related and not named)


def to_record(scene: Scene) -> dict[str, Any]:
    """In the oldest format that holds it, so that an earlier release reads what it can."""
    return {
        "format": FORMAT if any(e.subtype or e.action for e in scene.entities) else 1,
        **_present(scene, ("id", "image", "size", "precision")),
        "entities": [_present(entity, _ENTITY_FIELDS + _SEEN_FIELDS) for entity in scene.entities],
        "relations": [_present(relation, _RELATION_FIELDS) for relation in scene.relations],
    }


def from_record(record: Mapping[str, Any]) -> Scene:
    # The version comes first: a newer format may have fields that this one would refuse.
    check_format(record.get("format", FORMAT), FORMAT)
    _check_fields(record, "scene", _SCENE_FIELDS, ("id", "entities"))
    size = _numbers(record, "size", 2)
    is_strict = float(record.get("format", 1)) > 1
    return Scene(
        id=as_id(record["id"]),
        entities=tuple(
            _entity(item, n, is_strict) for n, item in enumerate(_list(record, "entities"), 1)
        ),
        relations=tuple(_relation(item) for item in _list(record, "relations")),
        image=_optional_text(record, "image"),
        size=size and (round(size[0]), round(size[1])),
        precision=_optional_text(record, "precision"),
    )


def _present(item: object, fields: tuple[str, ...]) -> dict[str, Any]:
    values = ((name, getattr(item, name)) for name in fields)
    return {k: list(v) if isinstance(v, tuple) else v for k, v in values if v is not None}


def _entity(record: Any, number: int, is_strict: bool) -> Entity:
    _check_fields(record, "entity", _ENTITY_FIELDS + _SEEN_FIELDS * is_strict, ("noun",))
    seen = {name: record.get(name) for name in _SEEN_FIELDS}
    words = {
        name: _word(value, name)
        for name, value in seen.items()
        if (value.strip() if isinstance(value, str) else is_strict and value is not None)
    }
    kind: Any = record.get("kind") or "thing"
    noun = record["noun"]
    if kind == "value" and _is_number(noun):
        noun = str(noun)
    box = _numbers(record, "box", 4)
    if box and (box[2] < box[0] or box[3] < box[1]):
        raise InputError(f'"box" is [x0, y0, x1, y1], not [x, y, width, height]: {brief(box)}')
    return Entity(
        id=as_id(record.get("id", f"e{number}")),
        noun=_word(noun, "noun"),
        modifiers=tuple(_word(word, "modifiers") for word in _list(record, "modifiers")),
        kind=kind,
        box=box,
        score=_score(record),
        **words,
    )


def _relation(record: Any) -> Relation:
    _check_fields(record, "relation", _RELATION_FIELDS, ("subject", "predicate", "object"))
    predicate = _word(record["predicate"], "predicate")
    return Relation(as_id(record["subject"]), predicate, as_id(record["object"]), _score(record))


def _check_fields(record: Any, what: str, known: Collection[str], needed: Collection[str]) -> None:
    if not isinstance(record, Mapping):
        raise InputError(f"each {what} is a JSON object, not {brief(record)}")
    # Fields of the user's own are passed over, but a misspelt one would silently lose facts.
    for name in record.keys() - known:
        from difflib import get_close_matches

        if get_close_matches(name[:40].lower(), set(known) - record.keys(), cutoff=0.8):
            raise InputError(unknown(f"{what} field", name, known))
    for ours in _ELSEWHERE.keys() & (set(known) - record.keys()):
        for name in (name for name in _ELSEWHERE[ours] if isinstance(record.get(name), list)):
            raise InputError(f'the {what} has "{name}"; name that list "{ours}"')
    for name in needed:
        if record.get(name) is None:
            raise InputError(f'the {what} has no "{name}": {brief(record)}')


def _list(record: Mapping[str, Any], name: str) -> list[Any]:
    value = record.get(name)
    if value is not None and not isinstance(value, list):
        raise InputError(f'"{name}" must be a list, not {brief(value)}')
    return value or []


def _word(value: object, name: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise InputError(f'"{name}" must hold words, not {brief(value)}')
    return compose(value.strip())


def _optional_text(record: Mapping[str, Any], name: str) -> str | None:
    value = record.get(name)
    if value is not None and not isinstance(value, str):
        raise InputError(f'"{name}" must be a text, not {brief(value)}')
    return value


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e300


def _numbers(record: Mapping[str, Any], name: str, count: int) -> Any:
    if record.get(name) is None:
        return None
    values = _list(record, name)
    if len(values) != count or not all(map(_is_number, values)):
        raise InputError(f'"{name}" must be {count} numbers, not {brief(values)}')
    return tuple(values)


def _score(record: Mapping[str, Any]) -> float | None:
    score = record.get("score")
    if score is not None and not _is_number(score):
        raise InputError(f'"score" must be a number, not {brief(score)}')
    return score
