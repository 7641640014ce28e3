"""Scoring texts, comparing systems, and reporting the result."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nlgkit.eval.scoring.correlate import correlate

__all__ = ["correlate"]

if not TYPE_CHECKING:  # imported on first use: this package loads on every run, and numpy must not

    def __getattr__(name: str) -> Any:
        if name != "correlate":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from nlgkit.eval.scoring.correlate import correlate

        return correlate
