"""The n-grams that texts share with their references, counted for a whole set at once.

BLEU, chrF++ and CIDEr all start from one table, with a row for each n-gram of each text. Sorted
by n-gram and then by text, it puts a hypothesis and its references side by side.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from nlgkit import Corpus

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
#: A hypothesis and then its references, each as words, or as a string of characters.
Group = Sequence[Sequence[str]]
Gram = tuple[str, ...]
Splitter = Callable[[str], Sequence[str]]

# Words or characters counted at once: few enough that the table stays in the processor's cache.
BATCH = 20_000


@dataclass(frozen=True)
class NgramTable:
    """The n-grams of one order. Each array but `starts` has an entry a row."""

    gram: Ints
    text: Ints
    count: Ints
    #: The count of the same n-gram in the hypothesis of the row's item.
    in_hypothesis: Ints
    #: The count if the row is a reference's, and 0 if it is a hypothesis's.
    in_reference: Ints
    #: The first row of each run of rows that share an n-gram and an item.
    starts: Ints


class Texts:
    """Groups of texts laid end to end, and numbered in that order."""

    def __init__(self, groups: Sequence[Group]) -> None:
        texts = list(chain.from_iterable(groups))
        sizes = np.fromiter(map(len, groups), np.int64, len(groups))
        self.lengths: Ints = np.fromiter(map(len, texts), np.int64, len(texts))
        #: The item of each text, and the hypothesis of each item.
        self.item: Ints = np.repeat(np.arange(len(groups)), sizes)
        self.hypothesis: Ints = np.cumsum(sizes) - sizes
        self.is_reference = self.hypothesis[self.item] != np.arange(len(texts))
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._units = np.fromiter(map(numbers.__getitem__, chain.from_iterable(texts)), np.int64)
        self._kinds = len(numbers)

    def tables(self, orders: int, part: int = 0, parts: int = 1) -> Iterator[NgramTable]:
        """The table of each order up to `orders`, or one of its parts. Parts share no n-gram."""
        # An entry for each place where an n-gram starts: its text, the units left, its number.
        place = np.flatnonzero(self._units % parts == part)
        text = np.repeat(np.arange(len(self.lengths)), self.lengths)[place]
        left = np.cumsum(self.lengths)[text] - place
        gram = np.zeros_like(place)
        for order in range(orders):
            fits = np.flatnonzero(left > order)
            keys = gram[fits] * self._kinds + self._units[place[fits] + order]
            # A stable sort keeps each n-gram's texts in order.
            rank = np.argsort(keys, kind="stable")
            gram = np.cumsum(_changes(keys[rank])) - 1
            fits = fits[rank]
            place, text, left = place[fits], text[fits], left[fits]
            yield self._table(gram, text)

    def per_text(self, table: NgramTable, values: Ints | Floats) -> Floats:
        """The sum of the rows' values, for each text."""
        return np.bincount(table.text, values, len(self.lengths)).astype(np.float64)

    def best_reference(self, *costs: Ints | Floats) -> Ints:
        """For each item, the first reference that is lowest by the costs, taken in order."""
        ranked = np.lexsort((*reversed(costs), ~self.is_reference, self.item))
        return ranked[self.hypothesis]

    def _table(self, gram: Ints, text: Ints) -> NgramTable:
        rows = np.flatnonzero(_changes(gram) | _changes(text))
        counts = np.diff(rows, append=len(gram))
        gram, text = gram[rows], text[rows]
        in_reference = counts * self.is_reference[text]
        opens = _changes(gram) | _changes(self.item[text])
        starts = np.flatnonzero(opens)
        in_hypothesis = (counts - in_reference)[starts][np.cumsum(opens) - 1]
        return NgramTable(gram, text, counts, in_hypothesis, in_reference, starts)


def ngrams(words: Sequence[str], order: int) -> Counter[Gram]:
    """Those of one text, for a metric that weighs each by its own words."""
    return Counter(zip(*(words[at:] for at in range(order)), strict=False))


def tokenized(corpus: Corpus, texts: Sequence[str], split: Splitter | None = None) -> list[Group]:
    """Each text's words, followed by its references' words. `split` overrides the tokenizer."""
    split = split or corpus.tokens
    references = corpus.once(_split_references, split)
    return [(split(text), *rest) for text, rest in zip(texts, references, strict=True)]


def _split_references(corpus: Corpus, split: Splitter) -> list[Group]:
    return [tuple(map(split, item.references)) for item in corpus.items]


def batches(groups: Sequence[Group]) -> Iterator[slice]:
    """The groups a batch at a time, for counts in which no item depends on another."""
    start = size = 0
    for end, group in enumerate(groups, 1):
        size += sum(map(len, group))
        if size >= BATCH or end == len(groups):
            yield slice(start, end)
            start, size = end, 0


def _changes(values: Ints) -> NDArray[np.bool_]:
    changed = np.ones(len(values), dtype=bool)
    np.not_equal(values[1:], values[:-1], out=changed[1:])
    return changed
