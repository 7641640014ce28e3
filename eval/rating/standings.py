"""Systems in order, from people's ratings or preferences, with intervals and paired tests.

The item is the unit throughout: raters of one item are averaged, or resampled together.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from statistics import fmean, stdev
from typing import Literal, NamedTuple

import numpy as np
from scipy import stats

from nlgkit.errors import InputError
from nlgkit.eval.comparison import ALPHA
from nlgkit.eval.rating import bradley_terry
from nlgkit.eval.rating.agreement import Concord
from nlgkit.eval.report.tables import MANY_SYSTEMS
from nlgkit.eval.scoring.significance import item_weights
from nlgkit.formats.ids import some
from nlgkit.formats.preferences import Preference

# A system with fewer items stands apart, unless the others have hardly more.
ENOUGH_ITEMS = 10
# Beyond so many items, Wilcoxon's statistic is as good as normal.
_MOST_FOR_EXACT = 100


class Vote(NamedTuple):
    item: str
    rater: str | None
    system: str
    value: float


@dataclass(frozen=True)
class Place:
    """One system's score, its 95% interval, and what it rests on. `raters` may be unknown."""

    name: str
    score: float
    low: float | None
    high: float | None
    items: int
    raters: int | None
    #: False where it has too few items to stand among the others.
    ranked: bool = True


@dataclass(frozen=True)
class Margin:
    """Two systems on the items that both have. For preferences, `difference` is from -1 to 1."""

    first: str
    second: str
    difference: float
    items: int
    raters: int | None
    p: float | None = None
    p_corrected: float | None = None
    #: For preferences: the first's wins, the ties, and its losses.
    outcomes: tuple[int, int, int] | None = None

    @property
    def significant(self) -> bool:
        return self.p_corrected is not None and self.p_corrected < ALPHA


@dataclass(frozen=True)
class Standings:
    criterion: str
    method: Literal["mean", "bradley-terry"]
    #: Best first.
    systems: Sequence[Place]
    tests: Sequence[Margin]
    agreement: Concord | None = None
    lower_is_better: bool = False
    notes: tuple[str, ...] = ()

    @property
    def _unranked(self) -> list[str]:
        return [place.name for place in self.systems if not place.ranked]


def place_of(name: str, votes: Iterable[Vote], intervals: bool = True) -> Place | None:
    """The mean of the items' means, with Student's interval."""
    votes = list(votes)
    if not (means := list(item_means(votes).values())):
        return None
    score, low, high = fmean(means), None, None
    if intervals and means[1:]:
        half = float(stats.t.ppf(1 - ALPHA / 2, len(means) - 1)) * stdev(means) / len(means) ** 0.5
        low, high = score - half, score + half
    return Place(name, score, low, high, len(means), raters_of(votes))


def item_means(votes: Iterable[Vote]) -> dict[str, float]:
    given = defaultdict(list)
    for vote in votes:
        given[vote.item].append(vote.value)
    return {item: fmean(values) for item, values in given.items()}


def by_system(votes: Iterable[Vote]) -> dict[str, list[Vote]]:
    found = defaultdict(list)
    for vote in votes:
        found[vote.system].append(vote)
    return found


def raters_of(answers: Iterable[Vote | Preference]) -> int | None:
    return len({answer.rater for answer in answers} - {None}) or None


def by_means(
    criterion: str, votes: Iterable[Vote], *, tested: bool = True, lower_is_better: bool = False
) -> Standings:
    own = by_system(votes)
    places = (place_of(name, theirs, tested) for name, theirs in own.items())
    systems = _in_order(list(filter(None, places)), lower_is_better)
    means = {name: item_means(theirs) for name, theirs in own.items()}
    gaps = []
    for a, b in _pairs(systems):
        if shared := means[a].keys() & means[b].keys():
            differences = [means[a][item] - means[b][item] for item in shared]
            raters = raters_of(vote for vote in (*own[a], *own[b]) if vote.item in shared)
            gaps.append(_gap(a, b, differences, raters, tested))
    return Standings(criterion, "mean", systems, _holm(gaps), lower_is_better=lower_is_better)


def by_preferences(
    criterion: str, preferences: Sequence[Preference], samples: int = 1000, seed: int = 0
) -> Standings:
    """Raises `InputError` where some systems were never set against the others."""
    own, duels = defaultdict(list), defaultdict(list)
    for each in preferences:
        for side in (each, each.flipped()):
            own[side.first].append(side)
            duels[side.first, side.second].append(side)
    names = sorted(own)
    items = {name: len({each.id for each in own[name]}) for name in names}
    scores, lows, highs, notes = _strengths(names, preferences, items, samples, seed)
    places = [
        Place(name, score, low, high, items[name], raters_of(own[name]))
        for name, score, low, high in zip(names, scores, lows, highs, strict=True)
    ]
    systems, gaps = _in_order(places, False), []
    for a, b in _pairs(systems):
        if met := duels.get((a, b)):
            means = item_means(Vote(each.id, None, a, each.outcome) for each in met)
            gap = _gap(a, b, list(means.values()), raters_of(met), samples > 0)
            counts = Counter(each.outcome for each in met)
            gaps.append(replace(gap, outcomes=(counts[1], counts[0], counts[-1])))
    return Standings(criterion, "bradley-terry", systems, _holm(gaps), notes=notes)


def _strengths(
    names: Sequence[str],
    preferences: Sequence[Preference],
    items: Mapping[str, int],
    samples: int,
    seed: int,
) -> tuple[list[float], Sequence[float | None], Sequence[float | None], tuple[str, ...]]:
    """Each system's score, the two ends of its interval, and what to beware of."""
    size, places = len(names), {name: n for n, name in enumerate(names)}
    # Sorted, so that no draw depends on the order of the input.
    ids, item_of = np.unique([each.id for each in preferences], return_inverse=True)
    rows = np.array([(places[p.first], places[p.second], p.outcome) for p in preferences])
    cells, share = rows[:, 0] * size + rows[:, 1], (1 + rows[:, 2]) / 2

    def wins_of(weights: bradley_terry.Floats) -> bradley_terry.Floats:
        won, lost = (np.bincount(cells, weights[item_of] * s, size**2) for s in (share, 1 - share))
        return np.asarray(won.reshape(size, size) + lost.reshape(size, size).T)

    wins = wins_of(np.ones(len(ids)))
    if (groups := bradley_terry.groups(wins)).any():
        one, other = (some(np.array(names)[side].tolist()) for side in (groups == 0, groups > 0))
        raise InputError(f"no comparison links {one} with {other}, so they cannot be ranked yet")
    met, one_sided = wins + wins.T > 0, bradley_terry.is_one_sided(wins)
    scores = bradley_terry.strengths(wins, met)
    notes = ("Some systems never lost, or never won, so each pair was given one tie.",) * one_sided
    if not samples:
        return scores.tolist(), [None] * size, [None] * size, notes
    drawn = [
        bradley_terry.strengths(wins_of(w), met) for w in item_weights(len(ids), samples, seed)
    ]
    low, high = np.quantile(drawn, [ALPHA / 2, 1 - ALPHA / 2], axis=0)
    # A few items, or wins that all go one way, hardly vary when they are resampled.
    doubtful = np.array([one_sided or items[name] < ENOUGH_ITEMS for name in names])
    errors = bradley_terry.standard_errors(wins + one_sided * met / 2, scores)
    half = doubtful * stats.norm.ppf(1 - ALPHA / 2) * errors
    ends = np.minimum(low, scores - half).tolist(), np.maximum(high, scores + half).tolist()
    return scores.tolist(), *ends, notes


def _in_order(places: Sequence[Place], lower_is_better: bool) -> list[Place]:
    enough = min(ENOUGH_ITEMS, max((place.items for place in places), default=0) / 2)
    sign = 1 if lower_is_better else -1
    ordered = sorted(places, key=lambda place: (round(sign * place.score, 9), place.name))
    return [replace(place, ranked=place.items >= enough) for place in ordered]


def _pairs(systems: Sequence[Place]) -> list[tuple[str, str]]:
    """All of the ranked ones, or of very many systems those with the best."""
    names = [place.name for place in systems if place.ranked]
    pairs = combinations(names, 2)
    return [pair for pair in pairs if len(names) <= MANY_SYSTEMS or pair[0] == names[0]]


def _gap(a: str, b: str, differences: Sequence[float], raters: int | None, tested: bool) -> Margin:
    p = signed_rank(differences) if tested else None
    return Margin(a, b, fmean(differences), len(differences), raters, p)


def signed_rank(differences: Sequence[float]) -> float:
    """Wilcoxon's two-sided p. SciPy is exact with ties only up to 13 items, and ratings tie."""
    gaps = np.round(differences, 9)
    gaps = gaps[gaps != 0]
    if len(gaps) > _MOST_FOR_EXACT:
        return float(stats.wilcoxon(gaps, method="approx").pvalue)
    ranks = (2 * stats.rankdata(np.abs(gaps))).astype(int)
    chances = np.zeros(ranks.sum() + 1)
    chances[0] = 1
    for rank in ranks:
        chances = (chances + np.roll(chances, rank)) / 2
    return min(
        1.0, 2 * float(chances[: min(ranks[gaps > 0].sum(), ranks[gaps < 0].sum()) + 1].sum())
    )


def _holm(gaps: Sequence[Margin]) -> list[Margin]:
    tested = sorted((gap.p, n) for n, gap in enumerate(gaps) if gap.p is not None)
    found, least = list(gaps), 0.0
    for done, (p, n) in enumerate(tested):
        least = max(least, min(1.0, p * (len(tested) - done)))
        found[n] = replace(gaps[n], p_corrected=least)
    return found
