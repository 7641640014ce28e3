"""The base class of everything that scores texts."""

from __future__ import annotations

from typing import ClassVar


class Metric:
    name: ClassVar[str]
