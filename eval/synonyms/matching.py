"""BLEU's clipped counts when a word may stand for its synonym.

Exact matches are made first, as in plain BLEU. The n-grams left over on both sides are then paired
off, as many as can be, so that each n-gram of the references is still used once.
"""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Mapping, Sequence
from itertools import chain

from nlgkit.eval.synonyms.table import Synonyms

Words = Sequence[str]
Gram = tuple[str, ...]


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
        own = _ngrams(words, order)
        each = [_ngrams(reference, order) for reference in references]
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


def _ngrams(words: Words, order: int) -> Counter[Gram]:
    return Counter(zip(*(words[at:] for at in range(order)), strict=False))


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
