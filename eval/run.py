"""All that one comparison found: what the tables, the report and the rating page show."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from nlgkit.errors import Failure
from nlgkit.eval.results import Score, Unbeaten
from nlgkit.eval.significance import PairedTest
from nlgkit.plugin.base import Item

#: Start and end, in characters, and `exact`, `synonym` or `unsupported`.
Mark = tuple[int, int, str]

# Beyond this many items a gallery is too large to open; `items.csv` has them all.
GALLERY_ITEMS = 10_000
# The metric to rank by, best choice first: what each field's papers lead with.
CAPTION_HEADLINES = ("cider", "bleu-4", "chrf++")
WEBNLG_HEADLINES = ("bleu-4", "chrf++")
_SPELLINGS = ("BLEU", "chrF", "METEOR", "ROUGE-L", "CIDEr", "CHAIR")


def title(metric: str) -> str:
    """A metric's name with the capitals that papers give it."""
    for spelling in _SPELLINGS:
        if re.match(rf"{spelling.lower()}\b", metric):
            return spelling + metric[len(spelling) :]
    return metric


@dataclass(frozen=True)
class Row:
    """A system, or a control, which has no texts, marks or scores for single items."""

    name: str
    kind: Literal["generator", "file", "control"]
    about: str
    texts: Sequence[str] = ()
    #: Why an item has no text, by the item's id.
    errors: Mapping[str, str] = field(default_factory=dict)
    seconds: float | None = None
    #: The one text that a control gives for every item.
    constant: str | None = None
    marks: Sequence[Sequence[Mark]] = ()
    scores: Mapping[str, Score] = field(default_factory=dict)
    item_scores: Mapping[str, Sequence[float | None]] = field(default_factory=dict)
    bucket_scores: Mapping[str, Sequence[float | None]] = field(default_factory=dict)


@dataclass(frozen=True)
class Buckets:
    """The items, by position, in groups such as `2` or `4+` objects."""

    by: str
    members: Mapping[str, Sequence[int]]


@dataclass(frozen=True)
class Run:
    """The items that every system was scored on, the scores, and what the reader must be told."""

    items: Sequence[Item]
    rows: Sequence[Row]
    #: Each metric, and whether higher is better.
    metrics: Mapping[str, bool]
    buckets: Buckets
    tests: Sequence[PairedTest]
    unbeaten: Sequence[Unbeaten]
    failures: Sequence[Failure]
    #: The caller's own words, shown first.
    note: str | None
    #: What was left out of the comparison, and why.
    left_out: Sequence[str]
    #: Where the items came from, in words.
    source: str
    tokenizer: str
    samples: int
    seed: int
    created: str
    version: str

    @cached_property
    def systems(self) -> tuple[Row, ...]:
        """The rows that compete, in the order of `rows`."""
        return tuple(row for row in self.rows if row.kind != "control")

    @cached_property
    def controls(self) -> tuple[Row, ...]:
        return tuple(row for row in self.rows if row.kind == "control")

    @cached_property
    def has_photos(self) -> bool:
        return any(item.scene and item.scene.image for item in self.items)

    @cached_property
    def defined(self) -> tuple[str, ...]:
        """The metrics for which some system has a score."""
        return tuple(metric for metric in self.metrics if self.ranking(metric))

    @cached_property
    def headline(self) -> str | None:
        """The metric that orders the leaderboard."""
        usual = WEBNLG_HEADLINES if self.tokenizer == "13a" else CAPTION_HEADLINES
        return next((metric for metric in (*usual, *self.defined) if metric in self.defined), None)

    def ranking(self, metric: str) -> list[Row]:
        """The systems that have a score, best first."""
        scored = [(row, row.scores[metric].score) for row in self.systems]
        sign = -1 if self.metrics[metric] else 1
        known = [(sign * score, row) for row, score in scored if score is not None]
        return [row for _, row in sorted(known, key=lambda pair: pair[0])]

    def standings(self) -> list[Row]:
        """Every system, best first by the headline metric."""
        ranked = self.ranking(self.headline) if self.headline else []
        names = {row.name for row in ranked}
        return ranked + [row for row in self.systems if row.name not in names]

    def test(self, metric: str, one: str, other: str) -> PairedTest | None:
        """The paired test of two rows, named in either order."""
        return self._tests.get((metric, frozenset((one, other))))

    @cached_property
    def _tests(self) -> dict[tuple[str, frozenset[str]], PairedTest]:
        return {(t.metric, frozenset((t.first, t.second))): t for t in self.tests}
