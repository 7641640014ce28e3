"""The plan of a whole text."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile

from nlgkit import facts
from nlgkit.discourse.aggregation import aggregate
from nlgkit.discourse.grouping import Group, groups
from nlgkit.discourse.mentions import Mention
from nlgkit.discourse.referring import Referrer
from nlgkit.discourse.relations import distinct_relations
from nlgkit.discourse.setting import Setting, find_place, setting_of
from nlgkit.discourse.statements import Statement, statements
from nlgkit.discourse.tallies import Tally, tally
from nlgkit.english.nouns import is_unique
from nlgkit.scene import Entity, Scene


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
    # The sky comes last, however large it is.
    found = sorted(groups(scene), key=lambda g: g.members[0].kind == "stuff" and is_unique(g.noun))
    referrer = Referrer(scene, found, phrases)
    relations = distinct_relations(scene)

    setting = None
    if place := find_place(scene, found):
        setting = setting_of(place, referrer.count(place), scene)
        found.remove(place)
        relations = tuple(r for r in relations if r.object != place.members[0].id)
    related = {id for r in relations for id in (r.subject, r.object)}

    if inventory:
        opening = tuple(map(referrer.count, found))
    else:
        leading = takewhile(lambda group: related.isdisjoint(e.id for e in group.members), found)
        opening = referrer.mention(_members(leading))

    clauses = [
        phrases.clause(scene.entity(r.subject), r.predicate, scene.entity(r.object))
        for r in relations
    ]
    said = tuple(statements(aggregate(clauses, _rank(scene, found, clauses)), referrer))
    closing = referrer.mention(
        e for e in _members(found) if e.id not in related and not referrer.knows(e)
    )
    tallies = tuple(
        tally(group)
        for group in found
        if not all(map(referrer.has_stated_modifiers, group.members))
    )
    return Plan(setting, opening, tallies, said, closing)


def _members(found: Iterable[Group]) -> list[Entity]:
    return [entity for group in found for entity in group.members]


def _rank(scene: Scene, found: Iterable[Group], clauses: list[facts.Clause]) -> dict[str, int]:
    """A photo is told from its most salient entity, and a fact sheet from its root."""
    entities = _members(found)
    if facts.is_factual(scene):
        objects = {clause.object.id for clause in clauses}
        entities.sort(key=lambda entity: entity.id in objects)
    return {entity.id: at for at, entity in enumerate(entities)}
