"""The `simplenlg` generator: phrase specifications, realised by the simplenlg package."""

from __future__ import annotations

from pathlib import Path

from nlgkit import Generator, Scene, hookimpl


class SimpleNLG(Generator):
    """Builds syntax trees: existential sentences, coordination and relative clauses."""

    name = "simplenlg"

    def __init__(self, *, phrases: Path | None = None) -> None:
        from nlgkit import facts
        from nlgkit.plugins.simplenlg.sentences import Sentences

        self._phrases = facts.load_phrases(phrases)
        self._sentences = Sentences()

    def generate(self, scene: Scene) -> str:
        from nlgkit import discourse

        return " ".join(self._sentences.of(discourse.plan(scene, phrases=self._phrases)))


@hookimpl
def nlgkit_generators() -> list[type[Generator]]:
    return [SimpleNLG]
