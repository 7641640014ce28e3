"""How far raters agree with each other."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from nlgkit.eval.rating.store import Rating
from nlgkit.eval.rating.study import MOST_BUTTONS, Criterion

Level = Literal["nominal", "ordinal", "interval"]
#: An item, one of its texts or pairs, and one of that text's words or else 0.
Judged = tuple[str, Hashable, int]


@dataclass(frozen=True)
class Concord:
    """Over the texts, pairs or words that two or more raters judged. Shares are percentages."""

    level: Level
    units: int
    items: int
    raters: int | None
    identical: float | None
    #: Only for a scale of a few points.
    within_one: float | None
    alpha: float | None


def level_of(criterion: Criterion) -> Level:
    if criterion.kind != "scale":
        return "nominal"
    return "ordinal" if len(criterion.scores) <= MOST_BUTTONS else "interval"


def answers_by_unit(ratings: Iterable[Rating]) -> dict[Judged, dict[str, float]]:
    """Each rater's answer. A pair counts whichever way it was shown, and errors word by word."""
    found: dict[Judged, dict[str, float]] = defaultdict(dict)
    for rating in ratings:
        unit, score = rating.unit, rating.score
        if unit.kind == "pair" and unit.text > unit.other:
            unit, score = unit.flipped(), -score
        if rating.criterion.kind != "errors":
            found[unit.item, unit, 0][rating.rater] = score
            continue
        for word in re.finditer(r"\S+", unit.text):
            is_marked = any(a < word.end() and word.start() < b for a, b, _ in rating.marks)
            found[unit.item, unit, word.start()][rating.rater] = is_marked
    return found


def concord(answers: Mapping[Judged, Mapping[str, float]], level: Level) -> Concord:
    shared = {unit: own for unit, own in answers.items() if len(own) > 1}
    scores = [list(own.values()) for own in shared.values()]
    return Concord(
        level,
        units=len(shared),
        items=len({item for item, _, _ in shared}),
        raters=len({rater for own in shared.values() for rater in own}),
        identical=share_within(scores, 0),
        within_one=share_within(scores, 1) if level == "ordinal" else None,
        alpha=krippendorff_alpha(scores, level),
    )


def share_within(scores: Iterable[Sequence[float]], points: int) -> float | None:
    """Of all pairs of raters on one text, the percentage at most `points` apart."""
    close = [abs(a - b) <= points for given in scores for a, b in combinations(given, 2)]
    return 100 * sum(close) / len(close) if close else None


def krippendorff_alpha(scores: Iterable[Sequence[float]], level: Level = "ordinal") -> float | None:
    """It has no value where no two scores could have differed."""
    shared = [given for given in scores if len(given) > 1]
    counts = Counter(score for given in shared for score in given)
    if len(counts) < 2:
        return None
    # The ordinal distance between two scores is that of their mean ranks.
    values = sorted(counts)
    sizes = np.array([counts[value] for value in values])
    places = np.cumsum(sizes) - sizes / 2 if level == "ordinal" else values
    place = dict(zip(values, map(float, places), strict=True))

    def disagreement(given: Sequence[float]) -> float:
        """The sum of the distances between every two, over one less than their number."""
        if level == "nominal":
            unlike = len(given) ** 2 - sum(count**2 for count in Counter(given).values())
            return unlike / (len(given) - 1)
        mean = sum(place[score] for score in given) / len(given)
        return len(given) * sum((place[score] - mean) ** 2 for score in given) / (len(given) - 1)

    return 1 - sum(map(disagreement, shared)) / disagreement(list(counts.elements()))
