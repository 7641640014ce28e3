"""How long work tells its caller how far it is, without printing."""

from __future__ import annotations

from collections.abc import Callable

#: Called with a stage's name, the count done, and the total where it is known.
Progress = Callable[[str, int, int | None], None]
