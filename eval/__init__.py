"""Scoring texts, comparing systems, and reporting the result."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nlgkit.eval.auditing.audit import audit
    from nlgkit.eval.rating.rank import rank
    from nlgkit.eval.runs.diff import diff
    from nlgkit.eval.runs.presenter import open_run
    from nlgkit.eval.runs.rerun import rerun
    from nlgkit.eval.scoring.correlate import correlate

__all__ = ["audit", "correlate", "diff", "open_run", "rank", "rerun"]
_HOMES = {
    "audit": "auditing.audit",
    "correlate": "scoring.correlate",
    "diff": "runs.diff",
    "open_run": "runs.presenter",
    "rank": "rating.rank",
    "rerun": "runs.rerun",
}

if not TYPE_CHECKING:  # imported on first use: this package loads on every run, and numpy must not

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
