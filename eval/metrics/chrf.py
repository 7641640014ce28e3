"""chrF++ (Popović 2017), with the results of sacreBLEU's and a fraction of its time."""

from __future__ import annotations

import string
import sys
from collections.abc import Sequence

import numpy as np

from nlgkit import Corpus, Metric
from nlgkit.eval.metrics.ngrams import Floats, Texts, batches, tokenized

CHARACTER_ORDERS = 6
WORD_ORDERS = 2
BETA = 2


class Chrf(Metric):
    """F-score of character and word n-grams on the raw text, as sacreBLEU's chrF++."""

    name = "chrf++"

    def statistics(self, texts: Sequence[str], corpus: Corpus) -> Floats:
        characters = tokenized(corpus, texts, _characters)
        words = tokenized(corpus, texts, _words)
        return np.concatenate(
            [_best_rows(Texts(characters[at]), Texts(words[at])) for at in batches(characters)]
        )

    def combine(self, totals: Sequence[float]) -> float:
        return _f_score(totals)

    def settings(self, corpus: Corpus) -> dict[str, object]:
        orders = {"nc": CHARACTER_ORDERS, "nw": WORD_ORDERS, "beta": BETA}
        return {"case": "mixed", "eff": "yes", **orders, "space": "no"}


def _characters(text: str) -> str:
    return "".join(text.split())


def _words(text: str) -> tuple[str, ...]:
    """chrF++ splits one mark off a word: the last, or else the first."""
    words: list[str] = []
    for word in text.split():
        if len(word) > 1 and word[-1] in string.punctuation:
            words += [word[:-1], word[-1]]
        elif len(word) > 1 and word[0] in string.punctuation:
            words += [word[0], word[1:]]
        else:
            words.append(word)
    return tuple(map(sys.intern, words))


def _best_rows(characters: Texts, words: Texts) -> Floats:
    """For each item, the counts against the reference that gives it the best score."""
    rows = np.column_stack([*_counts(characters, CHARACTER_ORDERS), *_counts(words, WORD_ORDERS)])
    scores = np.array([_f_score(row) for row in rows.tolist()])
    return rows[words.best_reference(-scores)]


def _counts(texts: Texts, orders: int) -> list[Floats]:
    """Three columns an order: the n-grams of the hypothesis, of the reference, and of both."""
    columns = []
    for order, table in enumerate(texts.tables(orders)):
        own = np.maximum(texts.lengths - order, 0).astype(np.float64)
        # An order that the reference is too short for does not count against the hypothesis.
        hypothesis = own[texts.hypothesis][texts.item] * (own > 0)
        shared = texts.per_text(table, np.minimum(table.in_hypothesis, table.in_reference))
        columns += [hypothesis, own, shared]
    return columns


def _f_score(counts: Sequence[float]) -> float:
    precision = recall = 0.0
    orders = 0
    for hypothesis, reference, shared in zip(counts[::3], counts[1::3], counts[2::3], strict=True):
        if hypothesis and reference:
            precision += shared / hypothesis
            recall += shared / reference
            orders += 1
    if not precision:
        return 0.0
    precision, recall = precision / orders, recall / orders
    return 100 * ((1 + BETA**2) * precision * recall / (BETA**2 * precision + recall))
