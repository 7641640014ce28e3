"""Attention checks: a text with a planted error, among the true ones, and whether it was seen."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from random import Random
from typing import NamedTuple

from nlgkit.eval.rating.store import Rating
from nlgkit.plugin.base import Item
from nlgkit.scene import Entity, Scene


class Planted(NamedTuple):
    error: str
    text: str
    original: str


def plant(
    item: Item, texts: Sequence[str], errors: Collection[str], values: Mapping[str, list[Entity]]
) -> Planted | None:
    """In the longest text, the same for every rater. None where no such error has a place."""
    from nlgkit.eval.auditing.planting import ERRORS, Plot

    original, random = max(texts, key=len), Random(ascii(item.id))
    plot = Plot(original, item.scene or Scene(item.id), values, random)
    for error in random.sample(sorted(errors), len(errors)):
        text = ERRORS[error](plot)
        if text and all(text.split() != other.split() for other in texts):
            return Planted(error, text, original)
    return None


def grades(ratings: Iterable[Rating]) -> dict[str, list[bool]]:
    """For each rater, whether each check was passed on every criterion that should notice it."""
    ratings = list(ratings)
    scores = {(r.rater, r.criterion.name, r.unit): r.score for r in ratings}
    checks: dict[tuple[str, str, str], list[bool]] = defaultdict(list)
    for rating in (r for r in ratings if r.planted in r.criterion.notices):
        true = rating.rater, rating.criterion.name, rating.unit._replace(text=rating.original)
        if (passed := _passed(rating, scores.get(true))) is not None:
            checks[rating.rater, rating.unit.item, rating.planted].append(passed)
    found = defaultdict(list)
    for (rater, _, _), each in checks.items():
        found[rater].append(all(each))
    return found


def _passed(rating: Rating, of_original: int | None) -> bool | None:
    criterion, text = rating.criterion, rating.unit.text
    if criterion.kind == "preference":
        return rating.score == (1 if text == rating.original else -1)
    if criterion.kind == "errors":
        start = _shared(text, rating.original)
        end = len(text) - _shared(text[start:][::-1], rating.original[::-1])
        return any(a <= end and start <= b for a, b, _ in rating.marks)
    if of_original is None:
        return None
    if criterion.lower_is_better:
        return rating.score > of_original or rating.score == criterion.highest
    return rating.score < of_original or rating.score == criterion.lowest


def _shared(one: str, other: str) -> int:
    """How many characters the two begin with."""
    unlike = (n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(unlike, min(len(one), len(other)))
