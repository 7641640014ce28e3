"""Compare ways of turning facts into sentences."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nlgkit.api import describe, generate, parse, read_items
    from nlgkit.errors import (
        Failure,
        InputError,
        ModelError,
        NlgkitError,
        OutputError,
        PluginError,
        UsageError,
    )
    from nlgkit.eval.comparison import Comparison
    from nlgkit.eval.runs.compare import compare
    from nlgkit.eval.scoring.score import Scores, score
    from nlgkit.formats.given import Fields
    from nlgkit.frontend import Settings
    from nlgkit.frontend.base import FrontEnd
    from nlgkit.plugin.base import (
        Corpus,
        Generator,
        Item,
        Metric,
        Planner,
        Reader,
        SetMetric,
        Undefined,
    )
    from nlgkit.plugin.hooks import hookimpl
    from nlgkit.plugin.realizer import Realizer
    from nlgkit.plugin.running import Output
    from nlgkit.scene import Entity, Relation, Scene

__version__ = "0.1.0"

__all__ = [
    "Comparison",
    "Corpus",
    "Entity",
    "Failure",
    "Fields",
    "FrontEnd",
    "Generator",
    "InputError",
    "Item",
    "Metric",
    "ModelError",
    "NlgkitError",
    "Output",
    "OutputError",
    "Planner",
    "PluginError",
    "Reader",
    "Realizer",
    "Relation",
    "Scene",
    "Scores",
    "SetMetric",
    "Settings",
    "Undefined",
    "UsageError",
    "compare",
    "describe",
    "generate",
    "hookimpl",
    "parse",
    "read_items",
    "score",
]

# Each name is imported on first use, so that a command pays only for what it needs.
_HOMES = {
    "api": "describe generate parse read_items",
    "errors": "Failure InputError ModelError NlgkitError OutputError PluginError UsageError",
    "eval.comparison": "Comparison",
    "eval.runs.compare": "compare",
    "eval.scoring.score": "Scores score",
    "formats.given": "Fields",
    "frontend": "Settings",
    "frontend.base": "FrontEnd",
    "plugin.base": "Corpus Generator Item Metric Planner Reader SetMetric Undefined",
    "plugin.realizer": "Realizer",
    "plugin.hooks": "hookimpl",
    "plugin.running": "Output",
    "scene": "Entity Relation Scene",
}

if not TYPE_CHECKING:  # type checkers would take any misspelt name for valid

    def __getattr__(name: str) -> Any:
        for module, names in _HOMES.items():
            if name in names.split():
                globals()[name] = getattr(import_module(f"nlgkit.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'nlgkit' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
