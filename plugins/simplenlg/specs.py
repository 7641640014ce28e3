"""The planner's phrases as simplenlg's phrase specifications.

simplenlg does the syntax and the agreement. The word forms come from `nlgkit.english`, since its
own give "a hour" and "scissorses". Realising a phrase alters it, so none is ever used twice.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import simplenlg
from simplenlg import (
    ClauseStatus,
    Feature,
    InternalFeature,
    LexicalCategory,
    LexicalFeature,
    Tense,
    WordElement,
)

from nlgkit import english
from nlgkit.discourse import Mention, Predicate, Reference, Statement

# The package has no type hints.
Spec = Any


class Specs:
    def __init__(self) -> None:
        lexicon = simplenlg.Lexicon.getDefaultLexicon()
        self._factory = simplenlg.NLGFactory(lexicon)
        self._realiser = simplenlg.Realiser(lexicon)
        self._realiser.setCommaSepPremodifiers(False)
        self._realiser.setCommaSepCuephrase(True)

    def realise(self, spec: Spec) -> str:
        return english.sentence(self._realiser.realise(spec).getRealisation())

    def noun_phrase(self, mention: Mention) -> Spec:
        modifiers = english.adjectives(mention.modifiers)
        if mention.unit:
            phrase = self._noun_phrase(mention.unit, mention.determiner, mention.number)
            phrase.addComplement(
                self.preposition("of", self._noun_phrase(mention.noun, *modifiers))
            )
        else:
            phrase = self._noun_phrase(mention.noun, mention.determiner, mention.number, *modifiers)
        phrase.setPlural(mention.plural)
        return phrase

    def noun_phrases(self, mentions: Sequence[Mention]) -> Spec:
        return self._coordinated([self.noun_phrase(mention) for mention in mentions])

    def preposition(self, words: str, complement: Spec) -> Spec:
        head = _word(words, LexicalCategory.PREPOSITION)
        return self._factory.createPrepositionPhrase(head, complement)

    def existential(self, mentions: Sequence[Mention], *, also: bool = False) -> Spec:
        """`there is a cow and two sheep`: the verb agrees with the nearest noun."""
        there = self._noun_phrase("there")
        there.setPlural(mentions[0].plural)
        things = self.noun_phrases(mentions)
        clause = self._factory.createClause(there, WordElement("be", LexicalCategory.VERB))
        if also:
            clause.addPostModifier(_word("also", LexicalCategory.ADVERB))
        clause.addPostModifier(things)
        return clause

    def existential_with_places(self, statement: Statement, relative: Spec | None) -> Spec:
        """`there is a dog on a couch and near a cat`."""
        clause = self.existential(statement.subject.mentions)
        clause.addPostModifier(
            self._complements(statement.predicates, relative, statement.has_lists)
        )
        return clause

    def clause(self, statement: Statement, relative: Spec | None = None) -> Spec:
        """The statement, with a relative clause on its last object if one is given."""
        return self._clause(self._topic(statement), statement, relative)

    def relative_clause(self, statement: Statement) -> Spec:
        pronoun = self._noun_phrase(str(statement.subject.relative_pronoun))
        pronoun.setPlural(statement.subject.plural)
        clause = self._clause(pronoun, statement, None)
        clause.setFeature(InternalFeature.CLAUSE_STATUS, ClauseStatus.SUBORDINATE)
        clause.setFeature(Feature.SUPRESSED_COMPLEMENTISER, True)
        clause.setFeature(Feature.APPOSITIVE, True)
        return clause

    def simple_clause(self, subject: str, verb: str, object: Spec) -> Spec:
        topic = self._noun_phrase(subject)
        topic.setPlural(english.is_plural(subject))
        return self._factory.createClause(topic, verb, object)

    def _topic(self, statement: Statement) -> Spec:
        subject = statement.subject
        if not statement.attribute:
            return (
                self._pronoun(subject) if subject.pronoun else self.noun_phrases(subject.mentions)
            )
        if statement.link == "'s":
            phrase = self._noun_phrase(statement.attribute, f"{subject}'s")
        else:
            phrase = self._noun_phrase(statement.attribute, "the")
            phrase.addComplement(
                self.preposition(statement.link, self.noun_phrases(subject.mentions))
            )
        phrase.setPlural(statement.plural)
        return phrase

    def _pronoun(self, subject: Reference) -> Spec:
        phrase = self._noun_phrase(str(subject.pronoun))
        phrase.setPlural(subject.plural)
        return phrase

    def _clause(self, subject: Spec, statement: Statement, relative: Spec | None) -> Spec:
        predicates = statement.predicates
        runs = [predicates] if predicates[-1].shares_verb else [(one,) for one in predicates]
        verb_phrases = []
        for run in runs:
            phrase = self._factory.createVerbPhrase(_verb(run[0]))
            phrase.setFeature(Feature.TENSE, Tense.PAST if run[0].past else Tense.PRESENT)
            last = relative if run is runs[-1] else None
            phrase.addPostModifier(self._complements(run, last, statement.has_lists))
            verb_phrases.append(phrase)
        clause = self._factory.createClause(subject)
        verbs = self._coordinated(verb_phrases, comma=statement.has_lists)
        clause.setFeature(InternalFeature.VERB_PHRASE, verbs)
        return clause

    def _complements(
        self, predicates: Sequence[Predicate], relative: Spec | None, comma: bool
    ) -> Spec:
        phrases = []
        for predicate in predicates:
            phrase = self.noun_phrases(predicate.object.mentions)
            if relative is not None and predicate is predicates[-1]:
                phrase.addPostModifier(relative)
            if predicate.after:
                phrase.addPostModifier(simplenlg.StringElement(predicate.after))
            phrases.append(
                self.preposition(predicate.before, phrase) if predicate.before else phrase
            )
        return self._coordinated(phrases, comma=comma)

    def _noun_phrase(self, noun: str, *before: str) -> Spec:
        phrase = self._factory.createNounPhrase(_word(noun, LexicalCategory.NOUN))
        # As a specifier, the article would be chosen again, by its spelling.
        for word in filter(None, before):
            phrase.addPreModifier(_word(word, LexicalCategory.ADJECTIVE))
        phrase.setFeature(Feature.ADJECTIVE_ORDERING, False)
        return phrase

    def _coordinated(self, phrases: Sequence[Spec], *, comma: bool = False) -> Spec:
        if len(phrases) == 1:
            return phrases[0]
        coordination = self._factory.createCoordinatedPhrase()
        for phrase in phrases:
            coordination.addCoordinate(phrase)
        coordination.setConjunction(", and" if comma else "and")
        return coordination


def _word(text: str, category: Spec) -> Spec:
    word = WordElement(text, category)
    word.setFeature(InternalFeature.NON_MORPH, True)
    return word


def _verb(predicate: Predicate) -> Spec:
    verb = WordElement(predicate.lemma, LexicalCategory.VERB)
    if predicate.lemma != "be":
        form = LexicalFeature.PAST if predicate.past else LexicalFeature.PRESENT3S
        verb.setFeature(form, predicate.verb)
    return verb
