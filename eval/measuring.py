"""Every call into a metric, checked, since the metric may be anyone's."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from nlgkit import __version__
from nlgkit.errors import PLUGIN_FAULTS, PluginError, unknown
from nlgkit.eval.ngrams import Floats
from nlgkit.formats.ids import some
from nlgkit.plugin.base import Corpus, Metric, Undefined

_NEEDS = {
    "references": lambda item: bool(item.references),
    "scenes": lambda item: item.scene is not None,
    "boxes": lambda item: item.objects is not None,
}


def any_item_has(needs: Sequence[str], corpus: Corpus) -> bool:
    """Whether each of the needs is met by at least one item."""
    return all(len(corpus.once(_without, need)) < len(corpus.items) for need in needs)


def statistics(metric: Metric, texts: Sequence[str], corpus: Corpus) -> Floats:
    """The metric's rows, one an item."""
    for need in metric.needs:
        if not any_item_has([need], corpus):
            raise Undefined(f"it needs {need}, and none were given")
        if without := corpus.once(_without, need):
            raise Undefined(f"it needs {need}, and there are none for {some(without)}")
    given = metric.statistics(tuple(texts), corpus)
    try:
        rows = np.asarray(given).astype(np.float64, casting="same_kind")
    except (TypeError, ValueError) as error:
        raise PluginError(
            "it gave something other than numbers, or rows of unequal length"
        ) from error
    if rows.ndim != 2 or len(rows) != len(texts) or not rows.size:
        raise PluginError(f"it must give one row of numbers for each of the {len(texts):,} texts")
    if bad := [corpus.items[at].id for at in np.flatnonzero(~np.isfinite(rows).all(axis=1))]:
        raise PluginError(f"it gave no finite number for {some(bad)}")
    return rows


def combined(metric: Metric, totals: Sequence[float]) -> float:
    """The score from summed rows."""
    score = float(metric.combine(totals))
    if not math.isfinite(score):
        raise PluginError(f"its score is {score}")
    return score


def score_or_none(metric: Metric, totals: Sequence[float]) -> float | None:
    """The score of a part of a set that has one. A part may have none, as when it sums to 0/0."""
    try:
        return combined(metric, totals)
    except PLUGIN_FAULTS:
        return None


def signature(metric: Metric, corpus: Corpus) -> str:
    """The metric's name and everything that changes its score."""
    settings = dict(metric.settings(corpus))
    if "references" in metric.needs:
        counts = {len(item.references) for item in corpus.items}
        settings = {"nrefs": counts.pop() if len(counts) == 1 else "var"} | settings
    parts = [f"{key}:{value}" for key, value in settings.items()]
    return "|".join(
        [getattr(metric, "name", type(metric).__name__), *parts, f"nlgkit:{__version__}"]
    )


def _without(corpus: Corpus, need: str) -> list[str]:
    if need not in _NEEDS:
        raise PluginError(f"`needs` must be a tuple of names: {unknown('need', need, _NEEDS)}")
    return [item.id for item in corpus.items if not _NEEDS[need](item)]
