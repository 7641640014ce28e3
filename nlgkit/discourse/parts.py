"""The `Plan` and its parts. Each has features for a grammar, and prints as plain words."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from nlgkit import english
from nlgkit.english import verbs
from nlgkit.english.vocabulary import is_preposition
from nlgkit.facts import Wording, is_factual
from nlgkit.facts.phrases import names_place
from nlgkit.facts.wording import owned, spaced
from nlgkit.scene import Entity, Scene

#: How a statement stands to its neighbours. `main` starts a sentence and `and` goes on with it.
#: `relative` is said of the last object before it, and `aside` of the subject after it.
Role = Literal["main", "and", "relative", "aside"]


@dataclass(frozen=True)
class Mention:
    """One noun phrase, such as `the` `first two` `pairs of` `red` `skis`, for its entities.

    `new` marks the first mention of a thing or stuff. `noun` is inflected already, and may be
    a name or `itself`.
    """

    entities: tuple[Entity, ...]
    noun: str
    determiner: str = ""
    number: str = ""
    unit: str = ""
    modifiers: tuple[str, ...] = ()
    plural: bool = False
    new: bool = False
    #: Whether it stands for people; None where we cannot tell.
    person: bool | None = None
    #: The numbers behind the ordinals in `number`, if it has any.
    ordinals: tuple[int, ...] = field(default=(), compare=False)

    @property
    def lemma(self) -> str:
        """The noun as it is listed, before it took the mention's number."""
        if len(self.entities) > 1 and not self.unit:
            listed = english.spelling(self.entities[0].narrowest)
            return listed if english.plural(listed) == self.noun else self.noun
        return self.noun

    @property
    def reflexive(self) -> bool:
        return self.noun in ("itself", "themselves") and not (self.new or self.determiner)

    def __str__(self) -> str:
        unit = f"{self.unit} of" if self.unit else ""
        words = (self.determiner, self.number, unit, *english.adjectives(self.modifiers), self.noun)
        return " ".join(filter(None, words))


@dataclass(frozen=True)
class Reference:
    """Mentions joined by `and`. `pronoun` is `it` or `they` where nothing else could be meant."""

    mentions: tuple[Mention, ...]
    pronoun: str | None = None

    @property
    def entities(self) -> tuple[Entity, ...]:
        return tuple(entity for mention in self.mentions for entity in mention.entities)

    @property
    def plural(self) -> bool:
        return len(self.mentions) > 1 or self.mentions[0].plural

    @property
    def relative_pronoun(self) -> str | None:
        """`who` or `which`; None where we cannot tell whether people are meant."""
        answers = {mention.person for mention in self.mentions}
        return "who" if answers == {True} else "which" if answers == {False} else None

    def __str__(self) -> str:
        return english.join(map(str, self.mentions))


class VerbGroup(NamedTuple):
    """`was first aired on` is the `passive` of `air`, with the adverb `first` and the rest `on`.

    `word` is the main verb as the wording spells it.
    """

    lemma: str
    word: str
    form: Literal["simple", "passive", "progressive", "perfect", "modal"]
    adverb: str
    rest: str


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
    #: Whether the next has the same preposition and object: `written (by X) and directed by X`.
    shares_object: bool = field(default=False, compare=False)
    #: The relation's own predicate, such as `birthPlace`.
    name: str = field(default="", compare=False)
    #: The further facts that `after` states: `on May 1, 1900`, `, Peru`.
    extras: tuple[Predicate, ...] = field(default=(), compare=False)
    #: Every way to word it, best first, where it is one fact of one subject.
    wordings: tuple[Wording, ...] = field(default=(), compare=False, repr=False)
    #: The words that stand for the object, where the wording is of that one value: `is not` `open`.
    value: str | None = None
    #: The further facts that the verb phrase states in its own words: `is a` `cheap` `pub`.
    folded: tuple[Predicate, ...] = field(default=(), compare=False, repr=False)
    #: The subject's action, where this states it: `is` `running on` `the grass`. With nothing to
    #: follow it, the action is the `value`.
    action: str = field(default="", compare=False)

    @property
    def is_place(self) -> bool:
        """Whether it is `is` or `are` and a preposition, such as `on` or `in front of`."""
        return self.verb in ("is", "are") and not self.after and is_preposition(self.before)

    @property
    def names_place(self) -> bool:
        """Whether the predicate's own name makes its object a place: `birthPlace`, `country`."""
        return bool(self.name) and names_place(self.name)

    @property
    def verb_group(self) -> VerbGroup:
        words = self.before.split()
        if words and self.verb in verbs.MODALS:
            return VerbGroup(words[0], words[0], "modal", "", " ".join(words[1:]))
        adverb = words.pop(0) if words[1:] and verbs.is_adverb(words[0]) else ""
        word, rest = (*words, "")[0], " ".join(words[1:])
        if self.lemma == "be" and (lemma := verbs.verb_of(word, "ing")):
            return VerbGroup(lemma, word, "progressive", adverb, rest)
        if self.lemma in ("be", "have") and verbs.is_participle(word):
            lemma = verbs.verb_of(word, "participle") or verbs.lemma(word)
            passive = self.lemma == "be"
            return VerbGroup(lemma, word, "passive" if passive else "perfect", adverb, rest)
        return VerbGroup(self.lemma, self.verb, "simple", "", self.before)

    def __str__(self) -> str:
        verb = "" if self.shares_verb else self.verb
        return spaced(" ".join(filter(None, (verb, self.before, str(self.object)))), self.after)


@dataclass(frozen=True)
class Statement:
    """One clause. With an `attribute`, it is about `the ATTRIBUTE LINK SUBJECT`.

    Whatever its `role`, it can also be written as a sentence of its own.
    """

    subject: Reference
    predicates: tuple[Predicate, ...]
    plural: bool
    attribute: str = ""
    link: str = "of"
    role: Role = "main"

    @property
    def topic(self) -> str:
        """All that stands before the verb: `the dog`, `it`, `the capital of France`."""
        if self.attribute:
            return owned(self.attribute, self.link, str(self.subject))
        return self.subject.pronoun or str(self.subject)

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


class MainClause(NamedTuple):
    """A statement with its relative clauses: `asides` on the subject, `relatives` at the end."""

    statement: Statement
    asides: tuple[Statement, ...] = ()
    relatives: tuple[Statement, ...] = ()


@dataclass(frozen=True)
class Setting:
    """Where the whole scene is: `in` `a kitchen`."""

    preposition: str
    place: Mention

    def __str__(self) -> str:
        return f"{self.preposition} {self.place}"


@dataclass(frozen=True)
class Tally:
    """How many of a `group` (`the cars`) have each set of modifiers: `((2, ("red",)), ...)`."""

    group: str
    counts: tuple[tuple[int, tuple[str, ...]], ...]


@dataclass(frozen=True)
class Plan:
    """What a text says of its `scene`, in order."""

    setting: Setting | None
    opening: tuple[Mention, ...]
    tallies: tuple[Tally, ...]
    statements: tuple[Statement, ...]
    closing: tuple[Mention, ...]
    scene: Scene = field(default=Scene(""), compare=False, repr=False)

    @property
    def factual(self) -> bool:
        return is_factual(self.scene)

    @property
    def sentences(self) -> tuple[tuple[MainClause, ...], ...]:
        """The statements by their roles: for each sentence, the main clauses that `and` joins."""
        found: list[list[MainClause]] = []
        asides: list[Statement] = []
        for statement in self.statements:
            if statement.role == "aside":
                asides.append(statement)
            elif statement.role == "relative" and found:
                host = found[-1][-1]
                found[-1][-1] = host._replace(relatives=(*host.relatives, statement))
            else:
                if statement.role != "and" or not found:
                    found.append([])
                # The subject is written before its asides, and so as it was for the first.
                subject = (*asides, statement)[0].subject
                found[-1].append(MainClause(replace(statement, subject=subject), tuple(asides)))
                asides = []
        return (*map(tuple, found), *((MainClause(aside),) for aside in asides))
