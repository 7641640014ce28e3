"""Every call into a metric, checked, since the metric may be anyone's."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from nlgkit import __version__
from nlgkit.errors import PLUGIN_FAULTS, PluginError, unknown
from nlgkit.eval.inputs.tokenizers import tokenizer
from nlgkit.eval.scoring.significance import Floats, halves, resampled_totals
from nlgkit.formats.ids import some
from nlgkit.plugin.base import Corpus, Metric, SetMetric, Undefined
from nlgkit.plugin.calling import call

_NEEDS = {
    "references": lambda item: bool(item.references),
    "scenes": lambda item: item.scene is not None,
    "boxes": lambda item: item.objects is not None,
}


@dataclass(frozen=True, eq=False)
class Measured:
    """One system's texts under one metric, from which any of the items can be scored."""

    metric: Metric
    #: A row an item. A `SetMetric` has `parts`, and its rows only tell which texts differ.
    rows: Floats
    parts: Sequence[Any] = ()

    def total(self) -> float:
        return self._of(range(len(self.rows)))

    def some(self, places: Sequence[int]) -> float | None:
        """A part of the set may have no score, as when it sums to 0/0."""
        return _or_none(self._of, places)

    def groups(self, groups: Sequence[Sequence[int]]) -> list[float | None]:
        """The score of each group of items. None may be empty."""
        if isinstance(self.metric, SetMetric) or not groups:
            return [self.some(group) for group in groups]
        starts = np.cumsum([0, *map(len, groups[:-1])])
        totals = np.add.reduceat(self.rows[np.concatenate(groups)], starts)
        return [_or_none(self.metric.combine, row) for row in totals.tolist()]

    def taken(self, places: Sequence[int]) -> Measured:
        """Of these items alone, in this order."""
        parts = [self.parts[at] for at in places] if self.parts else ()
        return Measured(self.metric, self.rows[places], parts)

    def each(self) -> list[float | None]:
        if isinstance(self.metric, SetMetric):
            return [self.some([at]) for at in range(len(self.rows))]
        return [_or_none(self.metric.combine_item, row) for row in self.rows.tolist()]

    def _of(self, places: Sequence[int]) -> float:
        if isinstance(self.metric, SetMetric):
            return _finite(self.metric.score_set([self.parts[at] for at in places]))
        return _finite(self.metric.combine(self.rows[list(places)].sum(axis=0).tolist()))


def measure(metric: Metric, texts: Sequence[str], corpus: Corpus) -> Measured:
    where = f"in the metric {getattr(metric, 'name', type(metric).__name__)}"
    return call(metric, where, partial(_measure, metric, texts, corpus))


def _measure(metric: Metric, texts: Sequence[str], corpus: Corpus) -> Measured:
    for need in metric.needs:
        if not any_item_has([need], corpus):
            raise Undefined(f"it needs {need}, and none were given")
        if without := corpus.once(_without, need):
            raise Undefined(f"it needs {need}, and there are none for {some(without)}")
    if _is_lowered(metric, corpus):
        texts, corpus = [text.lower() for text in texts], corpus.once(_lowered)
    elif corpus.lowercase:
        corpus = corpus.once(_cased)
    if not isinstance(metric, SetMetric):
        return Measured(metric, _rows(metric.statistics(tuple(texts), corpus), corpus))
    if len(parts := list(metric.parts(tuple(texts), corpus))) != len(texts):
        raise PluginError(f"it must give one part for each of the {len(texts):,} texts")
    digests = (hashlib.sha256(text.encode(errors="replace")).digest()[:6] for text in texts)
    return Measured(metric, np.array([[float(int.from_bytes(d))] for d in digests]), parts)


def sampled_scores(systems: Sequence[Measured], samples: int, seed: int) -> list[Floats]:
    """Of several systems under one metric, on the same samples. NaN where a sample has none."""
    if not isinstance(metric := systems[0].metric, SetMetric):
        totals = resampled_totals([system.rows for system in systems], samples, seed)
        return [_combined(metric, own) for own in totals]
    drawn = halves(len(systems[0].rows), samples, seed)
    table = np.array([[system.some(half) for system in systems] for half in drawn], np.float64)
    # A half's score may lie far from the whole's, as distinct-n's does. Only its spread is wanted.
    return [
        own if np.isnan(own).all() else own - np.nanmean(own) + system.total()
        for system, own in zip(systems, table.T, strict=True)
    ]


def _combined(metric: Metric, totals: Floats) -> Floats:
    """The class that defines `combine` may have a quicker way for many rows."""
    owner = next(cls for cls in type(metric).__mro__ if "combine" in vars(cls))
    if quick := vars(owner).get("_combine_rows"):
        return np.asarray(quick(metric, totals), dtype=np.float64)
    return np.array([_or_none(metric.combine, row) for row in totals.tolist()], dtype=np.float64)


def signature(metric: Metric, corpus: Corpus) -> str:
    """The metric's name and everything that changes its score."""
    settings = dict(call(metric, "in a metric's settings", partial(metric.settings, corpus)))
    if _is_lowered(metric, corpus):
        settings["case"] = "lc"
    if "references" in metric.needs:
        counts = {len(item.references) for item in corpus.items}
        settings = {"nrefs": counts.pop() if len(counts) == 1 else "var"} | settings
    parts = [f"{key}:{value}" for key, value in settings.items()]
    name = getattr(metric, "name", type(metric).__name__)
    return "|".join([name, *parts, f"nlgkit:{__version__}"])


def any_item_has(needs: Sequence[str], corpus: Corpus) -> bool:
    """Whether each of the needs is met by at least one item."""
    return all(len(corpus.once(_without, need)) < len(corpus.items) for need in needs)


def _rows(given: object, corpus: Corpus) -> Floats:
    try:
        rows = np.asarray(given).astype(np.float64, casting="same_kind")
    except (TypeError, ValueError) as error:
        raise PluginError(
            "it gave something other than numbers, or rows of unequal length"
        ) from error
    if rows.ndim != 2 or len(rows) != len(corpus.items) or not rows.size:
        count = len(corpus.items)
        raise PluginError(f"it must give one row of numbers for each of the {count:,} texts")
    if bad := [corpus.items[at].id for at in np.flatnonzero(~np.isfinite(rows).all(axis=1))]:
        raise PluginError(f"it gave no finite number for {some(bad)}")
    return rows


def _is_lowered(metric: Metric, corpus: Corpus) -> bool:
    """A metric that judges by scenes or boxes alone keeps the capitals, which tell it of names."""
    return corpus.lowercase and ("references" in metric.needs or not metric.needs)


def _lowered(corpus: Corpus) -> Corpus:
    items = (replace(i, references=tuple(map(str.lower, i.references))) for i in corpus.items)
    return replace(corpus, items=tuple(items))


def _cased(corpus: Corpus) -> Corpus:
    return replace(corpus, tokens=tokenizer(corpus.tokenizer), lowercase=False)


def _finite(score: float) -> float:
    if not math.isfinite(score := float(score)):
        raise PluginError(f"its score is {score}")
    return score


def _or_none(scoring: Callable[[Any], float], given: object) -> float | None:
    try:
        return _finite(scoring(given))
    except PLUGIN_FAULTS:
        return None


def _without(corpus: Corpus, need: str) -> list[str]:
    if need not in _NEEDS:
        raise PluginError(f"`needs` must be a tuple of names: {unknown('need', need, _NEEDS)}")
    return [item.id for item in corpus.items if not _NEEDS[need](item)]
