"""The `template` generator: section 6.2 of the paper, in Jinja files."""

from __future__ import annotations

import zlib
from pathlib import Path

from nlgkit import Generator, Scene, hookimpl


class Template(Generator):
    """Fills sentence templates: an opener that counts the objects, then every relation."""

    name = "template"

    def __init__(
        self, *, templates: Path | None = None, phrases: Path | None = None, seed: int = 0
    ) -> None:
        from nlgkit import facts
        from nlgkit.plugins.template.environment import Templates

        self._templates = Templates(None if templates is None else Path(templates))
        self._phrases = facts.load_phrases(phrases)
        self._seed = seed

    def generate(self, scene: Scene) -> str:
        from nlgkit import discourse, facts

        factual = facts.is_factual(scene)
        plan = discourse.plan(scene, inventory=not factual, phrases=self._phrases)
        return self._templates.render(
            _seed(scene, self._seed),
            scene=scene,
            factual=factual,
            setting=plan.setting,
            opening=plan.opening,
            things=tuple(m for m in plan.opening if m.entities[0].kind != "stuff"),
            stuff=tuple(m for m in plan.opening if m.entities[0].kind == "stuff"),
            tallies=plan.tallies,
            statements=plan.statements,
            closing=plan.closing,
        )


def _seed(scene: Scene, seed: int) -> int:
    """From the facts and not the id, so a scene reads the same wherever it is in a file."""
    nouns = [(entity.noun, entity.modifiers) for entity in scene.entities]
    return zlib.crc32(ascii((seed, nouns, [r.predicate for r in scene.relations])).encode())


@hookimpl
def nlgkit_generators() -> list[type[Generator]]:
    return [Template]
