"""Triples in CSV or TSV: subject, predicate, object, and an id that gathers rows into scenes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from nlgkit.english.vocabulary import NOUNS
from nlgkit.errors import InputError
from nlgkit.formats import kinds
from nlgkit.formats.fields import ID_NAMES
from nlgkit.formats.table import find_header, parse_table, table_head
from nlgkit.formats.text import PathLike, check_size, compose, straighten
from nlgkit.scene import MAX_RELATIONS, Entity, Relation, Scene

COLUMNS = {
    "id": (*ID_NAMES, "scene", "scene_id", "entry"),
    "subject": ("subject", "subj", "head", "s"),
    "predicate": ("predicate", "relation", "property", "pred", "p"),
    "object": ("object", "obj", "tail", "value", "o"),
}
PARTS = ("subject", "predicate", "object")
_LIKE_AN_ID = re.compile(r"(?i)(?!sub|obj|pred|prop|rel|head|tail)(group|.*[ _]id|.*(?-i:Id))\s*$")


def parse_triples(lines: Iterator[str], path: PathLike) -> Iterator[Scene]:
    """One scene an id, or one a row where the table has no ids."""
    grouped: dict[str, list[tuple[str, str, str]]] = {}
    size = 0
    head, lines = table_head(map(compose, lines), path)
    _check_header(head, path)
    rows = parse_table(lines, path, COLUMNS, PARTS)
    for number, (place, row) in enumerate(rows, 1):
        cells = {name: " ".join(straighten(found[0]).split()) for name, found in row.items()}
        for name, cell in cells.items():
            if not cell:
                raise InputError(f"the {name} is empty", path, place)
        triple = (cells["subject"], cells["predicate"], cells["object"])
        if "id" in cells:
            size += sum(map(len, triple))
            check_size(size, number * len(cells), path)
            triples = grouped.setdefault(cells["id"], [])
            triples.append(triple)
            if len(triples) > MAX_RELATIONS:
                cause = (
                    f"scene {cells['id']!r} has too many relations; the limit is {MAX_RELATIONS:,}"
                )
                raise InputError(cause, path, place)
        else:
            yield _scene(str(number), [triple], path)
    for id, triples in grouped.items():
        yield _scene(id, triples, path)


def _check_header(head: Sequence[str], path: PathLike) -> None:
    header = find_header(head, COLUMNS, PARTS)
    if header is None:
        first = next((n for n, line in enumerate(head, 1) if line.strip()), 1)
        cause = (
            "expected a triple such as <<white,cloud>,in,<blue,sky>>, "
            "and found no header row that names subject, predicate and object either"
        )
        raise InputError(cause, path, f"line {first}")
    # Passing over it would make a scene of every row.
    for name in () if "id" in header.positions else filter(_LIKE_AN_ID.match, header.headings):
        raise InputError(
            f'{name!r} seems to hold the ids; name it "id"', path, f"line {header.line}"
        )


def _scene(id: str, triples: Sequence[tuple[str, str, str]], path: PathLike) -> Scene:
    pictorial = kinds.is_pictorial(predicate for _, predicate, _ in triples)
    entities: dict[str, Entity] = {}
    for subject, predicate, other in triples:
        for text in (subject, other):
            if text in entities:
                continue
            noun, kind = kinds.guess(kinds.unescape(text), pictorial=pictorial)
            # In "Ada, occupation, mathematician" the last word is a literal, not a thing to count.
            of_name = text != subject and entities[subject].kind == "name"
            if (
                of_name
                and kind == "thing"
                and noun not in NOUNS
                and not kinds.is_spatial(predicate)
            ):
                kind = "value"
            entities[text] = Entity(f"e{len(entities) + 1}", noun, kind=kind)
    relations = (Relation(entities[s].id, p, entities[o].id) for s, p, o in triples)
    try:
        return Scene(id, tuple(entities.values()), tuple(relations))
    except InputError as error:
        raise InputError(error.cause, path) from None
