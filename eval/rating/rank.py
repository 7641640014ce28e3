"""The function `rank`: systems in order, from a run's ratings or from those collected elsewhere."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import Any, Literal, get_args

from nlgkit.errors import InputError, UsageError, unknown
from nlgkit.eval.rating import results, store
from nlgkit.eval.rating.agreement import Concord, Judged, Level, concord
from nlgkit.eval.rating.standings import Standings, Vote, by_means, by_preferences
from nlgkit.eval.rating.study import MOST_BUTTONS
from nlgkit.eval.rating.tally import tally
from nlgkit.eval.runs.record import read_run
from nlgkit.eval.scoring.evaluate import check_sampling
from nlgkit.formats.given import Fields, as_given, bare_path
from nlgkit.formats.judgements import Judgement, of_criterion
from nlgkit.formats.preferences import Preference, read_verdicts
from nlgkit.formats.readings import together
from nlgkit.formats.text import PathLike, located

Method = Literal["mean", "bradley-terry"]


def rank(
    ratings: PathLike | Fields,
    *,
    column: str | None = None,
    method: Method | None = None,
    lower_is_better: bool = False,
    samples: int = 1000,
    seed: int = 0,
) -> dict[str, Standings]:
    """By criterion. `ratings` is a run folder, a file or a table; `column` picks one criterion.

    Ratings give means. Preferences, and texts that were rated side by side, give Bradley-Terry.
    """
    check_sampling(samples, seed)
    if method not in (None, *get_args(Method)):
        raise UsageError(unknown("method", str(method), get_args(Method)))
    if (path := bare_path(ratings)) and Path(path).is_dir():
        if method or lower_is_better:
            raise UsageError("a run's study says how it is ranked; give its ratings.csv instead")
        return _of_run(Path(path), column, samples, seed)
    file = as_given(ratings, "ratings")
    with together():
        verdicts = read_verdicts(file, column)
    if verdicts.preferences and (method == "mean" or lower_is_better):
        raise UsageError("this file names winners, so it has no means, and no lower is better")
    groups: dict[str, list[Any]] = defaultdict(list)
    for each in verdicts.judgements or verdicts.preferences:
        groups[each.criterion or verdicts.name].append(each)
    found = {}
    with located(file):
        for name, own in groups.items():
            by_run = not verdicts.preferences and own[0].of_run and own[0].of_run.lower_is_better
            lower = bool(lower_is_better or verdicts.are_ranks or by_run)
            if verdicts.preferences:
                standings, agreement = by_preferences(name, own, samples, seed), _on_winners(own)
            elif method == "mean" or not (method or verdicts.side_by_side):
                standings = by_means(name, _votes(own), tested=samples > 0, lower_is_better=lower)
                agreement = _on_ratings(own)
            else:
                implied = _implied(own, lower, verdicts.side_by_side)
                standings = by_preferences(name, implied, samples, seed)
                agreement = _on_winners(implied)
            notes = (*standings.notes, *file.reading.warnings)
            found[name] = replace(standings, agreement=agreement, notes=notes)
    return found


def _of_run(folder: Path, column: str | None, samples: int, seed: int) -> dict[str, Standings]:
    each = results.by_criterion(tally(read_run(folder), store.read(folder)))
    each = {name: own for name, own in each.items() if any(one.systems for one in own)}
    with located(folder):
        if not each:
            raise InputError("no text of this run has a rating that counts; see `nlgkit rate`")
        names = [of_criterion(column, list(each))] if column else each
        return {name: results.standings_of(each[name], samples, seed) for name in names}


def _each_rating(judgements: Sequence[Judgement]) -> Iterator[tuple[Judgement, str | None, float]]:
    """Columns or a list of judges stand for as many raters."""
    for one in judgements:
        for n, value in enumerate(one.ratings):
            yield one, f"{one.rater or 'judge'} {one.judges[n]}" if one.judges else one.rater, value


def _votes(judgements: Sequence[Judgement]) -> list[Vote]:
    return [
        Vote(j.id, rater, j.system or "", value) for j, rater, value in _each_rating(judgements)
    ]


def _implied(judgements: Sequence[Judgement], lower: bool, by_row: bool) -> list[Preference]:
    """Of two texts that one rater rated for one item, the better rated one wins."""
    sittings = defaultdict(list)
    for one, rater, value in _each_rating(judgements):
        sittings[one.id, rater, by_row and one.place].append((one.system or "", value))
    found = [
        Preference(id, rater, a, b, ((x > y) - (x < y)) * (-1 if lower else 1), place=place or "")
        for (id, rater, place), rated in sittings.items()
        for (a, x), (b, y) in combinations(rated, 2)
        if a != b
    ]
    if not found:
        raise InputError("no rater rated two systems on one item, so there is nothing to compare")
    return found


def _on_ratings(judgements: Sequence[Judgement]) -> Concord:
    answers: dict[Judged, dict[str, float]] = defaultdict(dict)
    for one, rater, value in _each_rating(judgements):
        # In a run, a text that two systems wrote was rated once.
        unit = one.text if one.of_run else one.system
        answers[one.id, unit, 0][rater or one.place] = value
    values = {value for own in answers.values() for value in own.values()}
    is_short = max(values) - min(values) < MOST_BUTTONS and all(v == int(v) for v in values)
    return _concord(answers, "ordinal" if is_short else "interval", judgements)


def _on_winners(preferences: Sequence[Preference]) -> Concord:
    answers: dict[Judged, dict[str, float]] = defaultdict(dict)
    for each in preferences:
        pair = each.texts or (each.first, each.second)
        outcome = each.outcome if pair[0] < pair[1] else -each.outcome
        answers[each.id, frozenset(pair), 0][each.rater or each.place] = outcome
    return _concord(answers, "nominal", preferences)


def _concord(
    answers: Mapping[Judged, Mapping[str, float]],
    level: Level,
    given: Sequence[Judgement] | Sequence[Preference],
) -> Concord:
    found = concord(answers, level)
    return found if any(each.rater for each in given) else replace(found, raters=None)
