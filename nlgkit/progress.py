"""How long work tells its caller how far it is, and what to know of, without printing."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

#: Called with a stage's name, the count done, and the total where it is known.
Progress = Callable[[str, int, int | None], None]

_hearers: ContextVar[tuple[Callable[[str], None], ...]] = ContextVar("hearers", default=())


def notify(sentence: str) -> None:
    """For what the user should learn while there is still time to stop."""
    for hear in _hearers.get():
        hear(sentence)


@contextmanager
def hearing(hear: Callable[[str], None]) -> Iterator[None]:
    token = _hearers.set((*_hearers.get(), hear))
    try:
        yield
    finally:
        _hearers.reset(token)
