"""Scores any number of systems on the same items, with controls, intervals and paired tests."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import combinations, count, product
from typing import NoReturn

import numpy as np

from nlgkit import __version__
from nlgkit.errors import PLUGIN_FAULTS, Failure, PluginError, UsageError, interruptible
from nlgkit.eval.comparison import PEOPLE, Buckets, Comparison, PairedTest, Score, SystemRow
from nlgkit.eval.scoring.controls import TYPICAL, Turn, control_texts, shuffled, turns, without
from nlgkit.eval.scoring.measuring import Measured, any_item_has, measure, sampled_scores, signature
from nlgkit.eval.scoring.significance import Sampled, drawing_order, paired_tests
from nlgkit.plugin.base import Corpus, Metric, SetMetric, Undefined
from nlgkit.plugin.options import options_of, parse_spec
from nlgkit.plugin.registry import Registry
from nlgkit.progress import Progress

MAX_SAMPLES = 100_000

MetricLike = str | Metric | type[Metric]

#: Among the metrics that are named, it stands for those that run when none is.
DEFAULTS = "default"


def evaluate(
    systems: Sequence[SystemRow],
    corpus: Corpus,
    metrics: Mapping[str, Metric],
    *,
    controls: Sequence[SystemRow] = (),
    buckets: Buckets | None = None,
    breakdowns: Sequence[Buckets] = (),
    samples: int = 0,
    seed: int = 0,
    progress: Progress | None = None,
) -> Comparison:
    """The rows with their scores. A metric's fault is returned as a failure, not raised."""
    buckets = buckets or Buckets("", {})
    report = progress or (lambda stage, done, total: None)
    steps, total = count(), len(metrics) * (len(systems) + len(controls))
    sheet = _Sheet(metrics, lambda: report("Scoring", next(steps), total))
    for row in systems:
        sheet.add(row, row.texts, corpus)
    for row in controls:
        if row.name == PEOPLE:
            sheet.add_people(row, corpus)
        else:
            others = without(corpus, row.constant or "") if row.name == TYPICAL else corpus
            sheet.add(row, control_texts(row, corpus.items), others)
    report("Scoring", total, total)

    tests: list[PairedTest] = []
    names = [row.name for row in systems]
    texts = (row.texts for row in sorted(systems, key=lambda row: row.name))
    order = drawing_order(corpus.items, *texts) if samples else []
    for done, label in enumerate(metrics if samples else (), 1):
        sampled = sheet.resample(label, order, samples, seed)
        tests += paired_tests(label, sampled, combinations(names, 2))
        tests += paired_tests(label, sampled, product(names, [row.name for row in controls]))
        report("Resampling", done, len(metrics))

    return Comparison(
        corpus.items,
        [
            sheet.scored(row, len(corpus.items), buckets, breakdowns)
            for row in (*systems, *controls)
        ],
        {label: metric.higher_is_better for label, metric in metrics.items()},
        buckets,
        tests,
        corpus.tokenizer,
        samples,
        seed,
        __version__,
        tuple(sheet.failures.values()),
        lowercase=corpus.lowercase,
        breakdowns=breakdowns,
    )


def check_sampling(samples: int, seed: int) -> None:
    if not 0 <= samples <= MAX_SAMPLES:
        raise UsageError(f"the number of samples must be from 0 to {MAX_SAMPLES:,}, not {samples}")
    if seed < 0:
        raise UsageError(f"the seed must not be negative, as {seed} is")


class _Sheet:
    """The statistics and scores so far, each under (row, metric)."""

    def __init__(self, metrics: Mapping[str, Metric], step: Callable[[], None]) -> None:
        self._step = step
        self.metrics = metrics
        self.measured: dict[tuple[str, str], Measured] = {}
        self.scores: dict[tuple[str, str], Score] = {}
        self.failures: dict[str, Failure] = {}

    def add(self, row: SystemRow, texts: Sequence[str], corpus: Corpus) -> None:
        for label, metric in self._unknown(row).items():
            with self._guard(row.name, label), interruptible(f"while scoring {row.name}"):
                self.scores[row.name, label] = Score(None, signature(metric, corpus))
                self.measured[row.name, label] = measure(metric, texts, corpus)
            self._step()
        self._total(row.name)

    def add_people(self, row: SystemRow, corpus: Corpus) -> None:
        """An item's row is the sum over its references, each scored against the others."""
        unknown = self._unknown(row)
        for turn in turns(corpus) if unknown else ():
            for label, metric in unknown.items():
                key = PEOPLE, label
                if key in self.scores and (
                    key not in self.measured or isinstance(metric, SetMetric)
                ):
                    continue  # it failed on an earlier turn, or takes one text an item
                with self._guard(*key):
                    if key not in self.scores:
                        self.scores[key] = Score(None, signature(metric, turn.corpus))
                    self.measured[key] = _with_turn(self.measured.get(key), metric, turn, corpus)
        for label in unknown:
            self._step()
            self.scores.setdefault(
                (PEOPLE, label), Score(None, label, "no item has two references")
            )
        self._total(PEOPLE)

    def resample(
        self, label: str, order: Sequence[int], samples: int, seed: int
    ) -> dict[str, Sampled]:
        """Gives the metric's scores their intervals."""
        own = {
            row: found.taken(order)
            for (row, other), found in self.measured.items()
            if other == label
        }
        each = sampled_scores(list(own.values()), samples, seed) if own else []
        sampled = {}
        for (row, found), scores in zip(own.items(), each, strict=True):
            score = self.scores[row, label]
            assert score.score is not None
            sampled[row] = Sampled(found.rows, score.score, scores)
            low, high = sampled[row].interval()
            self.scores[row, label] = replace(score, low=low, high=high)
        return sampled

    def scored(
        self, row: SystemRow, items: int, buckets: Buckets, breakdowns: Sequence[Buckets]
    ) -> SystemRow:
        own = {label: self.measured.get((row.name, label)) for label in self.metrics}
        parts = _PartScores(own, items, row.kind == "control" and row.name == PEOPLE)
        return replace(
            row,
            scores={label: self.scores[row.name, label] for label in own},
            item_scores=parts,
            bucket_scores=parts.by(buckets),
            breakdown_scores=[parts.by(each) for each in breakdowns],
            statistics={m: found.rows for m, found in own.items() if found and not found.parts},
        )

    def _unknown(self, row: SystemRow) -> dict[str, Metric]:
        """Takes over the statistics that the row brings, and gives the metrics that remain."""
        for label in row.statistics.keys() & self.metrics.keys():
            self.scores[row.name, label] = Score(None, row.scores[label].signature)
            self.measured[row.name, label] = Measured(self.metrics[label], row.statistics[label])
            self._step()
        return {label: m for label, m in self.metrics.items() if label not in row.statistics}

    def _total(self, row: str) -> None:
        for label in self.metrics:
            if found := self.measured.get((row, label)):
                with self._guard(row, label):
                    self.scores[row, label] = replace(self.scores[row, label], score=found.total())

    @contextmanager
    def _guard(self, row: str, label: str) -> Iterator[None]:
        """Turns a metric's refusal or fault into a score that says why it is missing."""
        try:
            yield
            return
        except Undefined as error:
            reason = str(error) or "the metric gave no reason"
        except PLUGIN_FAULTS as error:
            failure = Failure.of(label, error, f"the metric {label} failed")
            reason = self.failures.setdefault(label, failure).message
        self.measured.pop((row, label), None)
        signed = self.scores[row, label].signature if (row, label) in self.scores else label
        self.scores[row, label] = Score(None, signed, reason)


def _with_turn(earlier: Measured | None, metric: Metric, turn: Turn, corpus: Corpus) -> Measured:
    if isinstance(metric, SetMetric):
        if "references" not in metric.needs:
            return measure(metric, [shuffled(item.references)[0] for item in corpus.items], corpus)
        if len(turn.places) < len(corpus.items):
            raise Undefined("some items have only one reference")
        return measure(metric, turn.texts, turn.corpus)
    rows = measure(metric, turn.texts, turn.corpus).rows
    total = earlier.rows if earlier else np.zeros((len(corpus.items), rows.shape[1]))
    total[turn.places] += rows * np.array(turn.counted)[:, None]
    return Measured(metric, total)


@dataclass(frozen=True, eq=False)
class _PartScores(Mapping[str, list[float | None]]):
    """By metric, each item's own score; CIDEr keeps the set's weights.

    They are worked out on demand, since most callers of `score` want only the totals.
    """

    measured: Mapping[str, Measured | None]
    size: int
    is_people: bool

    def __getitem__(self, label: str) -> list[float | None]:
        if (found := self.measured[label]) is None:
            return [None] * self.size
        return [
            one if has else None for one, has in zip(found.each(), self._has(found), strict=True)
        ]

    def __iter__(self) -> Iterator[str]:
        return iter(self.measured)

    def __len__(self) -> int:
        return len(self.measured)

    def by(self, buckets: Buckets) -> dict[str, list[float | None]]:
        """By metric, the score of each group."""
        groups = list(buckets.members.values())
        return {label: self._of(found, groups) for label, found in self.measured.items()}

    def _of(self, found: Measured | None, groups: Sequence[Sequence[int]]) -> list[float | None]:
        if found is None:
            return [None] * len(groups)
        has, scores = self._has(found), zip(found.groups(groups), groups, strict=True)
        return [one if any(has[at] for at in group) else None for one, group in scores]

    def _has(self, found: Measured) -> list[bool]:
        """An item with one reference has no other to be scored against."""
        return (
            list(np.count_nonzero(found.rows, axis=1) > 0) if self.is_people else [True] * self.size
        )


def choose_metrics(
    registry: Registry, choices: MetricLike | Iterable[MetricLike] | None, corpus: Corpus
) -> dict[str, Metric]:
    """The metrics named, by label; or, with none named, the default ones that the items allow."""
    named = (
        [choices] if isinstance(choices, str | Metric) or callable(choices) else [*(choices or ())]
    )
    wanted: list[MetricLike] = []
    for choice in named or [DEFAULTS]:
        if choice == DEFAULTS and not (named and DEFAULTS in registry.metrics):
            wanted += (name for name, cls in registry.metrics.items() if _is_default(cls, corpus))
        else:
            wanted.append(choice)
    chosen: dict[str, Metric] = {}
    for choice in (c for at, c in enumerate(wanted) if c not in wanted[:at]):
        label, metric = _start(registry, choice, asked=choice in named)
        if chosen.setdefault(label, metric) is not metric:
            raise UsageError(f"two metrics are called {label!r}; name one, as in LABEL={label}")
    # Hallucination is measured against true boxes too, where there are any.
    if "hallucination" in chosen and any_item_has(["boxes"], corpus):
        for name in ("chair-s", "chair-i"):
            chosen.setdefault(*registry.metric(name))
    return chosen


class _Broken(Metric):
    """Stands in for a metric that could not start, so that it is reported and the rest go on."""

    needs = ()

    def __init__(self, error: BaseException) -> None:
        self._error = error

    def settings(self, corpus: Corpus) -> NoReturn:
        raise self._error


def _is_default(cls: type[Metric], corpus: Corpus) -> bool:
    if not cls.default or any(option.required for option in options_of(cls).values()):
        return False
    try:
        # One that only some items lack the means for stays in, to say which.
        return any_item_has(cls.needs, corpus)
    except PLUGIN_FAULTS:
        return True  # it fails again when it runs, and is reported then


def _start(registry: Registry, choice: MetricLike, asked: bool) -> tuple[str, Metric]:
    try:
        return registry.metric(choice)
    except PLUGIN_FAULTS as error:
        if asked and not isinstance(error, PluginError):
            raise
        label = parse_spec(choice).label if isinstance(choice, str) else getattr(choice, "name", "")
        return label or repr(choice), _Broken(error)
