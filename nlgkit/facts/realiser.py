"""The whole text of a scene of facts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from nlgkit import english
from nlgkit.english.verbs import (
    is_participle,
    plural_verb,
)
from nlgkit.facts.beings import beings
from nlgkit.facts.choosing import names_place
from nlgkit.facts.phrases import Phrases
from nlgkit.facts.planning import Sentence, plan
from nlgkit.facts.referring import Referrer
from nlgkit.facts.statements import Said, Statement, statements
from nlgkit.facts.wording import Clause, spaced
from nlgkit.scene import Entity, Scene


def realise(scene: Scene, phrases: Phrases) -> str:
    """A text that states every fact of the scene, and names every entity."""
    return " ".join(map(english.sentence, _Writer(scene, phrases).sentences()))


class _Writer:
    def __init__(self, scene: Scene, phrases: Phrases) -> None:
        self._scene = scene
        self._beings = beings(scene, phrases)
        self._statements = statements(scene, phrases, self._beings)
        self._refer = Referrer(scene, phrases).refer

    def sentences(self) -> Iterator[str]:
        topic = None
        for sentence in plan(self._statements, self._beings):
            subject, first = self._scene.entity(sentence.subject), sentence.main[0]
            is_thing = self._beings.get(subject.id) == "thing" and not _is_plural(subject)
            pronoun = is_thing and topic == subject.id
            # After a relative clause, "it" could as well be that clause's subject.
            topic = None if sentence.relative else subject.id
            if len(sentence.main) == 1 and not (pronoun or sentence.relative):
                topic = None if first.alone.inverted else topic
                yield self._alone(subject, first)
            else:
                main = self._main(subject, sentence.main, is_thing, pronoun)
                yield main + self._relative(sentence)
        if others := [self._refer(entity) for entity in self._scene.unrelated()]:
            plural = len(others) > 1 or _is_plural(self._scene.unrelated()[0])
            also = "also " * bool(self._scene.relations)
            yield f"{english.join(others)} {'are' if plural else 'is'} {also}mentioned"

    def _alone(self, subject: Entity, statement: Statement) -> str:
        if statement.alone.inverted:
            said = statement.last
            words = self._refer(said.entity, said.predicate)
            return statement.alone.clause(said.entity, subject, self._refer(subject)).text(words)
        words = self._refer(subject)
        return self._clause(subject, replace(statement, wording=statement.alone)).text(words)

    def _main(
        self, subject: Entity, main: Sequence[Statement], is_thing: bool, pronoun: bool
    ) -> str:
        name = "it" if pronoun else self._refer(subject)
        clauses = [self._clause(subject, statement) for statement in main]
        if not is_thing and clauses[0].attribute and not clauses[-1].attribute:
            aside = english.join(_owned("whose", c) for c in clauses if c.attribute)
            return f"{name}, {aside}, {_verb_phrases([c for c in clauses if not c.attribute])}"
        parts: list[str] = []
        for is_attribute, run in groupby(clauses, key=lambda clause: bool(clause.attribute)):
            if not is_attribute:
                parts.append(f"{'it' if parts else name} {_verb_phrases(list(run))}")
                continue
            for clause in run:
                if is_thing and (parts or pronoun):
                    parts.append(_owned("its", clause))
                else:
                    parts.append(clause.text(self._refer(subject) if parts else name))
        return english.join(parts)

    def _relative(self, sentence: Sentence) -> str:
        if not sentence.relative:
            return ""
        host = sentence.main[-1]
        subject = host.last.entity
        being = self._beings.get(subject.id)
        clauses = [self._clause(subject, statement) for statement in sentence.relative]
        parts = []
        if verbs := [clause for clause in clauses if not clause.attribute]:
            parts.append(f"{'who' if being == 'person' else 'which'} {_verb_phrases(verbs)}")
        if attributes := [clause for clause in clauses if clause.attribute]:
            if being == "thing" and _ends_in_place(host):
                parts.append("where " + english.join(_owned("the", c) for c in attributes))
            else:
                parts.append(english.join(_owned("whose", clause) for clause in attributes))
        return ", " + english.join(parts)

    def _clause(self, subject: Entity, statement: Statement) -> Clause:
        words = english.join(self._object(subject, said) for said in statement.objects)
        for said in statement.extras:
            extra = spaced(said.joint, self._refer(said.entity, said.predicate))
            extra = extra.replace(", the ", ", ", 1) if said.joint == "," else extra
            # "Austin, Texas" has said the state already.
            words = words if words.endswith(extra) else spaced(words, extra)
        clause = statement.wording.clause(subject, statement.objects[0].entity, words)
        plural = _is_plural(subject) and not clause.attribute
        return replace(clause, verb=plural_verb(clause.verb)) if plural else clause

    def _object(self, subject: Entity, said: Said) -> str:
        if said.entity == subject and self._beings.get(subject.id) == "thing":
            return "themselves" if _is_plural(subject) else "itself"
        return self._refer(said.entity, said.predicate)


def _verb_phrases(clauses: Sequence[Clause]) -> str:
    """`was written by Ann and directed by Bo`: one auxiliary serves where all share it."""
    parts = [clause.verb_phrase() for clause in clauses]
    verb = clauses[0].verb
    following = [clause.before.partition(" ")[0] for clause in clauses]
    passive = verb in ("is", "was") and all(map(is_participle, following))
    owning = verb == "has" and set(following) <= {"", "a", "an", "the"}
    if all(clause.verb == verb for clause in clauses) and (passive or owning):
        parts[1:] = [spaced(clause.rest(), clause.after) for clause in clauses[1:]]
    return english.join(parts)


def _owned(determiner: str, clause: Clause) -> str:
    return spaced(determiner, clause.attribute, clause.verb_phrase())


def _ends_in_place(statement: Statement) -> bool:
    preposition = statement.last.joint or statement.wording.before.rpartition(" ")[2]
    return names_place(statement.last.predicate) or preposition in (",", "at", "from", "in")


def _is_plural(entity: Entity) -> bool:
    """A name is singular whatever it ends in: `Athens is`, `Friends was`."""
    return entity.kind in ("thing", "stuff") and english.is_plural(entity.noun)
