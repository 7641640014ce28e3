"""CIDEr-D (Vedantam, Zitnick and Parikh 2015), with the results of pycocoevalcap's."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from nlgkit import Corpus, Metric, Undefined
from nlgkit.eval.metrics.ngrams import BATCH, Floats, Texts, tokenized

ORDERS = 4
SIGMA = 6.0  # of the Gaussian penalty on the difference in length
SCALE = 10 * 100  # CIDEr-D's own factor of 10, shown times 100
# An n-gram's weight depends on every item, so a large set is split by n-gram to save memory.
MOST_PARTS = 16


class Cider(Metric):
    """Cosine of TF-IDF weighted n-grams, as pycocoevalcap's CIDEr-D."""

    name = "cider"

    def statistics(self, texts: Sequence[str], corpus: Corpus) -> Floats:
        if len({frozenset(item.references) for item in corpus.items}) < 2:
            raise Undefined(
                "CIDEr weighs an n-gram by how rare it is among the items, "
                "so it needs at least two items with different references"
            )
        laid = Texts(tokenized(corpus, texts))
        # pycocoevalcap takes the number of bigrams as the length.
        length = np.maximum(laid.lengths - 1, 0)
        gap = length - length[laid.hypothesis][laid.item]
        similarity = _cosines(laid) * np.exp(-(gap**2) / (2 * SIGMA**2))
        scores = np.bincount(laid.item, similarity) / np.bincount(laid.item, laid.is_reference)
        return np.column_stack([SCALE * scores, np.ones(len(scores))])

    def settings(self, corpus: Corpus) -> dict[str, object]:
        fixed = {"variant": "D", "order": ORDERS, "sigma": SIGMA}
        return {**fixed, "idf": f"{len(corpus.items)}-items", "tok": corpus.tokenizer}


def _cosines(texts: Texts) -> Floats:
    """Each reference's clipped cosine with its hypothesis, as a mean over the orders."""
    products, squares = np.zeros((2, ORDERS, len(texts.lengths)))
    parts = min(MOST_PARTS, 1 + int(texts.lengths.sum()) // BATCH)
    for part in range(parts):
        for order, table in enumerate(texts.tables(ORDERS, part, parts)):
            referenced = np.maximum.reduceat(table.in_reference, table.starts) > 0
            items = np.bincount(table.gram[table.starts], referenced)
            weight = (np.log(len(texts.hypothesis) / np.maximum(items, 1)) ** 2)[table.gram]
            clipped = np.minimum(table.in_hypothesis, table.in_reference)
            products[order] += texts.per_text(table, clipped * table.in_reference * weight)
            squares[order] += texts.per_text(table, table.count**2 * weight)
    norms = np.sqrt(squares * squares[:, texts.hypothesis[texts.item]])
    cosines = np.divide(products, norms, out=np.zeros_like(norms), where=norms > 0)
    mean: Floats = cosines.mean(axis=0)
    return mean
