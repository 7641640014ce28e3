"""`fact-recall`: a fact is stated if the text has its names and entails it (Dušek and Kasner 2020)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from statistics import fmean

from nlgkit import Corpus, Entity, Undefined
from nlgkit.eval.clauses import Span
from nlgkit.eval.faults import Faults
from nlgkit.eval.metrics.entailment import Answer, ByEntailment, Pair, Question, turned_round
from nlgkit.eval.passage import Passage
from nlgkit.eval.polarity import answers
from nlgkit.eval.statements import Assertion
from nlgkit.facts.tidying import is_nameless

# A heading such as "government type" makes an awkward sentence, which the model may not recognise
# in good prose. Where both names are there and nothing contradicts it, it gets this much.
BENEFIT = 0.4
# How many places in a text are tried for one fact.
MOST_PLACES = 3
MODE = "focus"


class FactRecall(ByEntailment):
    """The share of the scene's facts that the text states, by entailment. Extra `neural`."""

    name = "fact-recall"

    def statistics(self, texts: Sequence[str], corpus: Corpus) -> list[tuple[float, float]]:
        each = self._credits(self._passages(texts, corpus))
        return [(100 * fmean(own), 1.0) if own else (0.0, 0.0) for own in each]

    def combine(self, totals: Sequence[float]) -> float:
        if not totals[1]:
            raise Undefined("the scenes are empty, so there is no fact to state")
        return super().combine(totals)

    def faults(self, texts: Sequence[str], corpus: Corpus) -> Faults:
        passages = self._passages(texts, corpus)
        missing = [
            [a.fact for a, credit in zip(passage.assertions, own, strict=True) if credit < 0.5]
            for passage, own in zip(passages, self._credits(passages), strict=True)
        ]
        return Faults(missing=missing)

    def _credits(self, passages: Sequence[Passage]) -> list[list[float]]:
        questions = [[_question(p, a) for a in p.assertions] for p in passages]
        return [[answer.credit for answer in own] for own in self._answers(questions)]


def _question(passage: Passage, fact: Assertion) -> Question:
    """What the exact checks leave for the model."""
    subject = True if is_nameless(fact.subject) else passage.has(fact.subject)
    other = passage.has(fact.object) if fact.object else True
    if subject is False or other is False:
        return Question()
    if not fact.predicate and subject:
        return Question(settled=Answer(1.0))
    if fact.answer is not None and answers(passage.text, fact.predicate) == {not fact.answer}:
        return Question()
    if turned_round(passage, fact):
        return Question()
    premises = list(_premises(passage, fact))
    pairs: list[Pair] = [(a, b) for b, a in product(passage.worded(fact), premises)]
    is_heading = fact.object and fact.frames[0].startswith("the ")
    return (
        Question(pairs, BENEFIT * bool(is_heading)) if subject and other else Question(pairs, None)
    )


def _premises(passage: Passage, fact: Assertion) -> Iterator[str]:
    """Each sentence that may state the fact, after those that lead to it from the subject's name."""
    sentences = [s for s in passage.sentences if not (fact.predicate and passage.is_bare(*s))]
    about, holding = (_holding(sentences, passage, e) for e in (fact.subject, fact.object))
    if not holding or MODE == "whole":
        yield from passage.windows(sentences, fact)
        return
    # Sentences with both names first.
    for at in sorted(holding, key=lambda at: at not in about)[:MOST_PLACES]:
        first = max((n for n in about if n <= at), default=0)
        run = sentences[first : at + 1]
        if not about or about[0] > at:
            run = sentences[at : max([at, *about[:1]]) + 1]
        yield passage.told(run if passage.fits(run) else [run[0], *run[1:][-2:]])


def _holding(sentences: Sequence[Span], passage: Passage, entity: Entity | None) -> list[int]:
    starts = [start for start, _ in passage.places(entity)] if entity else []
    return [n for n, (a, b) in enumerate(sentences) if any(a <= start < b for start in starts)]
