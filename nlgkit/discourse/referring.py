"""Referring expressions that pick out exactly the entities meant."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from nlgkit import facts
from nlgkit.discourse.grouping import Group, is_named, modifiers_of
from nlgkit.discourse.likes import Likes
from nlgkit.discourse.mentions import Mention
from nlgkit.scene import Entity, Scene


class Referrer:
    """Words each mention in the light of those before it, so call it in the order of the text."""

    def __init__(self, scene: Scene, groups: Sequence[Group], phrases: facts.Phrases) -> None:
        named = [entity for entity in scene.entities if is_named(entity)]
        self._names = {entity.id: phrases.name(entity) for entity in named}
        self._namesakes = Counter(name for name, _ in {(self._names[e.id], e.noun) for e in named})
        self._beings = facts.beings(scene, phrases) if named else {}
        self._known: set[str] = set()
        self._likes: dict[str, Likes] = {}
        nouns = {group.noun for group in groups}
        for group in groups:
            likes = Likes(group, nouns)
            self._likes.update((entity.id, likes) for entity in group.members)

    def knows(self, entity: Entity) -> bool:
        return entity.id in self._known

    def is_plain_name(self, entity: Entity) -> bool:
        """Whether it is a name or value that no other entity would be mistaken for."""
        return is_named(entity) and self._namesakes[self._names[entity.id]] == 1

    def has_stated_modifiers(self, entity: Entity) -> bool:
        return not self._likes[entity.id].unstated(entity)

    def count(self, group: Group) -> Mention:
        """Introduce the whole group at once, with the modifiers that its members share."""
        first = group.members[0]
        mention = self._name(first) if is_named(first) else self._likes[first.id].count()
        self._known.update(entity.id for entity in group.members)
        return mention

    def mention(self, entities: Iterable[Entity]) -> tuple[Mention, ...]:
        """The fewest phrases that cover the entities: definite if known, indefinite if not."""
        parts: dict[tuple[bool, Likes], list[Entity]] = {}
        for entity in entities:
            parts.setdefault((self.knows(entity), self._likes[entity.id]), []).append(entity)
        mentions: list[Mention] = []
        # The known go first, as in "the first dog and another dog".
        for (known, likes), members in sorted(parts.items(), key=lambda part: not part[0][0]):
            if is_named(members[0]):
                mentions.append(self._name(members[0]))
            else:
                mentions += likes.recall(members) if known else likes.introduce(members)
            self._known.update(entity.id for entity in members)
        return tuple(mentions)

    def _name(self, entity: Entity) -> Mention:
        # "Mercury (planet)" and "Mercury (element)" keep their brackets when they meet.
        name = self._names[entity.id] if self.is_plain_name(entity) else entity.noun
        modifiers = () if self.knows(entity) else modifiers_of(entity)
        being = "thing" if entity.kind == "value" else self._beings.get(entity.id)
        person = None if being is None else being == "person"
        return Mention((entity,), name, modifiers=modifiers, person=person)
