"""Two ways to look up an n-gram model, with equal results: kenlm, and tables of our own."""

from __future__ import annotations

import os
from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any, Protocol

from nlgkit.lm.arpa import Section
from nlgkit.lm.tokens import START, UNKNOWN

# What kenlm gives an unknown word when the model has no <unk>.
_MISSING_UNKNOWN = -100.0


class Backend(Protocol):
    """A state stands for the words so far. Equal states score every continuation alike."""

    order: int
    start: Hashable

    def __contains__(self, word: str) -> bool: ...

    def step(self, state: Any, word: str) -> tuple[float, Hashable]:
        """The word's log10 probability, and the state after it."""


class Tables:
    """Back-off look-up in dictionaries. A state is the last words that can still matter."""

    def __init__(self, sections: Sequence[Section]) -> None:
        self.order = len(sections)
        self._probability = {UNKNOWN: _MISSING_UNKNOWN}
        self._backoff: dict[str, float] = {}
        for section in sections:
            self._probability.update(zip(section.grams, section.probabilities, strict=True))
        for section in sections[:-1]:
            self._backoff.update(zip(section.grams, section.backoffs, strict=True))
        self.start: Hashable = self._shorten(START)

    def __contains__(self, word: str) -> bool:
        return word in self._probability

    def step(self, state: str, word: str) -> tuple[float, Hashable]:
        word = word if word in self._probability else UNKNOWN
        gram = whole = f"{state} {word}" if state else word
        score = 0.0
        while gram not in self._probability:
            score += self._backoff.get(gram.rpartition(" ")[0], 0.0)
            gram = gram.partition(" ")[2]
        return score + self._probability[gram], self._shorten(whole)

    def _shorten(self, words: str) -> str:
        while words and words not in self._backoff:
            words = words.partition(" ")[2]
        return words


class Kenlm:
    """Raises ImportError where kenlm is not installed, and OSError for a file that it refuses."""

    def __init__(self, path: Path) -> None:
        import kenlm

        config = kenlm.Config()
        config.show_progress = False
        config.arpa_complain = kenlm.ARPALoadComplain.NONE
        self._model = kenlm.Model(os.fsencode(path), config)
        self._new_state = kenlm.State
        self.order: int = self._model.order
        self.start: Hashable = kenlm.State()
        self._model.BeginSentenceWrite(self.start)

    def __contains__(self, word: str) -> bool:
        return word in self._model

    def step(self, state: Any, word: str) -> tuple[float, Hashable]:
        after = self._new_state()  # one State as both input and output gives wrong scores
        return self._model.BaseScore(state, word, after), after
