"""Choosing, from a training file, the examples to show a model before a scene."""

from __future__ import annotations

from collections import defaultdict
from functools import lru_cache
from pathlib import Path

import nlgkit
from nlgkit import InputError, Scene

_Features = frozenset[str]


class Examples:
    def __init__(self, path: Path, references: Path | None, shots: int) -> None:
        self._shots = shots
        self._alike: dict[_Features, list[tuple[Scene, str]]] = defaultdict(list)
        for item in nlgkit.read_items(path, references):
            if item.scene and item.references:
                text = " ".join(item.references[0].split())
                self._alike[_features(item.scene)].append((item.scene, text))
        if not self._alike:
            raise InputError("holds no texts to show as examples; add example_refs=FILE", path)
        self._nearest = lru_cache(maxsize=256)(self._ranked)

    def like(self, scene: Scene) -> list[tuple[Scene, str]]:
        """Those with the most predicates and things in common, the nearest last.

        None has the scene's own facts, since its text would give the answer away.
        """
        found: list[tuple[Scene, str]] = []
        seen = {_facts(scene)}
        for features in self._nearest(_features(scene)):
            for other, text in self._alike[features]:
                if len(found) == self._shots:
                    return found[::-1]
                if (facts := _facts(other)) not in seen:
                    seen.add(facts)
                    found.append((other, text))
        return found[::-1]

    def _ranked(self, own: _Features) -> list[_Features]:
        def distance(other: _Features) -> tuple[float, int]:
            return -len(own & other) / max(len(own | other), 1), abs(len(own) - len(other))

        return sorted(self._alike, key=distance)


def _features(scene: Scene) -> _Features:
    things = (entity.noun for entity in scene.entities if entity.kind in ("thing", "stuff"))
    return frozenset({*things, *(relation.predicate for relation in scene.relations)})


def _facts(scene: Scene) -> frozenset[object]:
    names = {
        e.id: (e.narrowest.casefold(), frozenset(e.modifiers), e.action) for e in scene.entities
    }
    triples = ((names[r.subject], r.predicate, names[r.object]) for r in scene.relations)
    return frozenset({*names.values(), *triples})
