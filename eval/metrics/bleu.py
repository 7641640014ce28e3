"""BLEU-1 to 4, plain and with full credit for synonyms, as in Table 1 of Baby Talk."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from nlgkit import Corpus, Metric
from nlgkit.eval import precision
from nlgkit.eval.ngrams import Ints
from nlgkit.eval.synonyms.matching import matched_ngrams


class Bleu(Metric):
    order: ClassVar[int]

    def statistics(self, texts: Sequence[str], corpus: Corpus) -> Ints:
        return corpus.once(_plain_counts, tuple(texts))

    def combine(self, totals: Sequence[float]) -> float:
        return precision.bleu(totals, self.order)

    def settings(self, corpus: Corpus) -> dict[str, object]:
        return {"order": self.order, "tok": corpus.tokenizer, "smooth": "exp", "syn": "none"}


class SynonymBleu(Bleu):
    def statistics(self, texts: Sequence[str], corpus: Corpus) -> Ints:
        return corpus.once(_synonym_counts, tuple(texts))

    def settings(self, corpus: Corpus) -> dict[str, object]:
        return super().settings(corpus) | {"syn": corpus.synonyms().signature}


def _plain_counts(corpus: Corpus, texts: Sequence[str]) -> Ints:
    return precision.counts(precision.tokenized(corpus, texts))


def _synonym_counts(corpus: Corpus, texts: Sequence[str]) -> Ints:
    rows, synonyms = corpus.once(_plain_counts, texts).copy(), corpus.synonyms()
    for row, (words, *references) in zip(rows, precision.tokenized(corpus, texts), strict=True):
        if matched := matched_ngrams(words, references, synonyms, precision.ORDERS):
            row[precision.MATCHED] = list(map(max, row[precision.MATCHED], matched))
    return rows


def _variant(base: type[Bleu], order: int, suffix: str, how: str) -> type[Metric]:
    doc = f"Precision of word n-grams up to order {order}, {how}."
    attributes = {"name": f"bleu-{order}{suffix}", "order": order, "__doc__": doc}
    cls = type(f"{base.__name__}{order}", (base,), attributes | {"__module__": __name__})
    globals()[cls.__name__] = cls  # so that scores can come back from a worker process
    return cls


BLEU_METRICS = [
    _variant(base, order, suffix, how)
    for base, suffix, how in [(Bleu, "", "as sacreBLEU's"), (SynonymBleu, "-syn", "with synonyms")]
    for order in range(1, precision.ORDERS + 1)
]
