"""How people write a name, where that differs from the data: `the United States`, `English`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

_COMPLEMENT = re.compile(r"(\S+ (?:of|for)) ")


@dataclass(frozen=True)
class Names:
    """Single `spellings`, and the heads of names that `take_the` or that people `drop`."""

    take_the: frozenset[str] = frozenset()
    drop: frozenset[str] = frozenset()
    spellings: Mapping[str, str] = field(default_factory=dict)

    def spell(self, name: str) -> str:
        if name in self.spellings:
            return self.spellings[name]
        if (word := head(name)) in self.drop:
            return name.removesuffix(f" {word}")
        return f"the {name}" if word in self.take_the else name


def head(name: str) -> str:
    """What tells a name's family: `Party` in `Labour Party`, `Bank of` in `Bank of England`."""
    name = name.partition(", ")[0]
    if " " not in name or name.lower().startswith(("the ", "a ", "an ")):
        return ""
    found = _COMPLEMENT.search(name)
    return found[1] if found else name.rpartition(" ")[2]
