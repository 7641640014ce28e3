"""ROUGE-L (Lin 2004), with the results of pycocoevalcap's."""

from __future__ import annotations

from collections.abc import Sequence

from nlgkit import Corpus, Metric
from nlgkit.eval.metrics.ngrams import tokenized

BETA = 1.2
# Words of a hypothesis handled at once. It bounds the memory that a very long text takes.
BLOCK = 8192


class RougeL(Metric):
    """F-score of the longest common subsequence, as pycocoevalcap's ROUGE-L."""

    name = "rouge-l"

    def statistics(self, texts: Sequence[str], corpus: Corpus) -> list[tuple[float, float]]:
        return [(_f_score(group[0], group[1:]), 1.0) for group in tokenized(corpus, texts)]

    def settings(self, corpus: Corpus) -> dict[str, object]:
        return {"beta": BETA, "tok": corpus.tokenizer}


def _f_score(words: Sequence[str], references: Sequence[Sequence[str]]) -> float:
    lengths = common_subsequences(words, references)
    if not any(lengths):
        return 0.0
    # The best precision and the best recall may come from different references.
    precision = max(lengths) / len(words)
    recall = max(n / len(other) for n, other in zip(lengths, references, strict=True) if n)
    return 100 * ((1 + BETA**2) * precision * recall / (recall + BETA**2 * precision))


def common_subsequences(words: Sequence[str], others: Sequence[Sequence[str]]) -> list[int]:
    """The length of the longest subsequence that `words` shares with each of the others.

    A row of the usual table is one integer, with a zero bit wherever the row steps up
    (Crochemore et al. 2001), so a whole row costs one addition.
    """
    lengths = [0] * len(others)
    carries = [bytearray(len(other)) for other in others]
    for start in range(0, len(words), BLOCK):
        block = words[start : start + BLOCK]
        places: dict[str, int] = {}
        for at, word in enumerate(block):
            places[word] = places.get(word, 0) | 1 << at
        for which, other in enumerate(others):
            lengths[which] += _steps(places, len(block), other, carries[which])
    return lengths


def _steps(places: dict[str, int], width: int, other: Sequence[str], carries: bytearray) -> int:
    """The steps in one block of the last row. Each addition's carry is left for the next block."""
    row = ones = (1 << width) - 1
    for at, word in enumerate(other):
        if word in places or carries[at]:
            matches = row & places.get(word, 0)
            total = row + matches + carries[at]
            carries[at] = total >> width
            row = (total & ones) | (row - matches)
    return width - row.bit_count()
