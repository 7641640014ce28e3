"""The contract for each kind of plugin, which `nlgkit plugins check` runs too.

A test class inherits one::

    class TestMine(GeneratorContract):
        generator = "mine"
"""

from nlgkit.plugin.contracts import (
    FrontEndContract,
    GeneratorContract,
    MetricContract,
    PlannerContract,
    ReaderContract,
)

__all__ = [
    "FrontEndContract",
    "GeneratorContract",
    "MetricContract",
    "PlannerContract",
    "ReaderContract",
]
