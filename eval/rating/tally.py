"""Setting stored ratings against a run: which of them count, and for which systems."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from nlgkit.eval.comparison import Comparison
from nlgkit.eval.rating.store import Rating
from nlgkit.eval.rating.units import parse_unit, source_of
from nlgkit.formats.judgements import CHECK, COUNTED, LEFT_OUT, STALE
from nlgkit.formats.text import storable


class Tallied(NamedTuple):
    rating: Rating
    status: str
    #: Who wrote its text, and of a pair the other text.
    systems: Sequence[str] = ()
    others: Sequence[str] = ()
    #: Its item's place in the run, where it has one.
    at: int = -1


def tally(run: Comparison, ratings: Iterable[Rating]) -> list[Tallied]:
    places = {storable(item.id): at for at, item in enumerate(run.items)}
    known: dict[int, tuple[str, object, dict[str, list[str]]]] = {}
    found = []
    for rating in ratings:
        unit, status, systems, others = rating.unit, STALE, [], []
        if (at := places.get(unit.item, -1)) >= 0:
            if at not in known:
                known[at] = source_of(run.items[at]), parse_unit(run.items[at]), _writers(run, at)
            source, parse, writers = known[at]
            # Format 1 kept no source for an item without a scene.
            if unit.source == source or not (unit.source or run.items[at].scene):
                if unit.kind != "parse":
                    systems = writers.get(unit.text, [])
                    others = writers.get(unit.other, []) if unit.kind == "pair" else []
                if unit == parse or (systems and (others or unit.kind == "text")):
                    status = COUNTED
        status = CHECK if rating.planted else LEFT_OUT if rating.left_out else status
        found.append(Tallied(rating, status, systems, others, at))
    return found


def _writers(run: Comparison, at: int) -> dict[str, list[str]]:
    found = defaultdict(list)
    for row in run.systems:
        found[storable(row.texts[at])].append(row.name)
    return found
