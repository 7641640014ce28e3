"""Proposes several plans and wordings, and has a language model rank them."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import nlgkit

if TYPE_CHECKING:
    from nlgkit.discourse import Plan
    from nlgkit.lm import Candidate

__all__ = ["Compose"]

_MAX_BEST = 1_000


class Compose(nlgkit.Realizer):
    """Proposes several plans and wordings, and a language model ranks them."""

    name = "compose"

    def __init__(
        self,
        *,
        planner: nlgkit.Planner | str = "caption",
        verbs: bool = True,
        model: Path | None = None,
        usage: Path | None = None,
        phrases: Path | None = None,
        n_best: int | None = None,
    ) -> None:
        from nlgkit.plugins.compose.ranking import Ranker

        super().__init__(planner=planner, phrases=phrases)
        # One table serves both what is said and how, unless the planner was given its own.
        is_caption = getattr(self.planner, "name", "") == "caption"
        if usage and is_caption and not getattr(self.planner, "usage", True):
            self.planner = type(self.planner)(**{"usage": usage})
        self._n_best = None if n_best is None else _checked("n_best", n_best)
        self._verbs = verbs
        self._ranker = Ranker(model, usage, verbs)
        self.phrases = self.phrases.reworded(takes_the=self._ranker.wants_article)
        self.phrases.language_model(nlgkit.Scene(""))  # a bad one should stop the run at once

    def generate(self, scene: nlgkit.Scene) -> str:
        return self._shown(self.best(scene, n=self._n_best or 1))

    def realize(self, plan: Plan) -> str:
        return self._shown(self._ranker.best([plan], self.phrases, self._n_best or 1))

    def best(self, scene: nlgkit.Scene, *, n: int = 5) -> list[Candidate]:
        """The `n` best texts of all the planner's plans, best first."""
        if not self._verbs and any(entity.box for entity in scene.entities):
            scene = replace(scene, entities=tuple(replace(e, action=None) for e in scene.entities))
        return self._ranker.best(self.plans(scene), self.phrases, _checked("n", n))

    def _shown(self, ranked: list[Candidate]) -> str:
        if self._n_best is None:
            return ranked[0].text
        return "\n".join(f"{candidate.score:.4f}  {candidate.text}" for candidate in ranked)


def _checked(option: str, value: int) -> int:
    if not 1 <= value <= _MAX_BEST:
        raise nlgkit.UsageError(f"{option} must be from 1 to {_MAX_BEST:,}, not {value}")
    return value


@nlgkit.hookimpl
def nlgkit_generators() -> list[type[nlgkit.Generator]]:
    return [Compose]
