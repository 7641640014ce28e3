"""Bootstrap intervals and paired tests (Koehn 2004), corrected as by Romano and Wolf (2005)."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from nlgkit.eval.comparison import ALPHA, PairedTest
from nlgkit.plugin.base import Item

Floats = NDArray[np.float64]

TESTS = (
    "p-values are from two-sided paired bootstrap tests, corrected within each metric for the "
    "number of pairs in the run (Romano-Wolf step-down)."
)
METHOD = f"Intervals hold the middle 95% of the scores on bootstrap samples of the items. {TESTS}"
# Draws held in memory at once, whatever the numbers of items and samples.
_DRAWS_AT_ONCE = 2**21


@dataclass(frozen=True)
class Sampled:
    """One system on one metric: its rows of statistics, its score, and each sample's score."""

    rows: Floats
    score: float
    scores: Floats

    @cached_property
    def prints(self) -> NDArray[np.int64]:
        """A number an item, equal in two systems where their rows are. It is quick to compare."""
        rows = self.rows + 0.0  # which has no -0.0
        return np.fromiter((hash(row.tobytes()) for row in rows), np.int64, len(rows))

    def interval(self) -> tuple[float | None, float | None]:
        scores = self.scores[~np.isnan(self.scores)]
        if np.count_nonzero(self.rows.any(axis=1)) < 2 or not len(scores):
            return None, None
        ends = np.quantile(scores, [ALPHA / 2, 1 - ALPHA / 2])
        # Rounding must not put a score outside an interval that has no width.
        low, high = np.where(np.isclose(ends, self.score, rtol=1e-12, atol=0), self.score, ends)
        return float(low), float(high)


def drawing_order(items: Sequence[Item], *systems: Sequence[str]) -> list[int]:
    """The items' places, sorted by what they hold, so that no draw depends on the input's order.

    Ids come last, since they may be mere line numbers. The systems' texts part equal items.
    """

    def key(at: int) -> tuple[object, ...]:
        item, scene = items[at], items[at].scene
        nouns = sorted(entity.noun for entity in scene.entities) if scene else []
        predicates = sorted(relation.predicate for relation in scene.relations) if scene else []
        held = sorted(item.references), nouns, predicates, sorted(item.objects or ())
        return *held, [texts[at] for texts in systems], item.id

    return sorted(range(len(items)), key=key)


def item_weights(items: int, samples: int, seed: int) -> Iterator[Floats]:
    """For each bootstrap sample, how often it holds each item."""
    random = np.random.default_rng(seed)
    for _ in range(samples):
        yield np.bincount(random.integers(items, size=items), minlength=items).astype(np.float64)


def resampled_totals(tables: Sequence[Floats], samples: int, seed: int) -> list[Floats]:
    """For each table of rows, the sum of each sample's rows. All tables get the same samples."""
    rows = np.hstack(tables)
    drawn, totals = item_weights(len(rows), samples, seed), np.empty((samples, rows.shape[1]))
    step = max(1, _DRAWS_AT_ONCE // len(rows))
    for start in range(0, samples, step):
        totals[start : start + step] = np.array(list(islice(drawn, step))) @ rows
    return np.hsplit(totals, np.cumsum([table.shape[1] for table in tables])[:-1])


def halves(items: int, samples: int, seed: int) -> Iterator[list[int]]:
    """Drawn without repeats, a half's mean varies just as much as a bootstrap sample's."""
    random = np.random.default_rng(seed)
    return (random.permutation(items)[: items // 2].tolist() for _ in range(samples))


def paired_tests(
    metric: str, systems: Mapping[str, Sampled], pairs: Iterable[tuple[str, str]]
) -> list[PairedTest]:
    """Tests one family of pairs, holding the chance of any false alarm in it to `ALPHA`."""
    family = [(a, b) for a, b in pairs if a in systems and b in systems]
    if not family:
        return []
    both = [(systems[a], systems[b]) for a, b in family]
    gaps = np.array([a.score - b.score for a, b in both])
    # How far each sample's gap lies from the real one. A sample without a score counts against us.
    noise = np.abs([a.scores - b.scores for a, b in both] - gaps[:, None])
    spread = np.maximum(np.sqrt(np.mean(np.nan_to_num(noise) ** 2, axis=1)), 1e-9)
    sizes = len(both[0][0].rows), noise.shape[1]
    observed = np.abs(gaps) / spread
    null = np.nan_to_num(noise / spread[:, None] * _widening(*sizes), nan=np.inf)

    # Systems that differ on k items give no stronger evidence than k tosses of a coin, though the
    # bootstrap would claim it. This also gives identical systems p = 1.
    differing = [np.count_nonzero(a.prints != b.prints) for a, b in both]
    floor = np.minimum(1.0, 2.0 ** (1 - np.array(differing)))
    plain = np.maximum(_share_beyond(null, observed), floor)

    # From the clearest gap down, each is set against the worst noise among itself and the rest.
    order = np.argsort(-observed, kind="stable")
    worst = np.maximum.accumulate(null[order][::-1])[::-1]
    corrected = np.empty(len(family))
    corrected[order] = np.maximum.accumulate(_share_beyond(worst, observed[order]))
    corrected = np.maximum(corrected, np.minimum(1.0, floor * len(family)))
    return [
        PairedTest(metric, a, b, float(gap), float(p), float(q))
        for (a, b), gap, p, q in zip(family, gaps, plain, corrected, strict=True)
    ]


def _widening(items: int, samples: int) -> Floats:
    """A factor for each sample, which widens the noise as Student's t widens the normal.

    A small set gives only a rough idea of its own spread. Without this, five equal systems on ten
    items give a false alarm 23% of the time. From a few hundred items on, it changes nothing.
    """
    variances = np.random.default_rng(0).chisquare(max(items - 1, 1), samples) / items
    return np.asarray(variances**-0.5, dtype=np.float64)


def _share_beyond(null: Floats, observed: Floats) -> Floats:
    # The margin keeps a tie a tie when rounding has parted the two.
    beyond = (null >= observed[:, None] - 1e-9).sum(axis=1)
    return np.asarray((1 + beyond) / (1 + null.shape[1]), dtype=np.float64)
