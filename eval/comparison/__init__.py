"""Running every system on the same items, and scoring them side by side."""

from nlgkit.eval.comparison._compare import compare
from nlgkit.eval.comparison._result import Comparison

__all__ = ["Comparison", "compare"]
