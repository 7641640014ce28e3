"""`--grid`: a spec with alternatives, such as `glue:max_words=1|2|3`, and all that it enters."""

from __future__ import annotations

import math
import re
from itertools import product

from nlgkit.errors import UsageError
from nlgkit.eval.labels import labels
from nlgkit.formats.options import parse_options
from nlgkit.plugin.options import Spec

# Far beyond any sweep that could be read, so it stops only a slip of the hand.
MOST_SYSTEMS = 1000

_QUOTED = r'"(?:[^"]|"")*+"'


def expand(grid: str) -> list[tuple[str | None, str]]:
    """Each combination's spec, the first option changing slowest. A labelled grid names them."""
    head, _, rest = grid.partition(":")
    label, _, generators = (part.strip() for part in head.rpartition("="))
    axes = {"": _alternatives(generators, "the generator", grid)}
    for option in _split(rest, ",") if rest.strip() else ():
        key, given, values = option.partition("=")
        if not re.fullmatch(r"[\w-]+", key := key.strip()):
            raise UsageError(f"cannot read {option!r} in {grid!r}; write as in glue:a=1|2,b=x|y")
        if (key := key.replace("-", "_")) in axes:
            raise UsageError(f"the option {key!r} comes twice in {grid!r}")
        written = _alternatives(values if given else "true", key, grid)
        axes[key] = [parse_options(f"{key}={value}", grid)[key] for value in written]
    if (count := math.prod(map(len, axes.values()))) > MOST_SYSTEMS:
        raise UsageError(f"{grid!r} makes {count:,} systems; the limit is {MOST_SYSTEMS:,}")
    several, keys = len(axes[""]) > 1, list(axes)[1:]
    specs = [
        Spec(f"{label}-{name}" if several else label, name, dict(zip(keys, values, strict=True)))
        for name, *values in product(*axes.values())
    ]
    names = labels(dict(enumerate(specs))) if label else {}
    return [(names.get(n), spec.written()) for n, spec in enumerate(specs)]


def _alternatives(text: str, what: str, grid: str) -> list[str]:
    values = [value.strip() for value in _split(text, "|")]
    if "" in values:
        raise UsageError(f'{what} has an empty value in {grid!r}; write "" if that is meant')
    if twice := [value for value in values if values.count(value) > 1]:
        raise UsageError(f"{what} has the value {twice[0]} twice in {grid!r}")
    return values


def _split(text: str, mark: str) -> list[str]:
    """At each mark outside double quotes."""
    parts = [""]
    for piece in re.findall(f"{_QUOTED}|.", text, re.DOTALL):
        if piece == mark:
            parts.append("")
        else:
            parts[-1] += piece
    return parts
