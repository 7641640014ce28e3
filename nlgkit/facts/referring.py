"""The words for each entity of one text, which tell it from every other."""

from __future__ import annotations

from collections import Counter

from nlgkit import english
from nlgkit.facts.phrases import Phrases
from nlgkit.facts.values import display
from nlgkit.scene import Entity, Scene


class Referrer:
    """Names stay names. A common noun is indefinite when new, and definite after that."""

    def __init__(self, scene: Scene, phrases: Phrases) -> None:
        self._phrases = phrases
        self._uses = Counter(map(_words, scene.entities))
        self._ranks: dict[str, int] = {}
        self._met: Counter[str] = Counter()

    def refer(self, entity: Entity, predicate: str | None = None) -> str:
        """The entity in words; `predicate` is the one whose object it is here, if any."""
        words, new = _words(entity), entity.id not in self._ranks
        if new:
            self._met[words] += 1
            self._ranks[entity.id] = self._met[words]
        if entity.kind in ("thing", "stuff"):
            rank = self._ranks[entity.id]
            if new:
                modifiers = (english.ordinal(rank),) * (rank > 1) + entity.modifiers
                return english.indefinite(entity.noun, modifiers)
            return (
                f"the {english.ordinal(rank)} {words}" if self._met[words] > 1 else f"the {words}"
            )
        if self._uses[words] > 1 and entity.kind == "name":
            # Only what is in brackets tells "Mermaid (song)" from "Mermaid (album)".
            name = entity.noun
        elif predicate is None:
            name = self._phrases.name(entity)
        else:
            name = self._phrases.complement(predicate, entity)
        return f"{name} ({english.join(entity.modifiers)})" if new and entity.modifiers else name


def _words(entity: Entity) -> str:
    named = entity.kind in ("name", "value")
    return display(entity) if named else english.modified(entity.noun, entity.modifiers)
