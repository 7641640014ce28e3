"""PARENT (Dhingra et al. 2019): an n-gram counts if a reference has it, or the facts its words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from math import prod
from statistics import fmean
from typing import Literal

from nlgkit import Corpus, Metric, Scene, UsageError
from nlgkit.eval.metrics.ngrams import Gram, ngrams
from nlgkit.eval.metrics.rouge import common_subsequences

ORDERS = 4
# What stands for a precision or recall of 0, as in the authors' script.
SMOOTHING = 1e-5

Words = tuple[str, ...]


class Parent(Metric):
    """F-score of n-grams against a reference and the facts together, as PARENT's."""

    name = "parent"
    needs = ("references", "scenes")
    default = False

    def __init__(
        self, part: Literal["f", "precision", "recall"] = "f", table_weight: float = 0.5
    ) -> None:
        if not 0 <= table_weight <= 1:
            raise UsageError(f"parent: table_weight must be from 0 to 1, not {table_weight}")
        self._part, self._weight = part, table_weight

    def statistics(self, texts: Sequence[str], corpus: Corpus) -> list[tuple[float, float]]:
        rows = []
        for text, item in zip(texts, corpus.items, strict=True):
            assert item.scene
            words, table = corpus.tokens(text.lower()), _table(item.scene, corpus)
            references = [corpus.tokens(reference.lower()) for reference in item.references]
            scores = _best(words, references, table, self._weight)
            rows.append((100 * scores[("f", "precision", "recall").index(self._part)], 1.0))
        return rows

    def settings(self, corpus: Corpus) -> dict[str, object]:
        variant = {"part": self._part, "entail": "overlap", "lambda": self._weight}
        return {**variant, "order": ORDERS, "tok": corpus.tokenizer, "case": "lc"}


def _table(scene: Scene, corpus: Corpus) -> list[Words]:
    """Each fact's subject and object, as the file spells them."""
    records = [(a, b) for a, _, b in scene.triples()] + [(e,) for e in scene.unrelated()]
    written = (
        " ".join(w for e in own for w in (*e.modifiers, e.narrowest, e.action or ""))
        for own in records
    )
    return list(filter(None, (corpus.tokens(text.lower().replace('"', " ")) for text in written)))


def _best(
    words: Words, references: Sequence[Words], table: Sequence[Words], weight: float
) -> tuple[float, float, float]:
    """F-score, precision and recall, against the reference that gives the best F-score."""
    values = {word for record in table for word in record}

    def entailed(gram: Gram) -> float:
        return sum(word in values for word in gram) / len(gram)

    shared = zip(common_subsequences(words, table), table, strict=True)
    # An empty scene has nothing to recall.
    of_table = fmean([n / len(record) for n, record in shared] or [1.0]) or SMOOTHING
    own = [ngrams(words, order + 1) for order in range(ORDERS)]
    scores = []
    for reference in references:
        precisions, recalls = [], []
        for order, grams in enumerate(own, 1):
            theirs = ngrams(reference, order)
            both: Counter[Gram] = grams & theirs
            credit = both.total() + sum(n * entailed(g) for g, n in (grams - both).items())
            precisions.append(credit / grams.total() if grams else 0.0)
            found, wanted = (sum(n * entailed(g) for g, n in c.items()) for c in (both, theirs))
            recalls.append(found / wanted if wanted else 1.0)
        precision = _mean(precisions)
        recall = (_mean(recalls) or SMOOTHING) ** (1 - weight) * of_table**weight
        scores.append((2 * precision * recall / (precision + recall + 1e-8), precision, recall))
    return max(scores, key=lambda score: score[0])


def _mean(by_order: Sequence[float]) -> float:
    """Geometric. With no word in common it is 0, and the higher orders are smoothed."""
    return float(prod([by_order[0], *(x or SMOOTHING for x in by_order[1:])]) ** (1 / ORDERS))
