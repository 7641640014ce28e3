"""What stands out in a scene: salient entities, groups of like ones, and distinct relations."""

from __future__ import annotations

import math
from dataclasses import dataclass

from nlgkit import english
from nlgkit.english.nouns import is_unique
from nlgkit.english.verbs import progressive
from nlgkit.scene import Entity, Relation, Scene

# People mention the living before the lifeless, and both before the background.
CATEGORY_WEIGHTS = {"person": 1.0, "animal": 1.0, "vehicle": 0.8}
THING_WEIGHT = 0.6
# Below the least that a thing can score, since the sky is large and seldom the subject.
STUFF_WEIGHT = 0.05
# What is left of the weight for a speck in a corner.
LEAST_PROMINENCE = 0.1

_CUED = {cue: word for word in english.NOUNS.values() for cue in word.cues}
# Of a mirrored pair these say more: "the cup is on the table", not "the table is under the cup".
_PREFERRED = ("on", "in")


@dataclass(frozen=True)
class Group:
    """The entities of one noun, most salient first, and the modifiers that they all have."""

    noun: str
    members: tuple[Entity, ...]
    modifiers: tuple[str, ...]


def is_named(entity: Entity) -> bool:
    return entity.kind in ("name", "value")


def modifiers_of(entity: Entity) -> tuple[str, ...]:
    return tuple(dict.fromkeys(english.spelling(word) for word in entity.modifiers if word.strip()))


def action_of(entity: Entity) -> str:
    """In the words that follow `is`, or empty."""
    return progressive(english.spelling(entity.action)) if entity.action else ""


def salience(scene: Scene) -> dict[str, float]:
    """How likely each entity is to be mentioned, from 0 to 1, by its kind, size and position."""
    is_boxed = any(entity.box for entity in scene.entities)
    return {e.id: _weight(e) * _prominence(e, scene, is_boxed) for e in scene.entities}


def groups(scene: Scene) -> tuple[Group, ...]:
    """The scene's entities by noun, most salient first. Each name and value stands alone."""
    scores = salience(scene)
    members: dict[tuple[bool, str], list[Entity]] = {}
    for entity in sorted(scene.entities, key=lambda entity: -scores[entity.id]):
        key = entity.id if is_named(entity) else english.spelling(entity.narrowest).casefold()
        members.setdefault((is_named(entity), key), []).append(entity)
    return tuple(_group(entities) for entities in members.values())


def in_order(scene: Scene) -> list[Group]:
    """The groups as a text lists them. The sky comes last, however large it is."""
    return sorted(groups(scene), key=lambda g: g.members[0].kind == "stuff" and is_unique(g.noun))


def _group(members: list[Entity]) -> Group:
    first, *others = map(modifiers_of, members)
    shared = set(first).intersection(*others)
    # Colours go together: a white horse and a black and white one are not "two white horses".
    if len({frozenset(english.COLOURS).intersection(words) for words in (first, *others)}) > 1:
        shared.difference_update(english.COLOURS)
    noun = members[0].noun if is_named(members[0]) else english.spelling(members[0].narrowest)
    return Group(noun, tuple(members), tuple(word for word in first if word in shared))


def _weight(entity: Entity) -> float:
    if entity.kind == "stuff":
        return STUFF_WEIGHT
    # A scene graph's "man" and "puppy" weigh as a person and a dog do.
    word = english.NOUNS.get(entity.noun) or (entity.box and _CUED.get(entity.noun))
    return CATEGORY_WEIGHTS.get(word.category, THING_WEIGHT) if word else THING_WEIGHT


def _prominence(entity: Entity, scene: Scene, is_boxed: bool) -> float:
    """Larger and nearer the centre is more prominent. A thing without a box is the least."""
    if entity.box is None and entity.kind == "thing" and is_boxed:
        return LEAST_PROMINENCE
    if entity.box is None or scene.size is None or min(scene.size) <= 0:
        return 1.0
    (x0, y0, x1, y1), (width, height) = entity.box, scene.size
    extent = math.sqrt(min(1.0, abs((x1 - x0) * (y1 - y0)) / (width * height)))
    offset = math.hypot((x0 + x1) / (2 * width) - 0.5, (y0 + y1) / (2 * height) - 0.5)
    return LEAST_PROMINENCE + (1 - LEAST_PROMINENCE) * extent * max(0.0, 1 - offset)


def distinct_relations(scene: Scene) -> tuple[Relation, ...]:
    """The relations in their order, less each that repeats or mirrors a better one.

    Of two that mirror each other, the one with the more salient subject stays.
    """
    scores = salience(scene)

    def preference(at: int) -> tuple[bool, float]:
        relation = scene.relations[at]
        return _sense(relation.predicate) not in _PREFERRED, -scores[relation.subject]

    said: set[tuple[str, str | None, str]] = set()
    kept = []
    for at in sorted(range(len(scene.relations)), key=preference):
        relation = scene.relations[at]
        sense = _sense(relation.predicate)
        if (relation.subject, sense, relation.object) not in said:
            kept.append(at)
            mirror = "under" if sense == "on" else english.converse(sense)
            said.add((relation.subject, sense, relation.object))
            said.add((relation.object, mirror, relation.subject))
    return tuple(scene.relations[at] for at in sorted(kept))


def _sense(predicate: str) -> str:
    words = english.spelling(predicate)
    return english.preposition_group(words) or words
