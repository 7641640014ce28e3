"""A photo's entities as things to talk about, the likeliest to be mentioned first."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from nlgkit import english
from nlgkit.discourse.grouping import salience
from nlgkit.discourse.usage import CaptionUsage, sense
from nlgkit.english.verbs import progressive
from nlgkit.english.vocabulary import is_preposition
from nlgkit.facts import predicate_words
from nlgkit.scene import Box, Entity, Scene

# Passers-by add no weight: those under this share of the area of the largest of their kind.
BYSTANDER = 0.2
# A topic's weight is its salience, times its noun's share of leads in the captions and its share
# of the photo, to these powers. The second keeps a passenger from leading before the bus.
LEAD_POWER = 1.0
AREA_POWER = 0.2
# The area that an entity without a box is taken to have.
UNKNOWN_AREA = 0.01
WEARING = "wearing"
# Boxes this close, as a share of the photo's side, are next to each other.
REACH = 0.05


@dataclass(frozen=True)
class Topic:
    """Entities of one noun. Their boxes are in shares of the photo's width and height."""

    noun: str
    members: tuple[Entity, ...]
    weight: float

    @property
    def modifiers(self) -> tuple[str, ...]:
        """Those that every member has."""
        first, *others = (entity.modifiers for entity in self.members)
        return tuple(word for word in first if all(word in other for other in others))

    def shared(self, field: Literal["subtype", "action"]) -> str | None:
        """The word that those in front have, if no member has another."""
        words = {getattr(entity, field) for entity in self.members} - {None}
        having = sum(_area(entity) for entity in self.members if getattr(entity, field))
        is_most = 2 * having >= sum(map(_area, self.members))
        return words.pop() if len(words) == 1 and is_most else None

    @property
    def is_place(self) -> bool:
        """A place is all round, and so has no box."""
        is_setting = not self.boxes and self.noun not in english.STUFF
        return self.members[0].kind == "stuff" and (self.noun in english.PLACES or is_setting)

    @property
    def category(self) -> str | None:
        return english.NOUNS[self.noun].category if self.noun in english.NOUNS else None

    @property
    def area(self) -> float:
        return min(1.0, sum(map(_area, self.members)))

    @property
    def boxes(self) -> list[Box]:
        return [entity.box for entity in self.members if entity.box]

    @property
    def feet(self) -> list[tuple[float, float]]:
        return [((x0 + x1) / 2, y1) for x0, _, x1, y1 in self.boxes]

    def holds(self, x: float, y: float) -> bool:
        return any(x0 <= x <= x1 and y0 <= y <= y1 for x0, y0, x1, y1 in self.boxes)

    def touches(self, other: Topic) -> bool:
        return any(
            max(a[0] - b[2], b[0] - a[2], a[1] - b[3], b[1] - a[3]) <= REACH
            for a in self.boxes
            for b in other.boxes
        )

    def only(self, ids: Collection[str]) -> Topic:
        return replace(self, members=tuple(e for e in self.members if e.id in ids))


@dataclass(frozen=True)
class View:
    """`relations[subject noun, object noun][sense]` is the pairs of ids that are so related."""

    things: tuple[Topic, ...]
    stuff: tuple[Topic, ...]
    relations: Mapping[tuple[str, str], Mapping[str, list[tuple[str, str]]]]
    #: By the wearer's id. Clothes are no topics of their own.
    worn: Mapping[str, Entity]

    def stated(self, subject: Topic, target: Topic) -> dict[str, tuple[Topic, Topic]]:
        """Each relation from one to the other, with just the members that are in it."""
        found = {}
        ids = {entity.id for entity in (*subject.members, *target.members)}
        for word, pairs in self.relations.get((subject.noun, target.noun), {}).items():
            if related := {id for pair in pairs if ids.issuperset(pair) for id in pair}:
                found[word] = subject.only(related), target.only(related)
        return found


def view(scene: Scene, usage: CaptionUsage) -> View:
    scene = _in_unit_square(scene)
    scores = salience(scene)
    kinds: dict[str, list[Entity]] = defaultdict(list)
    worn = [(a.id, b) for a, word, b in scene.triples() if _sense(word) == WEARING and a != b]
    clothes = {garment.id for _, garment in worn} - {id for id, _ in worn}
    for entity in scene.entities:
        if entity.id not in clothes:
            kinds[entity.noun].append(entity)
    topics = [_topic(kind, scores, usage) for kind in kinds.values()]
    topics.sort(key=lambda topic: -topic.weight)
    relations: dict[tuple[str, str], dict[str, list[tuple[str, str]]]] = defaultdict(dict)
    for subject, word, target in scene.triples():
        for a, said, b in (
            (subject, _sense(word), target),
            (target, english.converse(word), subject),
        ):
            if said:
                relations[a.noun, b.noun].setdefault(said, []).append((a.id, b.id))
    return View(
        tuple(topic for topic in topics if topic.members[0].kind != "stuff"),
        tuple(topic for topic in topics if topic.members[0].kind == "stuff"),
        relations,
        {id: garment for id, garment in reversed(worn) if garment.id in clothes},
    )


def _sense(predicate: str) -> str:
    """A preposition's group, or a verb as a caption has it: `riding` for `rides`."""
    words = " ".join(predicate_words(predicate))
    if words in ("has", "have", "having"):
        return "with"
    return sense(words if is_preposition(words) else progressive(words))


def _in_unit_square(scene: Scene) -> Scene:
    boxes = [entity.box for entity in scene.entities if entity.box]
    size = scene.size or (max(box[2] for box in boxes), max(box[3] for box in boxes))
    width, height = max(size[0], 1), max(size[1], 1)

    def scaled(box: Box | None) -> Box | None:
        return box and (box[0] / width, box[1] / height, box[2] / width, box[3] / height)

    entities = tuple(replace(entity, box=scaled(entity.box)) for entity in scene.entities)
    return replace(scene, entities=entities, size=(1, 1))


def _area(entity: Entity) -> float:
    x0, y0, x1, y1 = entity.box or (0, 0, 0, 0)
    return abs((x1 - x0) * (y1 - y0))


def _topic(kind: list[Entity], scores: Mapping[str, float], usage: CaptionUsage) -> Topic:
    least = BYSTANDER * max(map(_area, kind))
    members = tuple(entity for entity in kind if _area(entity) >= least)
    lead = usage.noun(kind[0].noun).lead
    # Salience goes with a box's side, so it is the squares that add up.
    weight = math.hypot(*(scores[entity.id] for entity in members))
    weight *= lead**LEAD_POWER * (sum(map(_area, members)) or UNKNOWN_AREA) ** AREA_POWER
    # One that stands out is "a sheep", but "two sheep" would be a wrong count of five.
    return Topic(kind[0].noun, members if len(members) == 1 else tuple(kind), weight)
