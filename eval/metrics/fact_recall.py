"""`fact-recall`: a text states a fact if it has the names and entails it (Dušek, Kasner 2020)."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import fmean

from nlgkit import Corpus, Undefined
from nlgkit.eval.faults import Faults
from nlgkit.eval.meaning.statements import Assertion
from nlgkit.eval.metrics.entailment import Answer, ByEntailment


class FactRecall(ByEntailment):
    """The share of the scene's facts that the text states, by entailment. Extra `neural`."""

    name = "fact-recall"

    def statistics(self, texts: Sequence[str], corpus: Corpus) -> list[tuple[float, float]]:
        each = ([answer.credit for answer in own.values()] for own in self._judged(texts, corpus))
        return [(100 * fmean(own), 1.0) if own else (0.0, 0.0) for own in each]

    def combine(self, totals: Sequence[float]) -> float:
        if not totals[1]:
            raise Undefined("the scenes are empty, so there is no fact to state")
        return super().combine(totals)

    def faults(self, texts: Sequence[str], corpus: Corpus) -> Faults:
        each = self._judged(texts, corpus)
        return Faults(missing=[[f.fact for f in own if own[f].fails] for own in each])

    def _judged(self, texts: Sequence[str], corpus: Corpus) -> list[dict[Assertion, Answer]]:
        passages = self._passages(texts, corpus)
        return self._stated(passages, self._roles(passages))
