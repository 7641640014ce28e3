"""Which of a predicate's wordings suits a subject, given the rest of its facts."""

from __future__ import annotations

from collections.abc import Set

from nlgkit import english
from nlgkit.facts.phrases import Being, Phrases, guessed
from nlgkit.facts.predicates import (
    listed,
    predicate_words,
)
from nlgkit.facts.values import sort_of
from nlgkit.facts.wording import Wording
from nlgkit.scene import Entity


class Chooser:
    """For a subject that has the predicates `own`, and is the object of those in `incoming`."""

    def __init__(
        self, phrases: Phrases, own: Set[str], incoming: Set[str], being: Being | None
    ) -> None:
        self._phrases = phrases
        self._being = being
        self._company = {p for p in own if self._suits(p)} | incoming
        self._is_place = any(map(names_place, incoming))

    def choose(self, predicate: str, object: Entity) -> tuple[Wording, Wording]:
        """The wording to use among other facts, and the one for a sentence of its own."""
        wordings = self._wordings(predicate, object)
        upright = [wording for wording in wordings if not wording.inverted]
        # A verb phrase can share its subject with others; an attribute cannot.
        shared = next((wording for wording in upright if not wording.attribute), upright[0])
        plural = english.is_plural(self._phrases.name(object))
        return shared, next(w for w in wordings if not w.inverted or w.is_plural == plural)

    def _wordings(self, predicate: str, object: Entity) -> tuple[Wording, ...]:
        usage, wordings = self._phrases.usage(predicate), self._phrases.wordings(predicate, object)
        if self._being == "thing" and not self._suits(predicate):
            return guessed(predicate, object)
        if sort_of(object.noun) != "other":
            return wordings
        special = [wording for other, wording in usage.beside.items() if other in self._company]
        if self._is_place and predicate_words(predicate) in (("country",), ("state",), ("region",)):
            # Not "Porto, where the country is Portugal".
            special += [Wording("is", "in")] * bool(wordings[0].attribute)
        return (*special[:1], *wordings)

    def _suits(self, predicate: str) -> bool:
        """`is signed to` was learnt of singers, and must not be said of their records."""
        return self._being == "person" or self._phrases.usage(predicate).subject != "person"


def names_place(predicate: str) -> bool:
    """Whether the predicate's object is a place: `birthPlace`, `largestCity`."""
    return predicate_words(predicate)[-1] in listed("heads", "place")
