"""Compare ways of turning facts into sentences."""

from nlgkit.errors import (
    Failure,
    InputError,
    ModelError,
    NlgkitError,
    OutputError,
    PluginError,
    UsageError,
)
from nlgkit.generator import Generator
from nlgkit.hookspecs import hookimpl
from nlgkit.metric import Metric
from nlgkit.scene import Entity, Relation, Scene

__version__ = "0.1.0"

__all__ = [
    "Entity",
    "Failure",
    "Generator",
    "InputError",
    "Metric",
    "ModelError",
    "NlgkitError",
    "OutputError",
    "PluginError",
    "Relation",
    "Scene",
    "UsageError",
    "hookimpl",
]
