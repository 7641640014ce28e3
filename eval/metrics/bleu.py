"""BLEU-1 to 4 (Papineni et al. 2002), plain and with synonyms, as in Table 1 of Baby Talk.

With synonyms, exact matches are made first. The n-grams left over on both sides are then paired
off, as many as can be, so that each n-gram of the references is still used once.
"""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import ClassVar

import numpy as np
from sacrebleu.metrics.bleu import BLEU

from nlgkit import Corpus, Metric
from nlgkit.eval.metrics.ngrams import Floats, Gram, Ints, Texts, batches, ngrams, tokenized
from nlgkit.eval.synonyms.table import Synonyms

ORDERS = 4
# A row of counts: the hypothesis's length, the closest reference's, the matched n-grams of each
# order, and all the n-grams of each order.
MATCHED = slice(2, 2 + ORDERS)
POSSIBLE = slice(2 + ORDERS, 2 + 2 * ORDERS)

Words = Sequence[str]


class Bleu(Metric):
    order: ClassVar[int]

    def statistics(self, texts: Sequence[str], corpus: Corpus) -> Ints:
        return corpus.once(_plain_counts, tuple(texts))

    def combine(self, totals: Sequence[float]) -> float:
        return self._score(totals, effective_order=False)

    def combine_item(self, row: Sequence[float]) -> float:
        """As in sacreBLEU's sentence BLEU, orders that the text is too short for do not count."""
        return self._score(row, effective_order=True)

    def _combine_rows(self, totals: Floats) -> Floats:
        """`combine` for many sets at once, which is most of a bootstrap's work."""
        matched, possible = (totals[:, part][:, : self.order] for part in (MATCHED, POSSIBLE))
        smoothed = np.where(matched > 0, matched, 0.5 ** np.cumsum(matched == 0, axis=1))
        precision = np.log(smoothed / np.maximum(possible, 1)).mean(axis=1)
        brevity = np.minimum(0, 1 - totals[:, 1] / np.maximum(totals[:, 0], 1))
        scored = matched.any(axis=1) & possible.all(axis=1)
        return np.where(scored, 100 * np.exp(precision + brevity), 0.0)

    def _score(self, totals: Sequence[float], *, effective_order: bool) -> float:
        """By sacreBLEU's own formula and default smoothing."""
        whole = list(map(round, totals))
        result = BLEU.compute_bleu(
            whole[MATCHED][: self.order],
            whole[POSSIBLE][: self.order],
            whole[0],
            whole[1],
            smooth_method="exp",
            effective_order=effective_order,
            max_ngram_order=self.order,
        )
        return min(result.score, 100.0)  # exp(log(100)) is a little over

    def settings(self, corpus: Corpus) -> dict[str, object]:
        orders = {"order": self.order} | ({"eff": "items"} if self.order > 1 else {})
        return {**orders, "tok": corpus.tokenizer, "smooth": "exp", "syn": "none"}


class SynonymBleu(Bleu):
    def statistics(self, texts: Sequence[str], corpus: Corpus) -> Ints:
        return corpus.once(_synonym_counts, tuple(texts))

    def settings(self, corpus: Corpus) -> dict[str, object]:
        return super().settings(corpus) | {"syn": corpus.synonyms().signature}


def _variant(base: type[Bleu], order: int, suffix: str, how: str) -> type[Metric]:
    doc = f"Precision of word n-grams up to order {order}, {how}."
    attributes = {"name": f"bleu-{order}{suffix}", "order": order, "__doc__": doc}
    cls = type(f"{base.__name__}{order}", (base,), attributes | {"__module__": __name__})
    globals()[cls.__name__] = cls  # so that scores can come back from a worker process
    return cls


BLEU_METRICS = [
    _variant(base, order, suffix, how)
    for base, suffix, how in [(Bleu, "", "as sacreBLEU's"), (SynonymBleu, "-syn", "with synonyms")]
    for order in range(1, ORDERS + 1)
]


def _plain_counts(corpus: Corpus, texts: Sequence[str]) -> Ints:
    """One row of counts an item."""
    groups = tokenized(corpus, texts)
    return np.concatenate([_counts(Texts(groups[part])) for part in batches(groups)])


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


def _synonym_counts(corpus: Corpus, texts: Sequence[str]) -> Ints:
    rows, synonyms = corpus.once(_plain_counts, texts).copy(), corpus.synonyms()
    for row, (words, *references) in zip(rows, tokenized(corpus, texts), strict=True):
        if matched := matched_ngrams(words, references, synonyms, ORDERS):
            row[MATCHED] = list(map(max, row[MATCHED], matched))
    return rows


def matched_ngrams(
    words: Words, references: Sequence[Words], synonyms: Synonyms, orders: int
) -> list[int] | None:
    """How many n-grams of each order match, or None where synonyms can change nothing."""
    results = []
    if alike := synonyms.among(words, chain.from_iterable(references)):
        results.append(_matched(words, references, alike, orders))
    if reworded := synonyms.reworded(references, words):
        alike = synonyms.among(words, chain.from_iterable(reworded))
        results.append(_matched(words, reworded, alike, orders))
    return [max(counts) for counts in zip(*results, strict=True)] or None


def _matched(
    words: Words, references: Sequence[Words], alike: Mapping[str, Words], orders: int
) -> list[int]:
    matched = [0] * orders
    # For each n-gram of the text, the n-grams of the references that say the same.
    variants: dict[Gram, list[Gram]] = {(): [()]}
    for order in range(1, orders + 1):
        own = ngrams(words, order)
        each = [ngrams(reference, order) for reference in references]
        known = set().union(*each)
        variants = {
            gram: found
            for gram in own
            if (found := _extended(variants.get(gram[:-1], ()), gram[-1], alike, known))
        }
        if not variants:
            break
        matched[order - 1] = _clipped(own, each, variants)
    return matched


def _extended(
    starts: Sequence[Gram], word: str, alike: Mapping[str, Words], known: set[Gram]
) -> list[Gram]:
    grams = ((*start, last) for start in starts for last in (word, *alike.get(word, ())))
    return [gram for gram in grams if gram in known]


def _clipped(
    own: Counter[Gram], each: Sequence[Counter[Gram]], variants: Mapping[Gram, Sequence[Gram]]
) -> int:
    spare = {
        gram: max([counts.get(gram, 0) for counts in each])
        for gram in chain.from_iterable(variants.values())
    }
    exact, wanted = 0, {}
    for gram, others in variants.items():
        used = min(own[gram], spare.get(gram, 0))
        exact += used
        if used:
            spare[gram] -= used
        if own[gram] > used:
            # Repeating a word earns no more than one reference's uses of it and its synonyms.
            most = max(sum(counts.get(other, 0) for other in others) for counts in each)
            wanted[gram] = min(own[gram], most) - used
    return exact + most_pairs(wanted, spare, variants)


def most_pairs(
    wanted: Mapping[Gram, int], spare: Mapping[Gram, int], links: Mapping[Gram, Sequence[Gram]]
) -> int:
    """The size of a largest matching. Being a synonym is not transitive, so greed falls short."""
    free = dict(spare)
    holders: defaultdict[Gram, Counter[Gram]] = defaultdict(Counter)
    pairs = 0
    for gram, count in wanted.items():
        for _ in range(count):
            if not _augment(gram, free, holders, links):
                break
            pairs += 1
    return pairs


def _augment(
    start: Gram,
    free: dict[Gram, int],
    holders: defaultdict[Gram, Counter[Gram]],
    links: Mapping[Gram, Sequence[Gram]],
) -> bool:
    """Finds `start` a partner, moving earlier n-grams to other partners if need be."""
    seen: set[Gram] = set()
    # Each entry is an n-gram in need, and the (taker, partner, giver) moves that led to it.
    queue: deque[tuple[Gram, list[tuple[Gram, Gram, Gram]]]] = deque([(start, [])])
    while queue:
        gram, moves = queue.popleft()
        for partner in links[gram]:
            if free[partner]:
                free[partner] -= 1
                holders[partner][gram] += 1
                for taker, passed, giver in moves:
                    holders[passed][taker] += 1
                    holders[passed][giver] -= 1
                return True
            if partner not in seen:
                seen.add(partner)
                queue += ((giver, [*moves, (gram, partner, giver)]) for giver in +holders[partner])
    return False
