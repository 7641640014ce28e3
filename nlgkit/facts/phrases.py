"""What is known of how predicates and names are worded, and the clause for any triple."""

from __future__ import annotations

import os

from nlgkit.facts.guess import guess
from nlgkit.facts.values import display, sort_of
from nlgkit.facts.wording import Clause
from nlgkit.facts.words import predicate_words
from nlgkit.scene import Entity


class Phrases:
    def name(self, entity: Entity) -> str:
        return display(entity)

    def clause(self, subject: Entity, predicate: str, object: Entity) -> Clause:
        things = object.kind in ("thing", "stuff")
        w = guess(predicate_words(predicate), sort_of(object.noun), things=things)[0]
        return Clause(subject, w.attribute, w.verb, w.before, object, self.name(object), w.after)


def load_phrases(path: str | os.PathLike[str] | None = None) -> Phrases:
    return Phrases()
