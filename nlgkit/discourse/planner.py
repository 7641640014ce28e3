"""The plan of a whole text."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile

from nlgkit import english, facts
from nlgkit.discourse.aggregation import aggregate
from nlgkit.discourse.grouping import Group, groups
from nlgkit.discourse.mentions import Mention
from nlgkit.discourse.referring import Referrer
from nlgkit.discourse.relations import distinct_relations
from nlgkit.discourse.statements import Statement, statements
from nlgkit.discourse.tallies import Tally, tally
from nlgkit.scene import Entity, Scene

_PLACES_ONE_IS_ON = ("street",)


@dataclass(frozen=True)
class Setting:
    """Where the whole scene is: `in` `a kitchen`."""

    preposition: str
    place: Mention

    def __str__(self) -> str:
        return f"{self.preposition} {self.place}"


@dataclass(frozen=True)
class Plan:
    """A text's parts in their order. Together they state every fact of the scene once."""

    setting: Setting | None
    opening: tuple[Mention, ...]
    tallies: tuple[Tally, ...]
    statements: tuple[Statement, ...]
    closing: tuple[Mention, ...]


def plan(scene: Scene, *, inventory: bool = False, phrases: facts.Phrases | None = None) -> Plan:
    """Plan a text that states every fact of the scene.

    Each entity is introduced where it first comes up, and those in no relation open or close the
    text. With `inventory`, the opening counts all of them instead, and the statements refer back.
    """
    phrases = phrases or facts.load_phrases(None)
    found = groups(scene)
    referrer = Referrer(scene, found, phrases)
    unrelated = {entity.id for entity in scene.unrelated()}

    def stands_apart(group: Group) -> bool:
        return all(entity.id in unrelated for entity in group.members)

    setting = None
    places = [group for group in found if _is_place(group) and stands_apart(group)]
    if len(places) == 1 and len(found) > 1 and not facts.is_factual(scene):
        preposition = "on" if places[0].noun in _PLACES_ONE_IS_ON else "in"
        setting = Setting(preposition, referrer.count(places[0]))
        found = tuple(group for group in found if group is not places[0])

    if inventory:
        opening = tuple(map(referrer.count, found))
    else:
        opening = referrer.mention(_members(takewhile(stands_apart, found)))

    clauses = [
        phrases.clause(scene.entity(r.subject), r.predicate, scene.entity(r.object))
        for r in distinct_relations(scene)
    ]
    said = tuple(statements(aggregate(clauses, _rank(scene, found, clauses)), referrer))
    closing = referrer.mention(
        e for e in _members(found) if e.id in unrelated and not referrer.knows(e)
    )
    tallies = tuple(
        tally(group)
        for group in found
        if not all(map(referrer.has_stated_modifiers, group.members))
    )
    return Plan(setting, opening, tallies, said, closing)


def _members(found: Iterable[Group]) -> list[Entity]:
    return [entity for group in found for entity in group.members]


def _is_place(group: Group) -> bool:
    return group.noun in english.PLACES and [entity.kind for entity in group.members] == ["stuff"]


def _rank(scene: Scene, found: Iterable[Group], clauses: list[facts.Clause]) -> dict[str, int]:
    """A photo is told from its most salient entity, and a fact sheet from its root."""
    entities = _members(found)
    if facts.is_factual(scene):
        objects = {clause.object.id for clause in clauses}
        entities.sort(key=lambda entity: entity.id in objects)
    return {entity.id: at for at, entity in enumerate(entities)}
