"""Scores any number of systems on the same items, with controls, intervals and paired tests."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import combinations, count, product

import numpy as np

from nlgkit.errors import PLUGIN_FAULTS, Failure, UsageError
from nlgkit.eval import measuring
from nlgkit.eval.controls import PEOPLE, TYPICAL, Control, make_controls, turns, without
from nlgkit.eval.ngrams import Floats
from nlgkit.eval.results import Evaluation, Score, Unbeaten
from nlgkit.eval.significance import PairedTest, Sampled, paired_tests, resampled_totals
from nlgkit.plugin.base import Corpus, Metric, Undefined
from nlgkit.progress import Progress

MAX_SAMPLES = 100_000


def evaluate(
    systems: Mapping[str, Sequence[str]],
    corpus: Corpus,
    metrics: Mapping[str, Metric],
    *,
    controls: bool = False,
    samples: int = 0,
    seed: int = 0,
    progress: Progress | None = None,
) -> Evaluation:
    """Each system has one text an item. A metric's fault is returned as a failure, not raised."""
    check_sampling(samples, seed)
    report = progress or (lambda stage, done, total: None)
    added = make_controls(corpus, seed) if controls else {}
    if taken := added.keys() & systems.keys():
        raise UsageError(f"{taken.pop()!r} is the name of a control row; give the system another")
    texts = dict(systems) | {n: [c.text or ""] * len(corpus.items) for n, c in added.items()}

    steps, total = count(), len(metrics) * len(texts)
    sheet = _Sheet(metrics, lambda: report("Scoring", next(steps), total))
    for row in texts:
        if row == PEOPLE and row in added:
            sheet.add_people(corpus)
        elif row == TYPICAL and row in added:
            sheet.add(row, texts[row], without(corpus, texts[row][0]))
        else:
            sheet.add(row, texts[row], corpus)
    report("Scoring", total, total)

    tests: list[PairedTest] = []
    for done, label in enumerate(metrics if samples else (), 1):
        sampled = sheet.resample(label, samples, seed)
        tests += paired_tests(label, sampled, combinations(systems, 2))
        tests += paired_tests(label, sampled, product(systems, added))
        report("Resampling", done, len(metrics))

    scores = {row: {label: sheet.scores[row, label] for label in metrics} for row in texts}
    warnings = tuple(_unbeaten(scores, metrics, added))
    failures = tuple(sheet.failures.values())
    return Evaluation(
        scores, metrics, added, tuple(tests), warnings, failures, len(corpus.items), sheet.rows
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
        self.rows: dict[tuple[str, str], Floats] = {}
        self.scores: dict[tuple[str, str], Score] = {}
        self.failures: dict[str, Failure] = {}

    def add(self, row: str, texts: Sequence[str], corpus: Corpus) -> None:
        for label, metric in self.metrics.items():
            self._step()
            with self._guard(row, label):
                self.scores[row, label] = Score(None, measuring.signature(metric, corpus))
                self.rows[row, label] = measuring.statistics(metric, texts, corpus)
        self._total(row)

    def add_people(self, corpus: Corpus) -> None:
        """An item's row is the sum over its references, each scored against the others."""
        for turn in turns(corpus):
            for label, metric in self.metrics.items():
                key = PEOPLE, label
                if key in self.scores and key not in self.rows:
                    continue  # it failed on an earlier turn
                with self._guard(*key):
                    if key not in self.scores:
                        self.scores[key] = Score(None, measuring.signature(metric, turn.corpus))
                    rows = measuring.statistics(metric, turn.texts, turn.corpus)
                    total = self.rows.setdefault(key, np.zeros((len(corpus.items), rows.shape[1])))
                    total[turn.places] += rows * np.array(turn.counted)[:, None]
        for label in self.metrics:
            self._step()
            self.scores.setdefault(
                (PEOPLE, label), Score(None, label, "no item has two references")
            )
        self._total(PEOPLE)

    def resample(self, label: str, samples: int, seed: int) -> dict[str, Sampled]:
        """Gives the metric's scores their intervals."""
        tables = {row: rows for (row, other), rows in self.rows.items() if other == label}
        totals = resampled_totals(list(tables.values()), samples, seed) if tables else []
        sampled = {}
        for (row, rows), sums in zip(tables.items(), totals, strict=True):
            score = self.scores[row, label]
            assert score.score is not None
            scores = [measuring.score_or_none(self.metrics[label], s) for s in sums.tolist()]
            sampled[row] = Sampled(rows, score.score, np.array(scores, dtype=np.float64))
            low, high = sampled[row].interval()
            self.scores[row, label] = replace(score, low=low, high=high)
        return sampled

    def _total(self, row: str) -> None:
        for label, metric in self.metrics.items():
            if (row, label) in self.rows:
                with self._guard(row, label):
                    score = measuring.combined(metric, self.rows[row, label].sum(axis=0).tolist())
                    self.scores[row, label] = replace(self.scores[row, label], score=score)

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
        self.rows.pop((row, label), None)
        signature = self.scores[row, label].signature if (row, label) in self.scores else label
        self.scores[row, label] = Score(None, signature, reason)


def _unbeaten(
    scores: Mapping[str, Mapping[str, Score]],
    metrics: Mapping[str, Metric],
    controls: Mapping[str, Control],
) -> Iterator[Unbeaten]:
    systems = [row for row in scores if row not in controls]
    blind = [name for name in controls if name != PEOPLE]
    # Where less is better, as in hallucination, a text that says nothing always wins.
    labels = [label for label, metric in metrics.items() if metric.higher_is_better]
    for system, control, label in product(systems, blind, labels):
        own, other = scores[system][label].score, scores[control][label].score
        if own is not None and other is not None and own <= other:
            yield Unbeaten(system, control, label)
