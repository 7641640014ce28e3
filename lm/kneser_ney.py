"""Interpolated modified Kneser-Ney estimation (Chen and Goodman, 1998), on arrays of word ids.

    p(w | c) = (a(cw) - D(a(cw))) / sum_v a(cv)  +  b(c) * p(w | c without its first word)

`a` is the adjusted count, `D` the discount for counts of 1, 2, and 3 or more, and the back-off
weight `b(c)` is whatever the first terms leave over. A pruned n-gram leaves all its share.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nlgkit.lm.arpa import END, NEVER, START, UNKNOWN, Section

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

# For a corpus too small or too repetitive to give discounts. lmplz falls back on the same.
FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)
_UNKNOWN, _START, _END = range(3)


@dataclass(frozen=True)
class Estimate:
    sections: list[Section]
    discounts: list[tuple[float, float, float] | None]  # None where the fallback was used
    sentences: int
    words: int


@dataclass(frozen=True)
class _Grams:
    """The distinct n-grams of one order. `context` and `suffix` point into the order below."""

    context: Ints
    word: Ints
    suffix: Ints
    count: Ints
    opens: NDArray[np.bool_]  # whether it begins with <s>


def estimate(sentences: Iterable[Sequence[str]], order: int, min_count: int) -> Estimate:
    """Words seen under `min_count` times become <unk>, and such n-grams are left out."""
    vocabulary, text = _encode(sentences, min_count)
    grams = _count(text, len(vocabulary), order)
    lower: Floats = np.array([1 / (len(vocabulary) - 1)])  # uniform over all words but <s>
    probabilities, backoffs, kept, discounts = [], [], [], []
    for n, these in enumerate(grams, 1):
        counts = _adjusted(these, grams[n] if n < order else None)
        if n == 1:
            counts[_START] = 0
        found = _discounts(counts)
        keep = these.count >= (min_count if n > 1 else 0)
        discount = np.array([0, *(found or FALLBACK_DISCOUNTS)])[np.minimum(counts, 3)]
        totals = np.bincount(these.context, counts, len(lower))
        own = keep * (counts - discount) / np.maximum(totals, 1)[these.context]
        backoff = 1 - np.bincount(these.context, own, len(lower))
        lower = own + backoff[these.context] * lower[these.suffix]
        probabilities.append(np.log10(lower))
        backoffs.append(np.log10(backoff))
        kept.append(keep)
        discounts.append(found)
    probabilities[0][_START] = NEVER
    backoffs = [*backoffs[1:], np.zeros(len(lower))]  # a weight belongs to the context
    sections = [
        Section(names, p[keep].tolist(), b[keep].tolist())
        for names, p, b, keep in zip(
            _spell(grams, kept, vocabulary), probabilities, backoffs, kept, strict=True
        )
    ]
    count = int(grams[0].count[_START])
    return Estimate(sections, discounts, count, len(text) - 2 * count)


def _encode(sentences: Iterable[Sequence[str]], min_count: int) -> tuple[list[str], Ints]:
    ids = {UNKNOWN: _UNKNOWN, START: _START, END: _END}
    stream = array("q")
    for words in sentences:
        stream.extend([_START, *(ids.setdefault(word, len(ids)) for word in words), _END])
    text = np.array(stream, dtype=np.int64)
    known = np.bincount(text, minlength=len(ids)) >= min_count
    known[: _END + 1] = True
    vocabulary = [word for word, keep in zip(ids, known, strict=True) if keep]
    return vocabulary, np.where(known, np.cumsum(known) - 1, _UNKNOWN)[text]


def _count(text: Ints, size: int, order: int) -> list[_Grams]:
    words, empty = np.arange(size), np.zeros(size, dtype=np.int64)
    grams = [_Grams(empty, words, empty, np.bincount(text, minlength=size), words == _START)]
    at = np.arange(len(text))  # where the n-grams of the current order end
    ending = text.copy()  # the id of the n-gram that ends at each of those places
    for _ in range(order - 1):
        at = at[text[at] != _END] + 1
        keys, first, ids, counts = np.unique(
            ending[at - 1] * size + text[at],
            return_index=True,
            return_inverse=True,
            return_counts=True,
        )
        context, word = np.divmod(keys, size)
        grams.append(_Grams(context, word, ending[at[first]], counts, grams[-1].opens[context]))
        ending[at] = ids
    return grams


def _adjusted(grams: _Grams, longer: _Grams | None) -> Ints:
    """Below the top order, count the distinct words that come before, where any can."""
    if longer is None:
        return grams.count.copy()
    before = np.bincount(longer.suffix, minlength=len(grams.count))
    return np.where(grams.opens, grams.count, before)


def _discounts(counts: Ints) -> tuple[float, float, float] | None:
    n1, n2, n3, n4 = (int(np.count_nonzero(counts == k)) for k in (1, 2, 3, 4))
    if not (n1 and n2 and n3):
        return None
    y = n1 / (n1 + 2 * n2)
    found = (1 - 2 * y * n2 / n1, 2 - 3 * y * n3 / n2, 3 - 4 * y * n4 / n3)
    return found if min(found) > 0 else None


def _spell(
    grams: list[_Grams], kept: list[NDArray[np.bool_]], vocabulary: list[str]
) -> list[list[str]]:
    """The words of each kept n-gram. Its context is as common as it is, and so was kept too."""
    spelt = [dict(enumerate(vocabulary))]
    for these, keep in zip(grams[1:], kept[1:], strict=True):
        rows = (np.flatnonzero(keep), these.context[keep], these.word[keep])
        spelt.append(
            {
                id: f"{spelt[-1][context]} {vocabulary[word]}"
                for id, context, word in zip(*(row.tolist() for row in rows), strict=True)
            }
        )
    return [list(names.values()) for names in spelt]
