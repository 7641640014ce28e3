"""The synonym table: groups of words that mean the same, and the inflections of each word."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache


class Synonyms:
    """Two words are synonyms if they are forms of one word, or of two words of one group."""

    def __init__(
        self, groups: Sequence[Sequence[str]], forms: Mapping[str, str], signature: str
    ) -> None:
        #: Names the table and each addition to it, by content.
        self.signature = signature
        self.groups, self.forms = groups, forms
        self._memberships: defaultdict[str, list[int]] = defaultdict(list)
        for number, group in enumerate(groups):
            for word in group:
                self._memberships[word].append(number)
        self._phrases: defaultdict[str, list[tuple[str, ...]]] = defaultdict(list)
        for phrase in [word for word in (*self._memberships, *forms) if " " in word.strip()]:
            self._phrases[phrase.split()[0]].append(tuple(phrase.split()))
        self._senses = lru_cache(maxsize=2**17)(self._look_up)
        self._phrased = {s for p in self._memberships if " " in p for s in self._senses(p)}

    def same(self, first: str, second: str) -> bool:
        """Whether two words or phrases mean the same."""
        return not self._senses(first).isdisjoint(self._senses(second))

    def among(self, words: Iterable[str], others: Iterable[str]) -> dict[str, list[str]]:
        """For each of `words` that has any, its synonyms among `others`, without itself."""
        by_sense = defaultdict(list)
        for word in dict.fromkeys(words):
            for sense in self._senses(word):
                by_sense[sense].append(word)
        found: dict[str, list[str]] = {}
        for other in dict.fromkeys(others):
            if senses := by_sense.keys() & self._senses(other):
                for word in {word for sense in senses for word in by_sense[sense]} - {other}:
                    found.setdefault(word, []).append(other)
        return found

    def reworded(
        self, references: Sequence[Sequence[str]], words: Sequence[str]
    ) -> list[Sequence[str]] | None:
        """The references with `words`' own wording wherever a phrase is a synonym, if one is.

        "cell phone" and "cellphone" differ in length, so they cannot be matched word for word.
        """
        own = [unit for unit in dict.fromkeys(self._units(words)) if self._has_phrase(unit)]
        if not own:
            return None
        split = [list(self._units(reference)) for reference in references]
        swaps = {
            other: unit
            for unit, others in self.among(own, (u for units in split for u in units)).items()
            for other in others
            if other not in own and " " in unit + other
        }
        if not swaps:
            return None
        return [" ".join(swaps.get(unit, unit) for unit in units).split() for units in split]

    def _look_up(self, word: str) -> frozenset[str | int]:
        bases = {word.lower(), self.forms.get(word.lower(), word.lower())}
        return frozenset([*bases, *(n for base in bases for n in self._memberships.get(base, ()))])

    def _has_phrase(self, unit: str) -> bool:
        return not self._phrased.isdisjoint(self._senses(unit))

    def _units(self, words: Sequence[str]) -> Iterator[str]:
        """The words, with each phrase of the table joined into one."""
        lowered, at = tuple(map(str.lower, words)), 0
        while at < len(words):
            size = 1
            for phrase in self._phrases.get(lowered[at], ()):
                if lowered[at : at + len(phrase)] == phrase:
                    size = max(size, len(phrase))
            yield " ".join(words[at : at + size])
            at += size
