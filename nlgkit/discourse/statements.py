"""Messages put into words: references, agreement and pronouns."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from nlgkit import english, facts
from nlgkit.discourse.aggregation import Message, is_reflexive
from nlgkit.discourse.grouping import is_named
from nlgkit.discourse.mentions import Mention, Reference
from nlgkit.discourse.referring import Referrer
from nlgkit.english.vocabulary import is_preposition


@dataclass(frozen=True)
class Predicate:
    """`were` `born in` `Wheeler`, or `is` `3 metres` `long`. `verb` agrees with the subject.

    `shares_verb` says that the verb can be left to the predicate before: `is on X and near Y`.
    """

    verb: str
    before: str
    object: Reference
    after: str
    lemma: str
    past: bool
    shares_verb: bool = False

    @property
    def is_place(self) -> bool:
        """Whether it is `is` or `are` and a preposition, such as `on` or `in front of`."""
        return self.verb in ("is", "are") and not self.after and is_preposition(self.before)

    def __str__(self) -> str:
        words = ("" if self.shares_verb else self.verb, self.before, str(self.object))
        gap = " " if self.after and not self.after.startswith((",", "'")) else ""
        return " ".join(filter(None, words)) + gap + self.after


@dataclass(frozen=True)
class Statement:
    """One sentence. With an `attribute`, it is about `the ATTRIBUTE LINK SUBJECT`."""

    subject: Reference
    predicates: tuple[Predicate, ...]
    plural: bool
    attribute: str = ""
    link: str = "of"

    @property
    def topic(self) -> str:
        """All that stands before the verb: `the dog`, `it`, `the capital of France`."""
        if not self.attribute:
            return self.subject.pronoun or str(self.subject)
        if self.link == "'s":
            return f"{self.subject}'s {self.attribute}"
        return f"the {self.attribute} {self.link} {self.subject}"

    @property
    def has_lists(self) -> bool:
        """Whether an object has an `and` of its own, so a comma must mark the last predicate."""
        return any(
            len(predicate.object.mentions) > 1 or " and " in predicate.object.mentions[0].number
            for predicate in self.predicates
        )

    def __str__(self) -> str:
        predicates = english.join(map(str, self.predicates), comma=self.has_lists)
        return f"{self.topic} {predicates}"


def statements(messages: Sequence[Message], referrer: Referrer) -> Iterator[Statement]:
    previous = None
    for message in messages:
        subject = Reference(referrer.mention(message.subjects))
        first = message.predicates[0][0]
        attribute, plural = first.attribute, subject.plural
        if attribute:
            if len(message.predicates[0]) > 1:
                attribute = english.plural(attribute)
            plural = english.is_plural(attribute) or first.verb in ("are", "were", first.lemma)
        elif previous:
            subject = replace(subject, pronoun=_pronoun(subject, previous))
        predicates = [
            _predicate(clauses, _object(clauses, subject, referrer), plural)
            for clauses in message.predicates
        ]
        # Without its verb, a bare name would seem one more object of the predicate before.
        can_share = all(p.lemma in ("be", "have") and p.before for p in predicates)
        if can_share and len(set(map(_shape, predicates))) == 1:
            predicates[1:] = [replace(other, shares_verb=True) for other in predicates[1:]]
        # "The genre of the Beatles" spares us choosing between "Beatles'" and "James's".
        link = "of" if first.link == "'s" and str(subject).endswith("s") else first.link
        previous = Statement(subject, tuple(predicates), plural, attribute, link)
        yield previous


def _predicate(clauses: Sequence[facts.Clause], object: Reference, plural: bool) -> Predicate:
    clause = clauses[0]
    verb = clause.verb
    if plural and clause.lemma == "be":
        verb = "were" if clause.past else "are"
    elif plural and not clause.past:
        verb = clause.lemma
    # The clause fits an article of its own to the object: "is an" astronaut.
    before = clause.rest(str(object)).removesuffix(str(object)).strip()
    return Predicate(verb, before, object, clause.after, clause.lemma, clause.past)


def _shape(predicate: Predicate) -> tuple[str, bool, bool]:
    """Only parallel predicates share a verb: not `was born in Ohio and a pilot`."""
    is_noun = predicate.before.partition(" ")[0] in ("a", "an", "the", "part")
    return predicate.verb, is_preposition(predicate.before), is_noun


def _object(clauses: Sequence[facts.Clause], subject: Reference, referrer: Referrer) -> Reference:
    first = clauses[0]
    if is_reflexive(first) and not is_named(first.object) and not first.attribute:
        plural = subject.plural or bool(subject.mentions[0].person)
        return Reference((Mention((first.object,), "themselves" if plural else "itself"),))
    # A name is worded to suit its clause, which may give it an article or take one away.
    worded = {c.object.id: c.complement for c in clauses if referrer.is_plain_name(c.object)}
    return Reference(
        tuple(
            replace(mention, noun=worded.get(mention.entities[0].id, mention.noun))
            for mention in referrer.mention(clause.object for clause in clauses)
        )
    )


def _pronoun(subject: Reference, previous: Statement) -> str | None:
    """`it` or `they`, if the last sentence had this subject and nothing else that the word fits."""
    if previous.attribute or set(subject.entities) != set(previous.subject.entities):
        return None
    objects = [predicate.object for predicate in previous.predicates]
    mentions = [mention for object in objects for mention in object.mentions]
    if subject.plural:
        # Two singular objects could be "they" together.
        return "they" if len(mentions) == 1 and not mentions[0].plural else None
    has_rival = any(not (m.plural or m.person or m.entities[0].kind == "value") for m in mentions)
    return "it" if subject.mentions[0].person is False and not has_rival else None
