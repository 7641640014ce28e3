"""From facts as text to a scene: the kind of each entity, and the values that are missing."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from nlgkit.errors import InputError
from nlgkit.formats.readings import Reading, counted
from nlgkit.formats.triples import is_answer, is_value, unescape
from nlgkit.scene import NAMELESS, Entity, Kind, Relation, Scene, is_missing

#: Stands for an empty value until it is counted and left out, since a noun cannot be empty.
EMPTY = "null"


class Facts(NamedTuple):
    """What a file of facts gives."""

    scenes: Iterator[Scene]
    #: People's texts by scene id, where the file has some.
    references: Mapping[str, tuple[str, ...]] = {}
    tokenize: str | None = None
    #: As in `Keyed`: each scene's value in a column that other files may go by.
    keys: Mapping[str, Mapping[str, str]] = {}
    #: Whether the file is one of scenes, which open unchanged.
    stored: bool = False
    #: By scene id, where the file sorts its items into categories.
    categories: Mapping[str, str] = {}


class Node(NamedTuple):
    """One end of a fact. Equal nodes are one entity, and `key` tells namesakes apart."""

    noun: str
    kind: Kind
    key: Hashable = None


Fact = tuple[Node, str, Node]


def subject_node(name: str) -> Node:
    return Node(NAMELESS if is_missing(name) else " ".join(name.split()), "name")


def value_node(text: str) -> Node:
    """A number, a date, yes or no, or lower-case words are a value; anything else is a name."""
    text = " ".join(text.split()) or EMPTY
    literal = text.islower() or is_answer(text) or is_value(text)
    return Node(text, "value" if literal else "name")


def triple_fact(triple: str | Iterable[str]) -> Fact:
    """From three texts, or from WebNLG's `subject | predicate | object`."""
    if isinstance(triple, str):
        spaced = f"{triple.strip()} "
        triple = spaced.split(" | " if " | " in spaced else "|", 2)
    parts = [" ".join(part.split()) for part in triple]
    if len(parts) != 3 or not all(parts[:2]):
        found = " | ".join(parts)[:80]
        raise InputError(f"expected 'subject | predicate | object', found {found!r}")
    return value_node(unescape(parts[0])), parts[1], value_node(unescape(parts[2] or EMPTY))


def scene_of(id: str, facts: Iterable[Fact], *subjects: Node) -> Scene:
    """`subjects` are in the scene even if no fact is about them."""
    ids = {node: f"e{number}" for number, node in enumerate(subjects, 1)}
    relations = []
    for subject, predicate, other in facts:
        ends = [ids.setdefault(node, f"e{len(ids) + 1}") for node in (subject, other)]
        relations.append(Relation(ends[0], predicate, ends[1]))
    entities = (Entity(key, node.noun, kind=node.kind) for node, key in ids.items())
    return Scene(id, tuple(entities), tuple(relations))


def without_missing(
    scenes: Iterable[Scene], reading: Reading, *, stored: bool = False
) -> Iterator[Scene]:
    """Leaves out each fact whose value is missing, and counts them. `stored` scenes stay whole."""
    count = 0
    for scene in scenes:
        gaps = {entity.id for entity in scene.entities if is_missing(entity.noun)}
        lost = {r.object for r in scene.relations if r.object in gaps} if gaps else set()
        if lost:
            kept = tuple(r for r in scene.relations if r.object not in lost)
            count += len(scene.relations) - len(kept)
            lost -= {r.subject for r in scene.relations}
            entities = tuple(entity for entity in scene.entities if entity.id not in lost)
            scene = scene if stored else replace(scene, entities=entities, relations=kept)
        yield scene
    if count:
        reading.notes.append(f"{counted(count, 'missing value')} left out")
