"""One sentence for triples that someone wrote down. The choice was theirs, so it is kept."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from nlgkit import Entity, Scene, discourse, english, facts
from nlgkit.plugins.compose import nouns
from nlgkit.plugins.compose.nouns import Slot
from nlgkit.plugins.compose.usage import SUPPORTS, Usage, sense

# What one sentence can hold. Beyond these, the first relations and the most salient nouns stay.
MOST_RELATIONS = 6
MOST_LISTED = 8

_WITH, _AND = (", with",), (", and",)

# Entities that stand in exactly the same relations, and so can share one phrase.
Party = tuple[Entity, ...]


@dataclass(frozen=True)
class _Edge:
    subject: Party
    words: str
    target: Party


def place_words(scene: Scene, phrases: facts.Phrases) -> dict[str, str] | None:
    """Each predicate as words that need no verb before them (`riding`); None if any needs one."""
    found = {}
    for subject, predicate, target in scene.triples():
        if predicate not in found:
            clause = phrases.clause(subject, predicate, target)
            reworded = clause.attribute or clause.after or clause.subject != subject
            if clause.verb != "is" or not clause.before or reworded:
                return None
            if clause.before.partition(" ")[0] in ("a", "an", "the", "part"):
                return None
            found[predicate] = clause.before
    return found


class Teller:
    """Walks the relations once, chaining where it can: `a cat on a couch near a window`."""

    def __init__(self, scene: Scene, words: dict[str, str], usage: Usage, verbs: bool) -> None:
        self._usage, self._verbs = usage, verbs
        self._edges, self._loose = _graph(scene, words)
        self._met: dict[Entity, None] = {}
        self._targets = {entity for edge in self._edges for entity in edge.target}

    def lattice(self) -> list[Slot]:
        slots: list[Slot] = []
        while self._edges:
            targets = {edge.target for edge in self._edges}
            roots = (edge.subject for edge in self._edges if edge.subject not in targets)
            party = next(roots, self._edges[0].subject)
            if slots:
                slots.append(_WITH if party[0] in self._met and _WITH not in slots else _AND)
            slots += [*self._phrase(party), *self._relations(party, self._verbs and not slots)]
        if slots and self._loose:
            slots.append(_AND if _WITH in slots else _WITH)
        return [*slots, *self._phrase(self._loose)]

    def _relations(self, party: Party, verbs: bool) -> Iterator[Slot]:
        mine = [edge for edge in self._edges if edge.subject == party]
        mine.sort(key=lambda edge: sense(edge.words) not in SUPPORTS)
        self._edges = [edge for edge in self._edges if edge.subject != party]
        for before, edge in zip([None, *mine], mine, strict=False):
            if before and (sense(before.words) not in SUPPORTS or sense(edge.words) != "near"):
                yield ("and",)
            yield self._join(edge, verbs and before is None)
            if edge.target == party:
                yield ("themselves",) if party[1:] or party[0].noun == "person" else ("itself",)
                continue
            fresh = edge.target[0] not in self._met
            yield from self._phrase(edge.target)
            if fresh and len(mine) == 1 and self._chains(edge):
                yield from self._relations(edge.target, verbs=False)

    def _chains(self, edge: _Edge) -> bool:
        """Whether a relation put after the edge's target will be read as the target's."""
        onward = [other for other in self._edges if other.subject == edge.target]
        return len(onward) == 1 and len(edge.target) == 1 and onward[0].target[0] not in self._met

    def _join(self, edge: _Edge, verbs: bool) -> Slot:
        pairs = {(a.noun, b.noun) for a in edge.subject for b in edge.target}
        usual = {self._usage.pair(*pair).verbs.get(sense(edge.words)) for pair in pairs}
        if verbs and len(usual) == 1 and (phrase := usual.pop()):
            verb, _, preposition = phrase.partition(" ")
            return (f"{verb} {edge.words}" if preposition else verb,)
        return (edge.words,)

    def _phrase(self, party: Party) -> Iterator[Slot]:
        kinds: dict[tuple[str, tuple[str, ...]], list[Entity]] = defaultdict(list)
        for entity in party:
            kinds[entity.noun, nouns.sayable(entity.noun, entity.modifiers)].append(entity)
        listed = list(kinds.items())[:MOST_LISTED]
        yield from nouns.listed([self._noun(alike, modifiers) for (_, modifiers), alike in listed])
        self._met.update(dict.fromkeys(party))

    def _noun(self, alike: Sequence[Entity], modifiers: tuple[str, ...]) -> Slot:
        """The writer's own word for the noun, with the determiner that people would give it."""
        first, count = alike[0], len(alike)
        name = english.spelling(first.noun)
        words = english.modified(english.plural(name) if count > 1 else name, modifiers)
        twins = [
            entity
            for entity in self._met
            if entity.noun == first.noun and set(modifiers) <= set(entity.modifiers)
        ]
        if first in self._met:
            rank = f"{english.ordinal(twins.index(first) + 1)} " if len(twins) > 1 == count else ""
            return (f"the {rank}{words}",)
        if twins and english.determiner(name) in ("a", "an"):
            more = "another" if count == 1 else f"{english.number_word(count)} more"
            return (f"{more} {words}",)
        if count > 1 and not english.is_mass(name):
            return (english.counted(count, name, modifiers),)
        if english.is_mass(name) and first in self._targets:
            return nouns.determined(name, modifiers, self._usage.noun(first.noun))
        return (english.indefinite(name, modifiers),)


def _graph(scene: Scene, words: dict[str, str]) -> tuple[list[_Edge], Party]:
    """The relations between parties, and the entities that are in none."""
    relations = discourse.distinct_relations(scene)
    roles: dict[str, set[tuple[bool, str, str]]] = defaultdict(set)
    for relation in relations:
        subject, said, target = relation.subject, words[relation.predicate], relation.object
        roles[subject].add((True, sense(said), target))
        roles[target].add((False, sense(said), subject))
    members: dict[frozenset[tuple[bool, str, str]], list[Entity]] = defaultdict(list)
    for entity in scene.entities:
        members[frozenset(roles[entity.id])].append(entity)
    party = {entity.id: group for group in map(tuple, members.values()) for entity in group}
    edges: dict[tuple[str, str, str], _Edge] = {}
    for relation in relations:
        edge = _Edge(party[relation.subject], words[relation.predicate], party[relation.object])
        edges.setdefault((edge.subject[0].id, sense(edge.words), edge.target[0].id), edge)
    salience = discourse.salience(scene)
    loose = sorted(members[frozenset()], key=lambda entity: -salience[entity.id])
    return list(edges.values())[:MOST_RELATIONS], tuple(loose)
