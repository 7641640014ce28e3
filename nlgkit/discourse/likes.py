"""Telling apart the members of one group.

A modifier is used where that is enough, and an ordinal where it is not. An ordinal counts, in order
of first mention, the entities that the rest of the phrase fits: "the second white dog".
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby

from nlgkit import english
from nlgkit.discourse.grouping import Group, modifiers_of
from nlgkit.discourse.mentions import Mention
from nlgkit.scene import Entity

# From this length on, consecutive ordinals read better as "third to ninth".
SHORTEST_RANGE = 4
_SAME_AS = {name: word for word, entry in english.MODIFIERS.items() for name in entry.names}
_PEOPLE = frozenset(english.forms("person", cues=True))
_LISTED = {
    name for noun, entry in english.NOUNS.items() for name in (noun, *entry.names, *entry.cues)
}


class Likes:
    """One group's phrases. `nouns` are those of the whole scene."""

    def __init__(self, group: Group, nouns: set[str]) -> None:
        self._group = group
        self._nouns = nouns
        self._own = {
            entity.id: tuple(word for word in modifiers_of(entity) if word not in group.modifiers)
            for entity in group.members
        }
        self._traits = {id: _traits((*group.modifiers, *own)) for id, own in self._own.items()}
        self._fits: dict[frozenset[str], int] = {}
        self._ordinals: dict[str, int] = {}
        self._together: dict[str, frozenset[str]] = {}

    def unstated(self, entity: Entity) -> bool:
        return bool(self._own[entity.id]) and entity.id not in self._ordinals

    def count(self) -> Mention:
        return self._indefinite(self._group.members, self._group.modifiers, earlier=0)

    def introduce(self, members: Sequence[Entity]) -> list[Mention]:
        mentions = []
        # The plain come last: "a white cup and another cup".
        for alike in sorted(
            self._by_modifiers(members), key=lambda a: len(self._own[a[0].id]) or math.inf
        ):
            earlier = min(self._number(alike)) - 1
            mentions.append(self._indefinite(alike, modifiers_of(alike[0]), earlier))
        return mentions

    def recall(self, members: Sequence[Entity]) -> list[Mention]:
        parts = self._by_modifiers(members)
        # "The black dog and the white dog" says more than "the two dogs", and is hardly longer.
        is_told_apart = len(members) == 2 and all(self._fitting(e) == 1 for e in members)
        if len(members) == len(self._group.members) and not is_told_apart:
            number = english.number_word(len(members)) if len(members) > 1 else ""
            return [self._phrase(members, "the", number, ())]
        return [self._definite(alike) for alike in parts]

    def _definite(self, alike: Sequence[Entity]) -> Mention:
        ordinals, own = sorted(self._number(alike)), self._own[alike[0].id]
        # A "hot" "dog" must not be taken for the scene's "hot dog".
        clashes = english.modified(self._group.noun, own) in self._nouns
        if len(alike) < self._fitting(alike[0]) or clashes:
            return self._phrase(alike, "the", _ordinal_words(ordinals), own)
        number = english.number_word(len(alike)) if len(alike) > 1 else ""
        return self._phrase(alike, "the", number, own)

    def _indefinite(
        self, alike: Sequence[Entity], modifiers: tuple[str, ...], earlier: int
    ) -> Mention:
        if len(alike) > 1:
            determiner, number = "", english.number_word(len(alike)) + (" more" if earlier else "")
        elif earlier == 1:
            determiner, number = "", "another"
        elif earlier:
            number = english.ordinal(earlier + 1)
            determiner = english.article(number)
        else:
            determiner, number = self._first_determiner(modifiers), ""
            if determiner == "the" and len(self._group.members) > 1:
                determiner, number = "", "one"
        return replace(self._phrase(alike, determiner, number, modifiers), new=True)

    def _first_determiner(self, modifiers: tuple[str, ...]) -> str:
        noun = self._group.noun
        determiner = english.determiner(noun, modifiers)
        # Stuff that we do not know may be "lava" or "wall", and "the" suits both.
        is_doubtful = self._group.members[0].kind == "stuff" and noun.lower() not in _LISTED
        return "the" if determiner and is_doubtful else determiner

    def _phrase(
        self, entities: Sequence[Entity], determiner: str, number: str, modifiers: tuple[str, ...]
    ) -> Mention:
        noun, several = self._group.noun, len(entities) > 1
        unit = (english.unit(noun) or "") if number else ""
        if several:
            noun, unit = (noun, english.plural(unit)) if unit else (english.plural(noun), "")
        plural = several or (not unit and english.is_plural(noun))
        return Mention(
            tuple(entities),
            noun,
            determiner,
            number,
            unit,
            modifiers,
            plural,
            person=_is_person(self._group),
        )

    def _by_modifiers(self, members: Sequence[Entity]) -> list[list[Entity]]:
        parts: dict[frozenset[str], list[Entity]] = {}
        for entity in members:
            parts.setdefault(frozenset(self._own[entity.id]), []).append(entity)
        return list(parts.values())

    def _fitting(self, entity: Entity) -> int:
        """How many members a phrase with this entity's modifiers could mean."""
        traits = self._traits[entity.id]
        if traits not in self._fits:
            self._fits[traits] = sum(traits <= other for other in self._traits.values())
        return self._fits[traits]

    def _number(self, alike: Sequence[Entity]) -> list[int]:
        """The ordinals of entities that have the same modifiers, and are mentioned together now."""
        ids = frozenset(entity.id for entity in alike)
        if new := sorted(ids - self._ordinals.keys()):
            traits = self._traits[new[0]]
            earlier = sum(traits <= self._traits[other] for other in self._ordinals)
            self._ordinals.update((id, number) for number, id in enumerate(new, earlier + 1))
            self._together.update(dict.fromkeys(new, frozenset(new)))
        # Of those only ever mentioned together, the first to be singled out is "the first".
        for together in {self._together[id] for id in ids}:
            if rest := together - ids:
                numbers = sorted(self._ordinals[id] for id in together)
                chosen = together & ids
                self._ordinals.update(zip((*sorted(chosen), *sorted(rest)), numbers, strict=True))
                self._together.update(
                    {**dict.fromkeys(chosen, chosen), **dict.fromkeys(rest, rest)}
                )
        return [self._ordinals[id] for id in ids]


def _is_person(group: Group) -> bool | None:
    """None for a noun outside the vocabulary: a "doctor" and a "quokka" look alike to us."""
    noun = group.noun.lower()
    if noun in _PEOPLE:
        return True
    return False if noun in _LISTED or group.members[0].kind == "stuff" else None


def _traits(modifiers: Iterable[str]) -> frozenset[str]:
    """Word by word, since "the gray cat" also fits a "dark grey" one."""
    words = " ".join(modifiers).casefold().split()
    return frozenset(_SAME_AS.get(word, word) for word in words)


def _ordinal_words(ordinals: Sequence[int]) -> str:
    """`second`, `first three`, `second and fifth to ninth`."""
    if len(ordinals) > 1 and ordinals[-1] == len(ordinals):
        return f"first {english.number_word(len(ordinals))}"
    words = []
    for _, pairs in groupby(enumerate(ordinals), key=lambda pair: pair[1] - pair[0]):
        run = [english.ordinal(number) for _, number in pairs]
        words += [f"{run[0]} to {run[-1]}"] if len(run) >= SHORTEST_RANGE else run
    return english.join(words)
