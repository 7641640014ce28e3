"""The `triples` generator: the last row of the paper's Table 1."""

from __future__ import annotations

from nlgkit import Entity, Generator, Scene, facts, hookimpl


class Triples(Generator):
    """The bare content words of each triple, with nothing between them."""

    name = "triples"

    def generate(self, scene: Scene) -> str:
        parts = [
            f"{_words(subject)} {' '.join(facts.predicate_words(predicate))} {_words(object)}"
            for subject, predicate, object in scene.triples()
        ]
        parts += map(_words, scene.unrelated())
        return ", ".join(" ".join(part.split()) for part in parts) or "nothing"


def _words(entity: Entity) -> str:
    return " ".join((*entity.modifiers, facts.display(entity), entity.action or ""))


@hookimpl
def nlgkit_generators() -> list[type[Generator]]:
    return [Triples]
