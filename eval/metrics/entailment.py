"""What `fact-recall` and `fact-precision` share: questions to an entailment model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from nlgkit import Corpus, Relation, Scene, english
from nlgkit.eval.clauses import Span
from nlgkit.eval.faults import FaultFinder
from nlgkit.eval.grounding import DIGEST
from nlgkit.eval.metrics.faithfulness import RULES, stated_facts
from nlgkit.eval.passage import Passage
from nlgkit.eval.roles import is_mutual, reversals
from nlgkit.eval.statements import WORDING, Assertion
from nlgkit.facts import is_factual
from nlgkit.models.inference import Inference, local_model, short_identity, window
from nlgkit.models.nli import probabilities

DEBERTA = "cross-encoder/nli-deberta-v3-xsmall"

#: What is given, and what may follow from it.
Pair = tuple[str, str]

# Between these two probabilities of entailment, the credit goes evenly from 0 to 1.
UNLIKELY, SURE = 0.1, 0.7


class Answer(NamedTuple):
    #: From 0 to 1.
    credit: float
    is_contradicted: bool = False


class Question(NamedTuple):
    """Whether any of the pairs holds. They are tried in order, until one does."""

    pairs: Sequence[Pair] = ()
    #: The credit where the model neither accepts nor contradicts it. None: only `SURE` earns any.
    doubt: float | None = 0.0
    #: The answer where there is no pair, since an exact check has settled it.
    settled: Answer = Answer(0.0)


class ByEntailment(FaultFinder):
    needs = ("scenes",)
    default = False

    def __init__(
        self, model: str = DEBERTA, revision: str | None = None, label: str | None = None
    ) -> None:
        self._model, self._label = local_model(model, revision), label
        self._ask = Inference[Pair](self._model, probabilities, "Checking facts", label=label)

    def settings(self, corpus: Corpus) -> dict[str, object]:
        named = {"label": self._label} if self._label else {}
        fixed = {"wording": WORDING, "words": DIGEST, "rules": RULES}
        return {"model": short_identity(self._model), **named, **fixed}

    def _passages(self, texts: Sequence[str], corpus: Corpus) -> list[Passage]:
        size = window(self._model)
        pairs = zip(texts, corpus.items, strict=True)
        return [Passage(text, item.scene, size) for text, item in pairs if item.scene]

    def _answers(self, questions: Sequence[Sequence[Question]]) -> list[list[Answer]]:
        """All the first pairs go to the model together, then the second ones that are needed."""
        flat = [question for own in questions for question in own]
        seen: list[list[tuple[float, float]]] = [[] for _ in flat]
        waiting = [n for n, question in enumerate(flat) if question.pairs]
        while waiting:
            rows = self._ask([flat[n].pairs[len(seen[n])] for n in waiting])
            for n, (entailed, contradicted) in zip(waiting, rows, strict=True):
                # Rounded, since the last digits depend on what else was in the batch.
                seen[n].append((round(float(entailed), 2), round(float(contradicted), 2)))
            waiting = [
                n for n in waiting if seen[n][-1][0] < SURE and flat[n].pairs[len(seen[n]) :]
            ]
        answers = map(_answer, flat, seen)
        return [list(islice(answers, len(own))) for own in questions]


def turned_round(passage: Passage, fact: Assertion) -> list[Span]:
    """Where the text has the fact's two ends in each other's place, by its words alone."""
    if not (fact.object and english.preposition_group(fact.predicate)) or is_mutual(fact.predicate):
        return reversals(passage, fact)
    ends = replace(fact.subject, id="1"), replace(fact.object, id="2")
    if is_factual(right := Scene("", ends, (Relation("1", fact.predicate, "2"),))):
        return reversals(passage, fact)
    wrong = replace(right, relations=(Relation("2", fact.predicate, "1"),))

    def holds(scene: Scene, text: str) -> bool:
        return any(said for key, said in stated_facts(text, scene).items() if len(key) == 3)

    if fact.fact[::-1] in (other.fact for other in passage.assertions) or holds(
        right, passage.text
    ):
        return []
    return [(a, b) for a, b in passage.sentences if holds(wrong, passage.text[a:b])]


def _answer(question: Question, seen: Sequence[tuple[float, float]]) -> Answer:
    if not seen:
        return question.settled
    entailed, contradicted = max(e for e, _ in seen), min(c for _, c in seen)
    credit = min(1.0, max(0.0, (entailed - UNLIKELY) / (SURE - UNLIKELY)))
    if question.doubt is None:
        credit = float(credit == 1)
    else:
        credit += (1 - credit) * question.doubt * (1 - contradicted)
    return Answer(credit, contradicted >= SURE)
