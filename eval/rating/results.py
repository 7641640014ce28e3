"""What the counted ratings of a run say, for one criterion."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import product

from nlgkit.eval.rating.agreement import Concord, answers_by_unit, concord, level_of
from nlgkit.eval.rating.standings import Standings, Vote, by_means, by_preferences
from nlgkit.eval.rating.store import Rating
from nlgkit.eval.rating.tally import Tallied
from nlgkit.formats.judgements import COUNTED
from nlgkit.formats.preferences import Preference


def by_criterion(tallied: Iterable[Tallied]) -> dict[str, list[Tallied]]:
    found = defaultdict(list)
    for each in (each for each in tallied if each.status == COUNTED):
        found[each.rating.criterion.name].append(each)
    return found


def votes_of(
    own: Iterable[Tallied], value: Callable[[Rating], float] = lambda rating: rating.score
) -> list[Vote]:
    return [
        Vote(each.rating.unit.item, each.rating.rater, system, value(each.rating))
        for each in own
        for system in each.systems
    ]


def preferences_of(own: Iterable[Tallied]) -> list[Preference]:
    return [
        Preference(each.rating.unit.item, each.rating.rater, a, b, each.rating.score)
        for each in own
        for a, b in product(each.systems, each.others)
    ]


def agreement_of(own: Sequence[Tallied], parses: bool = False) -> Concord:
    ratings = (each.rating for each in own if (each.rating.unit.kind == "parse") == parses)
    return concord(answers_by_unit(ratings), level_of(own[0].rating.criterion))


def standings_of(own: Sequence[Tallied], samples: int, seed: int) -> Standings:
    """For errors, the score is their number in a text. Without samples, nothing is tested."""
    criterion = own[0].rating.criterion
    if criterion.kind == "preference":
        found = by_preferences(criterion.name, preferences_of(own), samples, seed)
    else:
        lower = criterion.lower_is_better
        found = by_means(criterion.name, votes_of(own), tested=samples > 0, lower_is_better=lower)
    return replace(found, agreement=agreement_of(own))
