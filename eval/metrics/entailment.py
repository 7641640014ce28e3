"""What `fact-recall` and `fact-precision` share: questions to an entailment model."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice, product
from typing import NamedTuple, TypeVar
from weakref import WeakValueDictionary

from nlgkit import Corpus, Entity, Relation, Scene, english
from nlgkit.eval.faults import FaultFinder
from nlgkit.eval.grounding import DIGEST, Span
from nlgkit.eval.meaning.passage import Passage
from nlgkit.eval.meaning.roles import has_roles, is_mutual, reversals
from nlgkit.eval.meaning.statements import WORDING, Assertion
from nlgkit.eval.metrics.faithfulness import RULES, stated_facts
from nlgkit.eval.polarity import answers, denies
from nlgkit.facts.tidying import is_nameless
from nlgkit.models.inference import Inference, local_model, short_identity, window
from nlgkit.models.nli import probabilities
from nlgkit.placement import placement

K = TypeVar("K")

#: What is given, and what may follow from it.
Pair = tuple[str, str]

DEBERTA = "cross-encoder/nli-deberta-v3-xsmall"
# Between these two probabilities of entailment, the credit goes evenly from 0 to 1.
UNLIKELY, SURE = 0.1, 0.7
# Only an answer as clear as this settles who did what, or shows a clause as contradicted.
CLEAR = 0.9
# A thing that no word of ours names needs this much. With less, "a bus" would state a road.
UNNAMED = 0.95
# A heading such as "government type" makes an awkward sentence, which the model may not recognise
# in good prose. Where both names are there and only the model objects, it gets up to this much.
BENEFIT = 0.4
# Prepositions that exclude each other, though neither is the other's converse.
_OPPOSITES = {"on": "under", "under": "on", "near": "far from"}

# The two metrics ask some of the same questions, and need only one copy of the model.
_shared: WeakValueDictionary[object, Inference[Pair]] = WeakValueDictionary()


class Answer(NamedTuple):
    #: From 0 to 1.
    credit: float
    is_contradicted: bool = False

    @property
    def fails(self) -> bool:
        return self.credit < 0.5


class Question(NamedTuple):
    """Whether any of the pairs holds. They are tried in order, until one does."""

    pairs: Sequence[Pair] = ()
    #: The credit where the model neither accepts nor contradicts it. None: all or nothing.
    doubt: float | None = 0.0
    #: How much of that a contradiction takes away.
    trust: float = 1.0
    sure: float = SURE
    #: The answer where there is no pair, since an exact check has settled it.
    settled: Answer = Answer(0.0)


class Roles(NamedTuple):
    """Of one text's facts: those that it clearly states, and where it turns others round."""

    right: frozenset[Assertion]
    turned: Mapping[Assertion, Sequence[Span]]


class ByEntailment(FaultFinder):
    needs = ("scenes",)
    default = False

    def __init__(
        self, model: str = DEBERTA, revision: str | None = None, label: str | None = None
    ) -> None:
        own = Inference[Pair](
            local_model(model, revision), probabilities, "Checking facts", label=label
        )
        self._ask = _shared.setdefault((own.model.identity, label, placement.get()), own)
        self._label = label

    def settings(self, corpus: Corpus) -> dict[str, object]:
        named = {"label": self._label} if self._label else {}
        fixed = {"wording": WORDING, "words": DIGEST, "rules": RULES}
        return {"model": short_identity(self._ask.model), **named, **fixed}

    def _passages(self, texts: Sequence[str], corpus: Corpus) -> list[Passage]:
        size = window(self._ask.model)
        pairs = zip(texts, corpus.items, strict=True)
        return [Passage(text, item.scene, size) for text, item in pairs if item.scene]

    def _answers(self, questions: Sequence[Mapping[K, Question]]) -> list[dict[K, Answer]]:
        """All the first pairs go to the model together, then the second ones that are needed."""
        flat = [question for own in questions for question in own.values()]
        seen: list[list[tuple[float, float]]] = [[] for _ in flat]
        waiting = [n for n, question in enumerate(flat) if question.pairs]
        while waiting:
            rows = self._ask([flat[n].pairs[len(seen[n])] for n in waiting])
            for n, (entailed, contradicted) in zip(waiting, rows, strict=True):
                # Rounded, since the last digits depend on what else was in the batch.
                seen[n].append((round(float(entailed), 2), round(float(contradicted), 2)))
            unsure = (n for n in waiting if seen[n][-1][0] < flat[n].sure)
            waiting = [n for n in unsure if len(seen[n]) < len(flat[n].pairs)]
        found = map(_answer, flat, seen)
        return [dict(zip(own, islice(found, len(own)), strict=True)) for own in questions]

    def _stated(
        self, passages: Sequence[Passage], roles: Sequence[Roles]
    ) -> list[dict[Assertion, Answer]]:
        both = zip(passages, roles, strict=True)
        return self._answers([{f: _is_stated(p, f, own) for f in p.assertions} for p, own in both])

    def _roles(self, passages: Sequence[Passage]) -> list[Roles]:
        """A model that knows two names puts them the right way round itself, so it gets X and Y."""
        turned = [{f: s for f in p.assertions if (s := _turned_by_words(p, f))} for p in passages]
        forwards = self._answers(
            [
                {f: _lettered(p, f) for f in p.assertions if f not in own and has_roles(p, f)}
                for p, own in zip(passages, turned, strict=True)
            ]
        )
        backwards = self._answers(
            [
                {f: _lettered(p, f, swapped=True) for f in own if own[f].fails}
                for p, own in zip(passages, forwards, strict=True)
            ]
        )
        for passage, own, found in zip(passages, turned, backwards, strict=True):
            own |= {f: [passage.between(f)] for f, answer in found.items() if answer.credit == 1}
        right = (
            frozenset(
                fact
                for fact in passage.assertions
                if (own[fact].credit == 1 if fact in own else _is_right_by_words(passage, fact))
            )
            for passage, own in zip(passages, forwards, strict=True)
        )
        return list(map(Roles, right, turned))


def _answer(question: Question, seen: Sequence[tuple[float, float]]) -> Answer:
    if not seen:
        return question.settled
    entailed, contradicted = max(e for e, _ in seen), min(c for _, c in seen)
    credit = min(1.0, max(0.0, (entailed - UNLIKELY) / (question.sure - UNLIKELY)))
    if question.doubt is None:
        credit = float(credit == 1)
    else:
        credit += (1 - credit) * question.doubt * (1 - question.trust * contradicted)
    return Answer(credit, contradicted >= CLEAR)


def _is_stated(passage: Passage, fact: Assertion, roles: Roles) -> Question:
    """What the exact checks leave for the model."""
    subject = True if is_nameless(fact.subject) else passage.has(fact.subject)
    other = passage.has(fact.object) if fact.object else True
    if subject is False or other is False:
        return Question()
    benefit = BENEFIT if fact.object and fact.frames[0].startswith("the ") else 0.0
    if fact in roles.turned:
        return Question(settled=Answer(0.0 if _turned_by_words(passage, fact) else benefit))
    if fact in roles.right or (subject and not fact.predicate and not denies(passage.text)):
        return Question(settled=Answer(1.0))
    if fact.answer is not None and answers(passage.text, fact.predicate) == {not fact.answer}:
        return Question()
    premises = [passage.told(run) for run in passage.stretches(fact)]
    pairs = [(a, b) for b, a in product(passage.worded(fact), premises)]
    if fact.is_of_things and not (subject and other):
        return Question(pairs, None, sure=UNNAMED)
    # The model calls a wording that it does not know a contradiction, even where nothing is denied.
    trust = 1.0 if any(map(denies, premises)) else 0.5
    return Question(pairs, benefit if subject and other else None, trust)


def _lettered(passage: Passage, fact: Assertion, *, swapped: bool = False) -> Question:
    assert fact.object
    first, second = sorted((fact.subject, fact.object), key=passage.named_at)
    letters = {first.noun: "X", second.noun: "Y"}
    ends = letters[fact.subject.noun], letters[fact.object.noun]
    sentences = fact.sentences(*(ends[::-1] if swapped else ends))[: min(fact.told, 2)]
    premises = [passage.told(run, letters) for run in passage.stretches(fact)[:2]]
    return Question([(a, b) for b, a in product(sentences, premises)], sure=CLEAR)


def _turned_by_words(passage: Passage, fact: Assertion) -> list[Span]:
    """Where the words alone show that the fact's two ends are otherwise placed."""
    if not (fact.is_of_things and fact.object and english.preposition_group(fact.predicate)):
        return reversals(passage, fact)
    if _matches(passage.text, fact):
        return []
    is_both_ways = fact.fact[::-1] in (other.fact for other in passage.assertions)
    wrong = []
    if not (is_both_ways or is_mutual(fact.predicate)):
        wrong.append(replace(fact, subject=fact.object, object=fact.subject))
    if opposite := _OPPOSITES.get(english.preposition_group(fact.predicate) or ""):
        wrong.append(replace(fact, predicate=opposite))
    return [
        (a, b) for a, b in passage.sentences if any(_matches(passage.text[a:b], f) for f in wrong)
    ]


def _is_right_by_words(passage: Passage, fact: Assertion) -> bool:
    """Between things, word matching sees what is said of what. It sees no denial, nor a passive."""
    is_matched = (
        english.preposition_group(fact.predicate) or fact.predicate in fact.subject.modifiers
    )
    if not (fact.is_of_things and is_matched) or denies(passage.text):
        return False
    return _matches(passage.text, fact)


def _matches(text: str, fact: Assertion) -> bool:
    """Whether `coverage` finds this modifier or relation of things."""
    subject = Entity(
        "1", fact.subject.noun, () if fact.object else (fact.predicate,), fact.subject.kind
    )
    scene = Scene("", (subject,))
    if fact.object:
        other = Entity("2", fact.object.noun, (), fact.object.kind)
        scene = Scene("", (subject, other), (Relation("1", fact.predicate, "2"),))
    return all(stated_facts(text, scene).values())
