"""The `template` generator: section 6.2 of the paper, in Jinja files."""

from __future__ import annotations

import zlib
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from nlgkit import Entity, Generator, Planner, Realizer, Scene, hookimpl

if TYPE_CHECKING:
    from nlgkit.discourse import Plan, Statement
    from nlgkit.facts import Wording


class Template(Realizer):
    """Fills sentence templates: an opener that counts the objects, then every relation."""

    name = "template"

    def __init__(
        self,
        *,
        planner: Planner | str = "grouped",
        templates: Path | None = None,
        phrases: Path | None = None,
        seed: int = 0,
    ) -> None:
        from nlgkit.plugins.template.environment import Templates

        super().__init__(planner=planner, phrases=phrases)
        self._templates = Templates(None if templates is None else Path(templates))
        self._seed = seed
        self.phrases = self.phrases.reworded(self._kept_apart)

    def realize(self, plan: Plan) -> str:
        from nlgkit import discourse

        if not plan.factual:
            plan = discourse.with_inventory(plan, self.phrases)
        plan = replace(plan, statements=self._with_own_sentences(plan))
        return self._templates.render(
            _seed(plan.scene, self._seed),
            scene=plan.scene,
            factual=plan.factual,
            setting=plan.setting,
            opening=plan.opening,
            things=tuple(m for m in plan.opening if m.entities[0].kind != "stuff"),
            stuff=tuple(m for m in plan.opening if m.entities[0].kind == "stuff"),
            tallies=plan.tallies,
            statements=plan.statements,
            sentences=plan.sentences,
            closing=plan.closing,
        )

    def _kept_apart(self, predicate: str, object: Entity) -> Wording | None:
        """A predicate with its own file is planned as an attribute, which shares no clause."""
        from nlgkit import facts
        from nlgkit.plugins.template.environment import UNWORDED

        if not self._templates.file_of(predicate):
            return None
        return facts.Wording("is", attribute=UNWORDED + predicate)

    def _with_own_sentences(self, plan: Plan) -> tuple[Statement, ...]:
        """A user's file writes a whole sentence, so any that it would be part of is taken apart."""
        found: list[Statement] = []
        for clauses in plan.sentences:
            size = sum(1 + len(clause.asides) + len(clause.relatives) for clause in clauses)
            said = plan.statements[len(found) : len(found) + size]
            apart = self._templates.words_each_statement or any(map(self._templates.is_own, said))
            found += [replace(statement, role="main") for statement in said] if apart else said
        return tuple(found)


def _seed(scene: Scene, seed: int) -> int:
    """From the facts and not the id, so a scene reads the same wherever it is in a file."""
    nouns = [(entity.noun, entity.modifiers) for entity in scene.entities]
    return zlib.crc32(ascii((seed, nouns, [r.predicate for r in scene.relations])).encode())


@hookimpl
def nlgkit_generators() -> list[type[Generator]]:
    return [Template]
