"""The whole text of a scene of facts."""

from __future__ import annotations

from nlgkit import english
from nlgkit.facts.phrases import Phrases
from nlgkit.scene import Scene


def realise(scene: Scene, phrases: Phrases) -> str:
    clauses = [phrases.clause(*triple) for triple in scene.triples()]
    return " ".join(english.sentence(c.text(phrases.name(c.subject))) for c in clauses)
