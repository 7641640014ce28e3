"""Chooses what a person would mention, and says it in one sentence."""

from __future__ import annotations

from pathlib import Path

import nlgkit

__all__ = ["Compose"]


class Compose(nlgkit.Generator):
    """One natural sentence, in words mined from captions and ranked by a language model."""

    name = "compose"

    def __init__(
        self,
        *,
        verbs: bool = True,
        model: Path | None = None,
        usage: Path | None = None,
        phrases: Path | None = None,
    ) -> None:
        from nlgkit.facts import load_phrases
        from nlgkit.lm import Decoder, load_model
        from nlgkit.plugins.compose.composer import Composer
        from nlgkit.plugins.compose.usage import load_usage

        decoder = Decoder(load_model(model))
        self._composer = Composer(load_usage(usage), decoder, load_phrases(phrases), verbs)

    def generate(self, scene: nlgkit.Scene) -> str:
        return self._composer.text(scene)


@nlgkit.hookimpl
def nlgkit_generators() -> list[type[nlgkit.Generator]]:
    return [Compose]
