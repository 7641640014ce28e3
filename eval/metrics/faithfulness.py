"""Metrics that need no references: what a text leaves out of its scene, and what it makes up."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, groupby, product

from nlgkit import Corpus, Entity, Item, Metric, Scene, Undefined, english
from nlgkit.english.verbs import progressive
from nlgkit.eval.grounding import (
    DIGEST,
    VOC,
    NameFinder,
    Term,
    listed,
    marked_classes,
    objects_named,
    read,
    split,
    unsupported,
)
from nlgkit.eval.polarity import answer_of, answers, is_only_answer
from nlgkit.facts import is_factual, predicate_words
from nlgkit.facts.tidying import TITLE, is_nameless, tidied
from nlgkit.scene import is_placeholder

Rows = list[tuple[float, float]]

Triple = tuple[str, str, str]

#: For signatures. It counts up whenever names, values or answers are matched in another way.
RULES = 3

_COPULAS = frozenset(listed("copulas"))
_PRONOUNS = frozenset(listed("pronouns"))
_ENDS = frozenset(".!?")
# Words of a predicate that a text may change or leave out.
_LIGHT = _COPULAS | {"a", "an", "the", "to", "of"}
_LONGEST_PHRASE = 8
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|s|e)$")


class Coverage(Metric):
    """The share of the scene's facts that the text states, as a mean over the items."""

    name = "coverage"
    needs = ("scenes",)

    def score(self, text: str, item: Item) -> float | None:
        facts = stated_facts(text, item.scene) if item.scene else {}
        return 100 * sum(facts.values()) / len(facts) if facts else None

    def combine(self, totals: Sequence[float]) -> float:
        if not totals[1]:
            raise Undefined("the scenes are empty, so there is no fact to state")
        return super().combine(totals)

    def settings(self, corpus: Corpus) -> dict[str, object]:
        return {"words": DIGEST, "rules": RULES}


class Hallucination(Metric):
    """The share of texts that name an object, colour, name or number that the scene lacks."""

    name = "hallucination"
    needs = ("scenes",)
    higher_is_better = False

    def statistics(self, texts: Sequence[str], corpus: Corpus) -> Rows:
        return [
            (100.0 * bool(item.scene and unsupported(text, item.scene, corpus)), 1.0)
            for text, item in zip(texts, corpus.items, strict=True)
        ]

    def settings(self, corpus: Corpus) -> dict[str, object]:
        return {"words": DIGEST, "rules": RULES}


class ChairS(Metric):
    """The share of texts that name an object which no true box or reference has (CHAIRs)."""

    name = "chair-s"
    needs = ("boxes",)
    higher_is_better = False

    def statistics(self, texts: Sequence[str], corpus: Corpus) -> Rows:
        return [(100.0 * (not all(named)), 1.0) for named in corpus.once(_named, tuple(texts))]

    def settings(self, corpus: Corpus) -> dict[str, object]:
        classes = corpus.once(marked_classes)
        referenced = any(item.references for item in corpus.items)
        return {
            "classes": f"{'voc' if classes == VOC else 'coco'}-{len(classes)}",
            "truth": "boxes+refs" if referenced else "boxes",
            "words": DIGEST,
        }


class ChairI(ChairS):
    """The share of the objects named that no true box or reference has (CHAIRi)."""

    name = "chair-i"

    def statistics(self, texts: Sequence[str], corpus: Corpus) -> Rows:
        each = corpus.once(_named, tuple(texts))
        return [(100.0 * named.count(False), len(named)) for named in each]

    def combine(self, totals: Sequence[float]) -> float:
        if not totals[1]:
            raise Undefined("no text names an object of a class that the boxes mark")
        return super().combine(totals)


def _named(corpus: Corpus, texts: Sequence[str]) -> list[list[bool]]:
    pairs = zip(texts, corpus.items, strict=True)
    return [[true for _, true in objects_named(text, item, corpus)] for text, item in pairs]


def stated_facts(text: str, scene: Scene) -> dict[tuple[str, ...], bool]:
    """Each fact, and whether the text states it. Like entities have their facts in common."""
    things = [entity for entity in scene.entities if entity.kind in ("thing", "stuff")]
    modifiers = {modifier for entity in scene.entities for modifier in entity.modifiers}
    subtypes = {entity.subtype: entity.noun for entity in things if entity.subtype}
    terms = read(text, {entity.noun for entity in things}, modifiers, subtypes)
    sentences = [list(run) for end, run in groupby(terms, lambda t: t.words[0] in _ENDS) if not end]
    seen: dict[tuple[str, ...], bool] = {(name,): _has_name(terms, name) for name in subtypes}
    seen |= {
        (e.noun, e.action): _has_action(sentences, e, scene) for e in scene.entities if e.action
    }
    if is_factual(scene):
        return _of_names(text, tidied(scene), terms) | seen
    facts: dict[tuple[str, ...], bool] = {}
    uses = Counter(noun for term in terms for noun in term.meaning.nouns)
    plural = {noun for term in terms if term.meaning.plural for noun in term.meaning.nouns}
    for noun, count in Counter(entity.noun for entity in things).items():
        facts[(noun,)] = noun in uses
        if count > 1:
            # "Two sheep" does not show its number.
            unmarked = noun in uses and english.plural(noun) == noun
            facts["several", noun] = noun in plural or uses[noun] > 1 or unmarked
    described = {pair for sentence in sentences for pair in _described(sentence)}
    facts |= {(m, e.noun): (m, e.noun) in described for e in things for m in e.modifiers}
    return facts | seen | _relations(scene, sentences)


def _has_name(terms: Sequence[Term], subtype: str) -> bool:
    forms = {split(subtype), split(english.plural(subtype))}
    return any(term.words in forms for term in terms)


def _has_action(sentences: Sequence[Sequence[Term]], doer: Entity, scene: Scene) -> bool:
    """Whether its words follow or lead the doer's noun, with no other doer's in between."""
    first, *rest = split(progressive(doer.action or ""))
    rivals = {e.noun for e in scene.entities if e.action and e.action != doer.action} - {doer.noun}
    for sentence in sentences:
        words = {word for term in sentence for word in term.words}
        last: set[str] = set()
        for term, following in zip(sentence, [*sentence[1:], None], strict=True):
            is_verb = first in (term.words[0], progressive(term.words[0]))
            if is_verb and words.issuperset(rest):
                after = following.meaning.nouns if following else set()
                if doer.noun in after or not last & rivals or doer.noun in last:
                    return True
            last = (term.meaning.nouns & {doer.noun, *rivals}) or last
    return False


def _of_names(text: str, scene: Scene, terms: Sequence[Term]) -> dict[tuple[str, ...], bool]:
    """A predicate can be worded in endless ways, so a triple is stated if both its ends are.

    A yes or a no is not written as such, so there the predicate's own words must give the answer.
    """
    names = NameFinder(text)
    nouns = {noun for term in terms for noun in term.meaning.nouns}
    named = {e.id: e.noun in nouns or names.mentions(e) for e in scene.entities}
    alone = [*scene.unrelated(), *(entity for entity in scene.entities if entity.id == TITLE)]
    facts: dict[tuple[str, ...], bool] = {(e.noun,): named[e.id] for e in alone}
    flags = {p for _, p, other in scene.triples() if answer_of(p, other.noun) is not None}
    for subject, predicate, other in scene.triples():
        stated = named[other.id] or is_placeholder(other.noun)
        if (answer := answer_of(predicate, other.noun)) is not None:
            stated = stated and not is_only_answer(other.noun, text)
            stated = stated or answer in answers(text, predicate, flags - {predicate})
        about = named[subject.id] or is_nameless(subject)
        facts[subject.noun, predicate, other.noun] = about and stated
    said = {modifier for term in terms for modifier in term.meaning.modifiers}
    return facts | {
        (m, e.noun): m in said and named[e.id] for e in scene.entities for m in e.modifiers
    }


def _described(sentence: Sequence[Term]) -> Iterator[tuple[str, str]]:
    """Each modifier with the noun after it, or, as in "the dog is brown", the one before it."""
    waiting: set[str] = set()
    subject: set[str] = set()
    last: set[str] = set()
    predicative = False
    for at, term in enumerate(sentence):
        meaning = term.meaning
        if meaning.nouns:
            yield from ((modifier, noun) for modifier in waiting for noun in meaning.nouns)
        if meaning.modifiers:  # "orange" may be both
            if predicative and not _opens_phrase(sentence, at):
                yield from ((m, noun) for m in meaning.modifiers for noun in last | subject)
            else:
                waiting |= meaning.modifiers
        elif meaning.nouns:
            # A noun after "is brown and" starts a new clause.
            subject = meaning.nouns if predicative else subject or meaning.nouns
            last, waiting, predicative = meaning.nouns, set(), False
        elif term.words[0] in _COPULAS:
            predicative = at > 0 and sentence[at - 1].words != ("there",)
        elif meaning.relation:
            predicative = False
    yield from ((modifier, noun) for modifier in waiting for noun in last)


def _relations(scene: Scene, sentences: Sequence[Sequence[Term]]) -> dict[tuple[str, ...], bool]:
    wordings: defaultdict[Triple, set[Triple]] = defaultdict(set)
    for subject, predicate, other in scene.triples():
        key, mirror = _key(predicate), english.converse(predicate)
        ways = {(subject.noun, key, other.noun)}
        if mirror:
            ways.add((other.noun, _key(mirror), subject.noun))
        fact = min(ways)  # a relation and its mirror image are one fact
        if key in ("on", "in") and other.kind == "stuff":  # "in a field", "on the grass"
            ways |= {(subject.noun, word, other.noun) for word in ("on", "in")}
        if key == "wear":  # "in a red shirt"
            ways.add((subject.noun, "in", other.noun))
        wordings[fact] |= ways | {(s, "on", o) for s, word, o in ways if word == "above"}
    said = set(_said(sentences, {entity.noun for entity in scene.entities}, wordings.values()))
    return {fact: not said.isdisjoint(ways) for fact, ways in wordings.items()}


@lru_cache(maxsize=1024)
def _key(predicate: str) -> str:
    """A preposition's group, or else the stem of the word that carries the predicate's sense."""
    words = [word.casefold() for word in predicate_words(predicate)]
    if group := english.preposition_group(" ".join(words)):
        return group
    full = [word for word in words if word not in _LIGHT] or words or [""]
    term = read(next((w for w in full if not english.preposition_group(w)), full[0]))
    return _term_key(term[0]) if term else ""


def _term_key(term: Term) -> str:
    word = {"have": "has", "had": "has", "having": "has"}.get(term.words[0], term.words[0])
    stem = "is" if word in _COPULAS else _ENDING.sub("", word)
    return term.meaning.relation or re.sub(r"(\w)\1$", r"\1", stem)


def _said(
    sentences: Sequence[Sequence[Term]], nouns: set[str], wanted: Iterable[set[Triple]]
) -> Iterator[Triple]:
    """Every noun before a relation's word in its sentence, with each noun up to the next one."""
    # Only what the scene has is looked for: a long sentence would join every noun to every other.
    fitting: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for subject, relation, other in chain.from_iterable(wanted):
        fitting[relation, other].add(subject)
    keys = {relation for relation, _ in fitting}
    earlier: set[str] = set()
    for sentence in sentences:
        before: set[str] = set()
        subjects: set[str] = set()
        relations: set[str] = set()
        fronted: set[tuple[str, str]] = set()
        closed = False
        for at, term in enumerate(sentence):
            found = term.meaning.nouns & nouns
            if term.words[0] in _PRONOUNS and not _opens_phrase(sentence, at):
                found = before or earlier
            if (key := _term_key(term)) in keys or term.meaning.relation:
                # "Near and above the tree" has two relations to one object.
                relations = {key} if closed else relations | {key}
                subjects, closed = set(before), False
            if found:
                for r, o in product(relations, found):
                    yield from ((s, r, o) for s in subjects & fitting[r, o])
                # "Near the tree is a dog" gives its subject last.
                yield from ((s, r, o) for r, o in fronted for s in found)
                if not before:
                    fronted = {(r, o) for r in relations for o in found}
                before, closed = before | found, True
        earlier = before or earlier


def _opens_phrase(sentence: Sequence[Term], at: int) -> bool:
    """Whether only modifiers stand between a word such as "second" or "red" and a noun."""
    if sentence[at].words[0] in ("its", "their", "his", "her"):
        return False  # these stand for one entity while they open another's phrase
    for term in sentence[at + 1 : at + _LONGEST_PHRASE]:
        if term.meaning.nouns or not (term.meaning.modifiers or term.words[0] in ("and", ",")):
            return bool(term.meaning.nouns)
    return False
