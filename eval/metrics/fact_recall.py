"""`fact-recall`: a text states a fact if it has the names and entails it (Dušek, Kasner 2020)."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from statistics import fmean

from nlgkit import Corpus, Undefined
from nlgkit.eval.faults import Faults
from nlgkit.eval.meaning.passage import Passage
from nlgkit.eval.meaning.statements import Assertion
from nlgkit.eval.metrics.entailment import Answer, ByEntailment, Question, Roles
from nlgkit.eval.polarity import answers
from nlgkit.facts.tidying import is_nameless

# A heading such as "government type" makes an awkward sentence, which the model may not recognise
# in good prose. Where both names are there and nothing contradicts it, it gets this much.
BENEFIT = 0.4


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
        return Faults(missing=[[f.fact for f in own if own[f].credit < 0.5] for own in each])

    def _judged(self, texts: Sequence[str], corpus: Corpus) -> list[dict[Assertion, Answer]]:
        passages = self._passages(texts, corpus)
        both = zip(passages, self._roles(passages), strict=True)
        return self._answers(
            [{f: _question(p, f, roles) for f in p.assertions} for p, roles in both]
        )


def _question(passage: Passage, fact: Assertion, roles: Roles) -> Question:
    """What the exact checks leave for the model."""
    subject = True if is_nameless(fact.subject) else passage.has(fact.subject)
    other = passage.has(fact.object) if fact.object else True
    if subject is False or other is False or fact in roles.turned:
        return Question()
    if fact in roles.right or (subject and not fact.predicate):
        return Question(settled=Answer(1.0))
    if fact.answer is not None and answers(passage.text, fact.predicate) == {not fact.answer}:
        return Question()
    premises = [passage.told(run) for run in passage.stretches(fact)]
    pairs = [(a, b) for b, a in product(passage.worded(fact), premises)]
    is_heading = bool(fact.object) and fact.frames[0].startswith("the ")
    return Question(pairs, BENEFIT * is_heading if subject and other else None)
