"""How much of a wording people's texts are likely to hold.

The commonest wording is often an odd one, since people agree on phrases more than on whole
clauses. So a wording gains for each of its n-grams that the texts have, and pays for each word.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from nlgkit.facts.learning.marking import Fact
from nlgkit.facts.wording import Wording

Gram = tuple[str, ...]

# With these, the gain is BLEU's slope: a match is worth one over the usual precision of its
# order, and a word costs one for each order.
WORTH = (1.3, 1.9, 2.6, 3.7)
WORD_COST = float(len(WORTH))
# Taken off every count, so that a wording does not win by matching the text that it came from.
DISCOUNT = 0.5
# A name is about two words long, and an n-gram can reach into it.
_SUBJECT, _OBJECT = ("<s", "s>"), ("<o", "o>")


class Gains:
    def __init__(self, wordings: Sequence[Wording], facts: Sequence[Fact]) -> None:
        self._grams = {wording: _wording_grams(wording) for wording in wordings}
        wanted = {gram for grams in self._grams.values() for gram in grams}
        self._held = [wanted.intersection(_text_grams(fact)) for fact in facts]

    def among(self, numbers: Sequence[int]) -> dict[Wording, float]:
        """Each wording's mean gain over some of the facts."""
        counts = Counter(gram for number in numbers for gram in self._held[number])
        gains = {}
        for wording, grams in self._grams.items():
            matches = sum(WORTH[len(g) - 1] * max(counts[g] - DISCOUNT, 0) for g in grams)
            length = sum(len(gram) == 1 for gram in grams)
            gains[wording] = matches / (len(numbers) - DISCOUNT) - WORD_COST * length
        return gains


def _text_grams(fact: Fact) -> Iterator[Gram]:
    slots = {fact.subject: _SUBJECT, fact.object: _OBJECT}
    for text in fact.texts:
        spelt = ((t.lower(),) if isinstance(t, str) else slots.get(t.noun, ("_",)) for t in text)
        yield from _grams([word for words in spelt for word in words])


def _wording_grams(wording: Wording) -> list[Gram]:
    # A marked text has its articles inside its mentions.
    text = str(replace(wording, before=wording.before.removesuffix(" the"))).lower()
    text = text.replace("'s ", " 's ").replace("{subject}", " ".join(_SUBJECT))
    return list(_grams([*text.replace("{object}", " ".join(_OBJECT)).split(), "."]))


def _grams(tokens: Sequence[str]) -> Iterator[Gram]:
    for size in range(1, len(WORTH) + 1):
        yield from zip(*(tokens[start:] for start in range(size)), strict=False)
