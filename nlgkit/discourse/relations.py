"""Dropping the relations that only repeat or mirror another."""

from __future__ import annotations

from nlgkit import english
from nlgkit.discourse.grouping import salience
from nlgkit.scene import Relation, Scene

# Of a mirrored pair these say more: "the cup is on the table", not "the table is under the cup".
_PREFERRED = ("on", "in")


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
