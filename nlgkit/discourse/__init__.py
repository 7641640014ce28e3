"""From a scene to a plan: what to say, in what order, and how to refer to each entity."""

from importlib import import_module
from typing import TYPE_CHECKING

from nlgkit.discourse.grouping import Group, distinct_relations, groups, salience
from nlgkit.discourse.parts import (
    MainClause,
    Mention,
    Plan,
    Predicate,
    Reference,
    Setting,
    Statement,
    Tally,
)
from nlgkit.discourse.planning import arrange, plan
from nlgkit.discourse.referring import with_inventory

if TYPE_CHECKING:
    from nlgkit.discourse.usage import load_usage
else:  # only captions need it, and every run imports this package

    def __getattr__(name):
        if name != "load_usage":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return import_module("nlgkit.discourse.usage").load_usage


__all__ = [
    "Group",
    "MainClause",
    "Mention",
    "Plan",
    "Predicate",
    "Reference",
    "Setting",
    "Statement",
    "Tally",
    "arrange",
    "distinct_relations",
    "groups",
    "load_usage",
    "plan",
    "salience",
    "with_inventory",
]
