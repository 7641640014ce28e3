"""For `correlate`: ratings that come from a run, with that run where it is at hand."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

from nlgkit.errors import InputError, UsageError
from nlgkit.eval.comparison import Comparison
from nlgkit.eval.rating import store
from nlgkit.eval.rating.tally import tally
from nlgkit.eval.runs.record import RUN, read_run
from nlgkit.formats.given import bare_path
from nlgkit.formats.judgements import COUNTED, Judgement, RunRow, of_criterion, read_judgements
from nlgkit.formats.readings import listed
from nlgkit.formats.text import compose, located, storable


def read_rated(ratings: Any, column: str | None) -> tuple[Comparison | None, list[Judgement]]:
    """Those of one criterion, from a run folder or from any file.

    A run's are pooled as in its report: one mean for each item and system.
    """
    path, run = Path(bare_path(ratings) or "-"), None
    if path.is_dir():
        judged = _stored(run := read_run(path), path, column)
    else:
        judged = read_judgements(ratings, column)
        if judged[0].of_run and (path.parent / RUN).is_file():
            judged = _with_systems(judged, run := read_run(path.parent))
    if len(criteria := list(dict.fromkeys(one.criterion or "" for one in judged))) > 1:
        raise UsageError(f"these ratings are for {listed(criteria, 9)}; choose one with --column")
    if not judged[0].of_run:
        return None, judged
    return run if run and _fits(run, judged) else None, _pooled(judged)


def _stored(run: Comparison, folder: Path, column: str | None) -> list[Judgement]:
    own = RunRow()
    judged = [
        Judgement("", run.items[at].id, (r.score,), r.unit.text, system, None, r.rater, name, own)
        for r, status, systems, _, at in tally(run, store.read(folder))
        if status == COUNTED and r.unit.kind == "text" and (name := r.criterion.name)
        for system in systems
    ]
    with located(folder):
        if not judged:
            cause = "no text has a rating of its own; for preferences, see the report's table"
            raise InputError(cause)
        chosen = column and of_criterion(column, sorted({one.criterion or "" for one in judged}))
    return [one for one in judged if not chosen or one.criterion == chosen]


def _with_systems(judged: list[Judgement], run: Comparison) -> list[Judgement]:
    """A file from before there was a column of systems counts for whoever wrote each text."""
    if any(one.system for one in judged):
        return judged
    each = (replace(one, system=name) for one in judged for name in run.scores)
    return _of_its_systems(run, each) or judged


def _fits(run: Comparison, judged: Sequence[Judgement]) -> bool:
    """A file may have been copied beside another run."""
    return len(_of_its_systems(run, judged)) == len(judged)


def _of_its_systems(run: Comparison, judged: Iterable[Judgement]) -> list[Judgement]:
    def plain(text: str | None) -> list[str]:
        return compose(storable(text or "")).split()

    texts = {name: run.texts(name) for name in run.scores}
    return [
        one
        for one in judged
        if one.id in (own := texts.get(one.system or "", {}))
        and plain(own[one.id]) == plain(one.text)
    ]


def _pooled(judged: Sequence[Judgement]) -> list[Judgement]:
    """Where no system is known, each different text of an item stands for one."""
    groups, texts = defaultdict(list), defaultdict[str, dict[str | None, int]](dict)
    for one in judged:
        nth = texts[one.id].setdefault(one.text, len(texts[one.id]))
        groups[one.id, one.system or f"text {nth + 1}"].append(one)
    return [
        replace(own[0], system=system, ratings=(fmean(one.ratings[0] for one in own),))
        for (_, system), own in groups.items()
    ]
