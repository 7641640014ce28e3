"""The scene node, which frames a text rather than being one more thing in it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from nlgkit import english, facts
from nlgkit.discourse.grouping import Group
from nlgkit.discourse.mentions import Mention
from nlgkit.scene import Relation, Scene


@dataclass(frozen=True)
class Setting:
    """Where the whole scene is: `in` `a kitchen`."""

    preposition: str
    place: Mention

    def __str__(self) -> str:
        return f"{self.preposition} {self.place}"


def find_place(scene: Scene, groups: Sequence[Group]) -> Group | None:
    """The one place that holds everything, if saying so states all of its relations."""
    places = [
        group
        for group in groups
        if group.noun in english.PLACES and [e.kind for e in group.members] == ["stuff"]
    ]
    if len(places) != 1 or len(groups) == 1 or facts.is_factual(scene):
        return None
    id = places[0].members[0].id
    relations = _relations_of(places[0], scene)
    predicates = {relation.predicate for relation in relations}
    if any(r.subject == id for r in relations) or predicates not in (set(), {"in"}, {"on"}):
        return None
    # A photo is all of one place. In written triples, what is not put there may be elsewhere.
    things = {entity.id for entity in scene.entities if entity.kind == "thing"}
    holds_all = not relations or scene.size or things <= {r.subject for r in relations}
    return places[0] if holds_all else None


def setting_of(place: Group, mention: Mention, scene: Scene) -> Setting:
    if relations := _relations_of(place, scene):
        return Setting(relations[0].predicate, mention)
    # Not "on a street, a car is on a road".
    return Setting(
        "in", replace(mention, noun="street scene") if place.noun == "street" else mention
    )


def _relations_of(place: Group, scene: Scene) -> list[Relation]:
    return [r for r in scene.relations if place.members[0].id in (r.subject, r.object)]
