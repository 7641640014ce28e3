"""`fact-precision`: a clause is supported if the facts have its names and entail it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

from nlgkit import Corpus, Item, Scene
from nlgkit.eval.comparison import Mark
from nlgkit.eval.faults import Faults
from nlgkit.eval.grounding import Span, unsupported
from nlgkit.eval.meaning.clauses import TextClause, claims
from nlgkit.eval.meaning.passage import Passage, stems
from nlgkit.eval.meaning.statements import Assertion, as_sentence
from nlgkit.eval.metrics.entailment import Answer, ByEntailment, Question, Roles
from nlgkit.eval.quantities import quantities
from nlgkit.facts import is_factual

# The model often cannot put several facts together. A clause gets this much if all its words are
# the facts' own and nothing contradicts it.
BENEFIT = 0.4


class FactPrecision(ByEntailment):
    """The share of the text's clauses that the facts support, by entailment. Extra `neural`."""

    name = "fact-precision"

    def statistics(self, texts: Sequence[str], corpus: Corpus) -> list[tuple[float, float]]:
        """A text without a claim gets 0, or failing on the hard items would raise the score."""
        each = ([answer.credit for *_, answer in own] for own in self._judged(texts, corpus))
        return [(100 * fmean(credits or [0.0]), 1.0) for credits in each]

    def faults(self, texts: Sequence[str], corpus: Corpus) -> Faults:
        clauses: list[list[Mark]] = [
            [
                (start, end, "contradicted" if answer.is_contradicted else "unsupported")
                for start, end, answer in own
                if answer.fails
            ]
            for own in self._judged(texts, corpus)
        ]
        return Faults(clauses=clauses)

    def _judged(self, texts: Sequence[str], corpus: Corpus) -> list[list[tuple[int, int, Answer]]]:
        passages = self._passages(texts, corpus)
        roles = self._roles(passages)
        each = zip(passages, roles, self._stated(passages, roles), corpus.items, strict=True)
        answers = self._answers([_questions(*own, corpus) for own in each])
        return [
            [(*passage.as_written(*claim[:2]), answer) for claim, answer in own.items()]
            for passage, own in zip(passages, answers, strict=True)
        ]


def _questions(
    passage: Passage, roles: Roles, stated: Mapping[Assertion, Answer], item: Item, corpus: Corpus
) -> dict[TextClause, Question]:
    assert item.scene
    invented = [
        *unsupported(passage.text, item.scene, corpus),
        *_wrong_counts(passage, item.scene),
    ]
    turned = [span for spans in roles.turned.values() for span in spans]
    known = set().union(*(stems(s) for fact in passage.assertions for s in fact.sentences()))
    relates = is_factual(item.scene) and any(fact.predicate for fact in passage.assertions)
    questions = {}
    for claim in claims(passage.text, passage.sentences, [span for span, _ in passage.mentions]):
        if relates and passage.is_bare(claim.start, claim.end):
            continue
        said = as_sentence(" ".join(passage.words(*span) for span in claim.parts))
        if any(claim.start <= start < claim.end for start, _ in invented):
            questions[claim] = Question()
            continue
        if any(claim.start < end <= claim.end + 1 for _, end in turned):
            questions[claim] = Question(settled=Answer(0.0, is_contradicted=True))
            continue
        own, others = _bearing(passage, claim)
        premises = dict.fromkeys(_premise(passage, facts) for facts in (own, own + others) if facts)
        words = stems(passage.besides_names(claim.start, claim.end))
        new = {stem for stem in words - known if not stem.isdigit()}
        # It has a fact's value and fails the fact, so it says something else of that value.
        # The model lets "starred in" follow from "directed", but not the other way round.
        if new and own and all(fact.object and stated[fact].fails for fact in own):
            questions[claim] = Question()
            continue
        questions[claim] = Question([(p, said) for p in premises], BENEFIT / (1 + len(new)))
    return questions


def _wrong_counts(passage: Passage, scene: Scene) -> Iterator[Span]:
    """Numbers that are no value of the scene, nor a count of like facts or things."""
    facts = passage.assertions
    counts = Counter[object](entity.noun for entity in scene.entities)
    counts.update((fact.subject, fact.predicate) for fact in facts)
    counts.update((fact.predicate, fact.object) for fact in facts)
    values = [q for fact in facts for q in quantities(" ".join(fact.sentences()))]
    factual = is_factual(scene)
    for said in quantities(passage.text):
        words = passage.text[said.start : said.end].lower()
        is_count = said.values[-1] in (0, 1, *counts.values())
        is_ordinal = words.endswith(("first", "second", "third", "th"))
        is_checked = factual and not words[0].isalpha()  # as a name is
        if not (is_checked or is_count or is_ordinal or any(map(said.equals, values))):
            yield said[:2]


def _bearing(passage: Passage, claim: TextClause) -> tuple[list[Assertion], list[Assertion]]:
    """The facts whose value or predicate the clause has, and the others, likeliest first."""
    words = stems(passage.text[claim.start : claim.end])

    def is_named(fact: Assertion) -> bool:
        if fact.object:
            return any(claim.start <= a < claim.end for a, _ in passage.places(fact.object))
        return not words.isdisjoint(stems(fact.predicate or fact.subject.noun))

    ranked = sorted(passage.assertions, key=lambda fact: -len(words & stems(" ".join(fact.fact))))
    return [f for f in ranked if is_named(f)], [f for f in ranked if not is_named(f)]


def _premise(passage: Passage, facts: Sequence[Assertion]) -> str:
    """As many of the facts as the model reads well, in the scene's order."""
    room, told = passage.room, dict[Assertion, str]()
    for fact in facts:
        text = " ".join(passage.worded(fact)[: fact.told])
        if (room := room - len(text.split())) < 0 and told:
            break
        told[fact] = text
    # Captions speak of the picture itself.
    opening = ["This is a photograph."] * passage.is_of_things
    return " ".join([*opening, *(told[fact] for fact in passage.assertions if fact in told)])
