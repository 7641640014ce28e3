"""The text that stands for each concept in the teacher's space."""

from __future__ import annotations

from nlgkit import english
from nlgkit.english.concepts import Concept


def prompt(concept: Concept) -> str:
    kind, word, of, object = concept
    if kind == "garment":
        return f"a photo of a person wearing {_some(word)}."
    if kind in ("action", "verb"):
        return f"a photo of {_some(of)} {word}{f' {_some(object)}' * bool(object)}."
    return of_noun(word)


def of_noun(noun: str) -> str:
    return f"a photo of {_some(noun)}."


def _some(noun: str) -> str:
    return english.indefinite({"sports ball": "ball"}.get(noun, noun))
