"""What scoring returns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property

from nlgkit.errors import Failure
from nlgkit.eval.controls import PEOPLE, Control
from nlgkit.eval.measuring import score_or_none
from nlgkit.eval.ngrams import Floats
from nlgkit.eval.significance import PairedTest
from nlgkit.plugin.base import Metric


@dataclass(frozen=True)
class Score:
    """A score with its 95% interval, if one was asked for; or None, with the `reason`."""

    score: float | None
    signature: str
    reason: str | None = None
    low: float | None = None
    high: float | None = None

    def record(self) -> dict[str, float | str | None]:
        """As it is written in JSON."""
        return {k: v for k, v in asdict(self).items() if v is not None or k == "score"}


@dataclass(frozen=True)
class Unbeaten:
    """A system that does no better on a metric than a control which ignores the input."""

    system: str
    control: str
    metric: str


@dataclass(frozen=True)
class Evaluation:
    """`scores[row][metric]`, where the rows are the systems and then the controls."""

    scores: Mapping[str, Mapping[str, Score]]
    metrics: Mapping[str, Metric]
    controls: Mapping[str, Control]
    tests: tuple[PairedTest, ...]
    warnings: tuple[Unbeaten, ...]
    failures: tuple[Failure, ...]
    items: int
    statistics: Mapping[tuple[str, str], Floats] = field(repr=False)

    def item_scores(self, row: str, metric: str) -> list[float | None]:
        """Each item's score, as if it were the whole set; CIDEr keeps the set's word weights."""
        if (row, metric) not in self.statistics:
            return [None] * self.items
        rows = self.statistics[row, metric].tolist()
        return [self._score(row, metric, totals) for totals in rows]

    def subset_score(self, row: str, metric: str, indices: Sequence[int]) -> float | None:
        """The score of some of the items together."""
        if (row, metric) not in self.statistics or not len(indices):
            return None
        totals = self.statistics[row, metric][list(indices)].sum(axis=0).tolist()
        return self._score(row, metric, totals)

    def test(self, metric: str, first: str, second: str) -> PairedTest | None:
        """The test of two rows, named in either order."""
        return self._tests.get((metric, frozenset((first, second))))

    def _score(self, row: str, metric: str, totals: Sequence[float]) -> float | None:
        if row == PEOPLE and row in self.controls and not any(totals):
            return None  # an item with one reference, which has no other to be scored against
        return score_or_none(self.metrics[metric], totals)

    @cached_property
    def _tests(self) -> dict[tuple[str, frozenset[str]], PairedTest]:
        return {(t.metric, frozenset((t.first, t.second))): t for t in self.tests}
