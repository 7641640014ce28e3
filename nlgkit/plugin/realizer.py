"""The base class of generators that put any planner's plans into words."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from nlgkit.errors import PluginError, blaming
from nlgkit.plugin.base import Generator, Planner
from nlgkit.plugin.calling import call
from nlgkit.plugin.registry import installed
from nlgkit.scene import Scene

if TYPE_CHECKING:
    from nlgkit.discourse import Plan
    from nlgkit.facts import Phrases

_DEFAULT_PLANNER = "grouped"


class Realizer(Generator):
    """Give it a `name` and `realize`. It has the options `planner` and `phrases`.

    A constructor with options of its own hands these two on: `super().__init__(**options)`.
    """

    def __init__(
        self, *, planner: Planner | str = _DEFAULT_PLANNER, phrases: Path | Phrases | None = None
    ) -> None:
        from nlgkit.facts import Phrases, load_phrases

        self.planner = planner if isinstance(planner, Planner) else installed().planner(planner)
        self.phrases = phrases if isinstance(phrases, Phrases) else load_phrases(phrases)

    # These two serve a subclass that does not call our constructor.
    @cached_property
    def planner(self) -> Planner:
        return installed().planner(_DEFAULT_PLANNER)

    @cached_property
    def phrases(self) -> Phrases:
        return Realizer().phrases

    def realize(self, plan: Plan) -> str:
        """The text for one plan."""
        raise PluginError(f"{type(self).__name__} must define realize(self, plan)")

    def generate(self, scene: Scene) -> str:
        return self.realize(next(self.plans(scene)))

    def plans(self, scene: Scene) -> Iterator[Plan]:
        """The planner's plans for the scene, its own choice first."""
        from nlgkit.discourse import Plan

        name = getattr(self.planner, "name", type(self.planner).__name__)
        ask, plan = partial(call, self.planner, f"in the planner {name}"), None
        with blaming(f"in the planner {name},"):
            offered = ask(lambda: iter(self.planner.plans(scene, self.phrases)))
            while found := ask(lambda: list(islice(offered, 1))):
                [plan] = found
                if not isinstance(plan, Plan):
                    kind = type(plan).__name__
                    raise PluginError(f"the planner {name} returned {kind}, not a Plan")
                yield plan if plan.scene.entities else replace(plan, scene=scene)
        if plan is None:
            raise PluginError(f"the planner {name} gave no plan")
