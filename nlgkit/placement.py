"""Where the run's models are to work, for those that plugins open while they are started."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from nlgkit.progress import Progress


class Placement(NamedTuple):
    device: str = "cpu"
    progress: Progress | None = None
    jobs: int | None = None
    scheduler: str | None = None
    cache: bool = True


_USUAL = Placement()
placement: ContextVar[Placement] = ContextVar("placement", default=_USUAL)


@contextmanager
def placed(where: Placement) -> Iterator[None]:
    token = placement.set(where)
    try:
        yield
    finally:
        placement.reset(token)
