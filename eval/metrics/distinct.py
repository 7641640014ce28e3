"""Distinct-n (Li et al. 2016): how varied a system's texts are, taken all together."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from nlgkit import Corpus, SetMetric, Undefined
from nlgkit.eval.metrics.ngrams import ngrams

#: A text's different n-grams, by number, and how many it has in all.
Part = tuple[frozenset[int], int]


class Distinct1(SetMetric):
    """Different words for each 100 words, over all the texts."""

    name = "distinct-1"
    needs = ()
    default = False
    order: ClassVar[int] = 1

    def parts(self, texts: Sequence[str], corpus: Corpus) -> list[Part]:
        numbers: dict[tuple[str, ...], int] = {}
        each = (ngrams(corpus.tokens(text), self.order) for text in texts)
        return [
            (frozenset(numbers.setdefault(gram, len(numbers)) for gram in grams), grams.total())
            for grams in each
        ]

    def score_set(self, parts: Sequence[Part]) -> float:
        if not (total := sum(count for _, count in parts)):
            raise Undefined(f"no text has {'two words' if self.order > 1 else 'a word'}")
        return 100 * len(set[int]().union(*(grams for grams, _ in parts))) / total

    def settings(self, corpus: Corpus) -> dict[str, object]:
        return {"over": "set", "per": "n-grams", "tok": corpus.tokenizer}


class Distinct2(Distinct1):
    """Different bigrams for each 100 bigrams, over all the texts."""

    name = "distinct-2"
    order = 2
