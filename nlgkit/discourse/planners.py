"""The built-in planners, registered as an outsider's would be."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from nlgkit import facts
from nlgkit.discourse.joining import COVERS
from nlgkit.discourse.parts import Plan
from nlgkit.discourse.planning import GROUPED, Style, draft
from nlgkit.discourse.referring import refer
from nlgkit.plugin.base import Planner
from nlgkit.plugin.hooks import hookimpl
from nlgkit.scene import Scene

if TYPE_CHECKING:
    from nlgkit.discourse.usage import CaptionUsage

_STYLES_A_COVER = 2
_NESTED = Style(relatives=True, asides="always")
_AS_PEOPLE_DO = replace(
    _NESTED, most_without_pronoun=5, asides="needed", commas=True, setting=False
)


class _Styled(Planner):
    """States every fact. The first style is its own, and the others are its alternatives."""

    styles: tuple[Style, ...]

    def plan(self, scene: Scene, phrases: facts.Phrases) -> Plan:
        return next(self.plans(scene, phrases))

    def plans(self, scene: Scene, phrases: facts.Phrases) -> Iterator[Plan]:
        seen: list[Plan] = []
        for cover in range(COVERS if phrases.joined else 1):
            before = len(seen)
            for style in self.styles[: _STYLES_A_COVER if cover else None]:
                if (
                    drafted := self._draft(scene, phrases, replace(style, cover=cover))
                ) not in seen:
                    seen.append(drafted)
                    yield refer(drafted, phrases)
            if len(seen) == before:
                break

    def _draft(self, scene: Scene, phrases: facts.Phrases, style: Style) -> Plan:
        return draft(scene, phrases, style)


def _lengths(style: Style) -> tuple[Style, ...]:
    return style, *(replace(style, most=most, most_without_pronoun=most) for most in (2, 4))


class Single(_Styled):
    """A sentence for each fact."""

    name = "single"
    styles = (Style(most=1, most_without_pronoun=1, setting=False),)


class Grouped(_Styled):
    """The facts of one subject share a sentence."""

    name = "grouped"
    styles = _lengths(GROUPED)


class Nested(_Styled):
    """Facts are grouped, and those about something just named become relative clauses."""

    name = "nested"
    styles = _lengths(_NESTED)


class Caption(_Styled):
    """What a person would mention: of a photo a few things, and of written facts all."""

    name = "caption"
    styles = (*_lengths(_AS_PEOPLE_DO), replace(_AS_PEOPLE_DO, relatives=False))

    def __init__(self, *, usage: Path | None = None) -> None:
        self.usage = usage
        if usage:
            self._table  # noqa: B018  (a bad file should stop the run at once)

    @cached_property
    def _table(self) -> CaptionUsage:
        from nlgkit.discourse.usage import load_usage

        return load_usage(self.usage)

    def plans(self, scene: Scene, phrases: facts.Phrases) -> Iterator[Plan]:
        from nlgkit.discourse import caption

        if facts.is_factual(scene):
            return super().plans(scene, phrases)
        # With boxes, a scene is an inventory of a photo, which leaves the choice to us.
        if any(entity.box for entity in scene.entities):
            return caption.plans(scene, phrases, self._table)
        entities = (
            replace(e, modifiers=caption.sayable(e.noun, e.modifiers)) for e in scene.entities
        )
        plans = super().plans(replace(scene, entities=tuple(entities)), phrases)
        return map(caption.in_one_breath, plans)


@hookimpl
def nlgkit_planners() -> list[type[Planner]]:
    return [Single, Grouped, Nested, Caption]
