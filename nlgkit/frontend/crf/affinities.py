"""The concepts' text potentials: which nouns, actions and settings captions put together."""

from __future__ import annotations

import math
from collections import Counter

from nlgkit.english.concepts import Concept, ConceptKind
from nlgkit.frontend.concepts import Words

# The probability at which a text potential is 0: about that of a third or fourth choice.
TYPICAL = {"subtype": 0.02, "garment": 0.02, "action": 0.03, "verb": 0.2}
# Two words do not fit where captions never join them, though chance would have this often.
NEVER = 6.0
# The most that being usual with something else adds. More would be guessing.
MOST_AFFINITY = 2.5
# A noun's own captions decide its preposition once they outweigh this many of anyone's.
PSEUDO_PLACINGS = 3.0
PLACINGS = ("in", "on", "at")


class Affinities:
    """A word that was never counted, as a user's own may be, has a potential of 0."""

    def __init__(self, words: Words) -> None:
        self._uses, self._together = words.uses, words.together
        self._known = {(c.kind, c.word) for c, count in words.uses.items() if count}
        self._totals: Counter[tuple[str, ...]] = Counter()
        for concept, count in words.uses.items():
            self._totals[concept.kind, concept.of, concept.object] += count
        self._placings: Counter[tuple[str, ...]] = Counter()
        for key, count in words.together.items():
            if len(key) == 3:
                self._placings[key[:2]] += count

    def usual(self, kind: ConceptKind, word: str, of: str = "", object: str = "") -> float:
        """How usual a subtype, garment, action or verb is, for its nouns."""
        concept = Concept(kind, word, of, object)
        if not (count := self._uses.get(concept)):
            is_of_others = concept not in self._uses and (kind, word) in self._known
            return -math.inf if is_of_others and kind == "subtype" else 0.0
        whole = self._together[of,] if kind == "subtype" else self._totals[kind, of, object]
        return math.log(count / max(whole, count) / TYPICAL[kind])

    def has(self, concept: Concept) -> bool:
        return concept in self._uses

    def affinity(self, word: str, scenery: str) -> float:
        """How much oftener than by chance a noun or action goes with a setting or further noun."""
        counts = self._together
        expected = counts[word,] * counts[scenery,] / max(counts[()], 1)
        if word == scenery or not expected:
            return 0.0
        if not (seen := counts[word, scenery]) and expected >= NEVER:
            return -math.inf
        return min(math.log((seen + 1) / (expected + 1)), MOST_AFFINITY)

    def preposition(self, noun: str, setting: str) -> str:
        """`on` for a boat and a lake, and `in` for a dog."""
        total = sum(self._placings[word, setting] for word in PLACINGS) or 1
        return max(
            PLACINGS,
            key=lambda word: (
                self._together[word, setting, noun]
                + PSEUDO_PLACINGS * self._placings[word, setting] / total
            ),
        )
