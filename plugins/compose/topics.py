"""A photo's entities as things to talk about, the likeliest to be mentioned first."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

from nlgkit import Entity, Scene, english
from nlgkit.plugins.compose.usage import Usage, sense

Box = tuple[float, float, float, float]

# Nobody counts the passers-by: those under this share of the area of the largest of their kind.
BYSTANDER = 0.1
# A topic's weight is its share of the photo and its noun's share of leads, to these powers.
AREA_POWER = 0.5
LEAD_POWER = 3.0
# The share of leads for a noun that the captions never name.
UNKNOWN_LEAD = 0.7
# Boxes this close, as a share of the photo's side, are next to each other.
REACH = 0.05


@dataclass(frozen=True)
class Topic:
    """The entities of one noun. Their boxes are shares of the photo's width and height."""

    noun: str
    ids: frozenset[str]
    modifiers: tuple[str, ...]
    boxes: tuple[Box, ...]
    stuff: bool
    weight: float

    @property
    def count(self) -> int:
        return len(self.ids)

    @property
    def area(self) -> float:
        return min(1.0, sum(map(area, self.boxes)))

    def touches(self, other: Topic) -> bool:
        return any(
            max(a[0] - b[2], b[0] - a[2], a[1] - b[3], b[1] - a[3]) <= REACH
            for a in self.boxes
            for b in other.boxes
        )


@dataclass(frozen=True)
class View:
    things: tuple[Topic, ...]
    stuff: tuple[Topic, ...]
    relations: tuple[tuple[str, str, str], ...]

    def sense(self, subject: Topic, target: Topic) -> str | None:
        """The relation that the scene states from one to the other."""
        stated = (w for a, w, b in self.relations if a in subject.ids and b in target.ids)
        return next(stated, None)


def view(scene: Scene, usage: Usage) -> View:
    boxes = [entity.box for entity in scene.entities if entity.box]
    size = scene.size or (max(box[2] for box in boxes), max(box[3] for box in boxes))
    kinds: dict[str, list[tuple[Entity, Box | None]]] = defaultdict(list)
    for entity in scene.entities:
        kinds[entity.noun].append((entity, entity.box and _scaled(entity.box, size)))
    topics = sorted((_topic(kind, usage) for kind in kinds.values()), key=lambda t: -t.weight)
    relations = [(r.subject, sense(r.predicate), r.object) for r in scene.relations]
    relations += [(b, mirror, a) for a, word, b in relations if (mirror := english.converse(word))]
    return View(
        tuple(topic for topic in topics if not topic.stuff),
        tuple(topic for topic in topics if topic.stuff),
        tuple(relations),
    )


def area(box: Box | None) -> float:
    return abs((box[2] - box[0]) * (box[3] - box[1])) if box else 0.0


def _scaled(box: Box, size: tuple[float, float]) -> Box:
    width, height = max(size[0], 1), max(size[1], 1)
    return box[0] / width, box[1] / height, box[2] / width, box[3] / height


def _topic(kind: list[tuple[Entity, Box | None]], usage: Usage) -> Topic:
    least = BYSTANDER * max(area(box) for _, box in kind)
    members = [(entity, box) for entity, box in kind if area(box) >= least]
    first = members[0][0]
    boxes = tuple(box for _, box in members if box)
    noun = usage.noun(first.noun)
    lead = noun.leads / noun.mentions if noun.mentions else UNKNOWN_LEAD
    return Topic(
        first.noun,
        frozenset(entity.id for entity, _ in members),
        tuple(m for m in first.modifiers if all(m in entity.modifiers for entity, _ in members)),
        boxes,
        first.kind == "stuff",
        min(1.0, sum(map(area, boxes))) ** AREA_POWER * lead**LEAD_POWER,
    )
