"""Putting any triples into words: names, dates, numbers and predicates. Imports nothing heavy."""

from typing import Any

from nlgkit.facts.beings import beings
from nlgkit.facts.phrasefile import load_phrases, save_phrases
from nlgkit.facts.phrases import Phrases
from nlgkit.facts.predicates import predicate_words
from nlgkit.facts.values import display, is_factual, states
from nlgkit.facts.wording import Clause, Wording
from nlgkit.scene import Scene

__all__ = [
    "Clause",
    "Phrases",
    "Wording",
    "beings",
    "display",
    "is_factual",
    "load_phrases",
    "predicate_words",
    "realise",
    "save_phrases",
    "states",
]


def realise(scene: Scene, phrases: Phrases) -> str:
    """A text that states every fact of the scene, as `compose` writes it."""
    from nlgkit.plugin.registry import installed

    planner = "caption" if is_factual(scene) else "nested"
    compose: Any = installed().generators["compose"]
    return str(compose(planner=planner, phrases=phrases).generate(scene))
