"""How far raters agree. Each function takes the scores that each rated text was given."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations, permutations


def share_within(scores: Iterable[Sequence[int]], points: int) -> float | None:
    """Of all pairs of raters on one text, the percentage at most `points` apart."""
    close = [abs(a - b) <= points for given in scores for a, b in combinations(given, 2)]
    return 100 * sum(close) / len(close) if close else None


def krippendorff_alpha(scores: Iterable[Sequence[int]]) -> float | None:
    """Alpha for ordinal data. It has no value where no two scores could have differed."""
    shared = [given for given in scores if len(given) > 1]
    counts = Counter(score for given in shared for score in given)
    # The ordinal distance between two scores is the difference of their mean ranks, squared.
    rank = {s: sum(n for t, n in counts.items() if t < s) + counts[s] / 2 for s in counts}
    observed = sum(
        (rank[a] - rank[b]) ** 2 / (len(given) - 1)
        for given in shared
        for a, b in permutations(given, 2)
    )
    expected = sum(
        (rank[a] - rank[b]) ** 2 * counts[a] * counts[b] for a, b in permutations(counts, 2)
    )
    return 1 - (counts.total() - 1) * observed / expected if expected else None
