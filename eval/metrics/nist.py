"""NIST (Doddington 2002): matched n-grams, each weighed by how much it tells."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import Literal

from nlgkit import Corpus, Metric
from nlgkit.eval.metrics.ngrams import Gram, ngrams, tokenized

ORDERS = 5
# A text of two thirds of the references' length gets half its score.
_BETA = math.log(0.5) / math.log(1.5) ** 2


class Nist(Metric):
    """Information in the matched n-grams up to order 5, as mteval's NIST. Not times 100."""

    name = "nist"
    default = False

    def __init__(self, variant: Literal["mteval", "nltk"] = "mteval") -> None:
        self._variant = variant

    def statistics(self, texts: Sequence[str], corpus: Corpus) -> list[list[float]]:
        """The information and the n-grams of each order; then three numbers for the lengths."""
        information, pooled = corpus.once(_information), corpus.once(_pooled)
        rows = []
        for (words, *references), most in zip(tokenized(corpus, texts), pooled, strict=True):
            own = [ngrams(words, order + 1) for order in range(ORDERS)]
            if self._variant == "mteval":
                gained = [_gain(grams, most, information) for grams in own]
                lengths = [sum(map(len, references)), len(references), 1]
            else:
                best = [
                    max((_gain(grams, ngrams(r, n), information), len(r)) for r in references)
                    for n, grams in enumerate(own, 1)
                ]
                gained, lengths = [gain for gain, _ in best], [sum(n for _, n in best), ORDERS, 1]
            rows.append([*gained, *(grams.total() for grams in own), *lengths])
        return rows

    def combine(self, totals: Sequence[float]) -> float:
        gained, possible = totals[:ORDERS], totals[ORDERS : 2 * ORDERS]
        length, references, items = totals[2 * ORDERS :]
        if not (possible[0] and length):
            return 0.0
        ratio = min(1.0, possible[0] * references / items / length)
        precision = sum(gain / max(count, 1) for gain, count in zip(gained, possible, strict=True))
        return precision * math.exp(_BETA * math.log(ratio) ** 2)

    def settings(self, corpus: Corpus) -> dict[str, object]:
        return {"variant": self._variant, "order": ORDERS, "tok": corpus.tokenizer}


def _gain(own: Counter[Gram], other: Counter[Gram], information: dict[Gram, float]) -> float:
    return sum(information[gram] * count for gram, count in (own & other).items())


def _grams(text: str, corpus: Corpus) -> Counter[Gram]:
    words = corpus.tokens(text)
    return Counter({g: n for order in range(ORDERS) for g, n in ngrams(words, order + 1).items()})


def _pooled(corpus: Corpus) -> list[Counter[Gram]]:
    """For each item, the most that any one reference has of each n-gram."""
    return [reduce(or_, (_grams(r, corpus) for r in item.references)) for item in corpus.items]


def _information(corpus: Corpus) -> dict[Gram, float]:
    """How surprising each n-gram's last word is after the others, over all the references."""
    counts: Counter[Gram] = Counter()
    for item in corpus.items:
        for reference in item.references:
            counts.update(_grams(reference, corpus))
            counts[()] += len(corpus.tokens(reference))
    return {gram: math.log2(counts[gram[:-1]] / count) for gram, count in counts.items() if gram}
