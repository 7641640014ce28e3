"""BLEU's clipped n-gram precision (Papineni et al. 2002), for the metrics and the controls."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from sacrebleu.metrics.bleu import BLEU

from nlgkit.eval.ngrams import Group, Ints, Texts, batches
from nlgkit.plugin.base import Corpus

ORDERS = 4
# A row of counts: the hypothesis's length, the closest reference's, the matched n-grams of each
# order, and all the n-grams of each order.
MATCHED = slice(2, 2 + ORDERS)
POSSIBLE = slice(2 + ORDERS, 2 + 2 * ORDERS)


def tokenized(corpus: Corpus, texts: Sequence[str]) -> list[Group]:
    """Each text's words, followed by its references' words."""
    references = corpus.once(_tokenized_references)
    return [(corpus.tokens(text), *rest) for text, rest in zip(texts, references, strict=True)]


def counts(groups: Sequence[Group]) -> Ints:
    """One row of counts a group."""
    return np.concatenate([_counts(Texts(groups[part])) for part in batches(groups)])


def bleu(totals: Sequence[float], order: int) -> float:
    """BLEU up to `order` from summed rows, by sacreBLEU's own formula and default smoothing."""
    whole = list(map(round, totals))
    result = BLEU.compute_bleu(
        whole[MATCHED][:order],
        whole[POSSIBLE][:order],
        whole[0],
        whole[1],
        smooth_method="exp",
        max_ngram_order=order,
    )
    return min(result.score, 100.0)  # exp(log(100)) is a little over


def _tokenized_references(corpus: Corpus) -> list[Group]:
    return [tuple(map(corpus.tokens, item.references)) for item in corpus.items]


def _counts(texts: Texts) -> Ints:
    length = texts.lengths[texts.hypothesis]
    closest = texts.best_reference(abs(texts.lengths - length[texts.item]), texts.lengths)
    matched = []
    for table in texts.tables(ORDERS):
        most = np.maximum.reduceat(table.in_reference, table.starts)
        clipped = np.minimum(table.in_hypothesis[table.starts], most)
        matched.append(np.bincount(texts.item[table.text[table.starts]], clipped, len(length)))
    possible = [np.maximum(length - order, 0) for order in range(ORDERS)]
    return np.column_stack([length, texts.lengths[closest], *matched, *possible]).astype(np.int64)
