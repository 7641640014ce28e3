"""The `simplenlg` generator: phrase specifications, realised by the simplenlg package."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from nlgkit import Generator, Planner, Realizer, hookimpl

if TYPE_CHECKING:
    from nlgkit.discourse import Plan


class SimpleNLG(Realizer):
    """Gives lemmas and features to a grammar, which does tense, voice, agreement and pronouns."""

    name = "simplenlg"

    def __init__(self, *, planner: Planner | str = "nested", phrases: Path | None = None) -> None:
        from nlgkit.plugins.simplenlg.grammar import Grammar

        super().__init__(planner=planner, phrases=phrases)
        self._grammar = Grammar()

    def realize(self, plan: Plan) -> str:
        return self._grammar.text(plan)


@hookimpl
def nlgkit_generators() -> list[type[Generator]]:
    return [SimpleNLG]
