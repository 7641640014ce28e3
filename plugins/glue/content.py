"""The content words of each sentence: noun phrases without determiners, and predicates."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from nlgkit import Entity, Scene, english, facts

_COPULAS = ("is", "was")
_Look = tuple[str, tuple[str, ...], str]


@dataclass(frozen=True)
class Noun:
    """`determiners` are those that may open a first mention; `the` fits wherever `definite`."""

    words: str
    determiners: tuple[str, ...] = ("",)
    plural: bool = False
    definite: bool = False
    name: bool = False
    value: bool = False


@dataclass(frozen=True)
class Predicate:
    """A `place` needs no verb (`near`), a `state` needs one (`born in`), a `verb` is one."""

    words: str
    role: Literal["place", "state", "verb", "attribute"]
    past: bool = False


Triple = tuple[Noun, Predicate, Noun]


def triples(scene: Scene) -> Iterator[Triple]:
    """Triples that would read the same become one, with counts: `three sheep`, `on`, `grass`."""
    alike: dict[tuple[str, _Look, _Look, bool], tuple[dict[Entity, None], dict[Entity, None]]] = {}
    for subject, predicate, target in scene.triples():
        key = (predicate, _look(subject), _look(target), subject is target)
        subjects, targets = alike.setdefault(key, ({}, {}))
        subjects[subject] = targets[target] = None
    for (predicate, *_), (subjects, targets) in alike.items():
        subject, target = next(iter(subjects)), next(iter(targets))
        first, second = _noun(subject, len(subjects)), _noun(target, len(targets))
        if subject is target:
            second = Noun("themselves" if first.plural or subject.noun == "person" else "itself")
        elif _look(subject) == _look(target) and not first.name:
            if len(subjects | targets) > 2 or len(subjects) > 1:
                first, second = _noun(subject, len(subjects | targets)), Noun("one another")
            elif second.determiners in (("a",), ("an",)):
                second = Noun(f"another {second.words}")
        yield first, _predicate(subject, predicate, target, first.plural), second


def loose_nouns(scene: Scene) -> list[Noun]:
    """The entities that are in no triple."""
    entities = scene.unrelated()
    counts = Counter(map(_look, entities))
    return [_noun(entity, counts[look]) for look, entity in {_look(e): e for e in entities}.items()]


def _look(entity: Entity) -> _Look:
    return entity.noun, entity.modifiers, entity.kind


def _noun(entity: Entity, count: int) -> Noun:
    noun, modifiers = english.spelling(entity.noun), entity.modifiers
    if entity.kind in ("name", "value"):
        words = english.modified(facts.display(entity), modifiers)
        return Noun(words, name=True, value=entity.kind == "value")
    if count > 1 and not english.is_mass(noun):
        return Noun(english.counted(count, noun, modifiers), plural=True)
    words = english.modified(noun, modifiers)
    determiner = english.determiner(noun, modifiers)
    determiners = (determiner,) if determiner else ("", "some")
    return Noun(words, determiners, english.is_plural(noun), definite=True)


def _predicate(subject: Entity, predicate: str, target: Entity, plural: bool) -> Predicate:
    if english.preposition_group(predicate):
        return Predicate(predicate, "place")
    words = " ".join(facts.predicate_words(predicate))
    # The clause tells what part of speech the words are. Its rewordings are not ours to use.
    clause = facts.load_phrases(None).clause(subject, predicate, target)
    said = f"{clause.verb} {clause.before}".strip()
    if clause.attribute or clause.after:
        return Predicate(words.removeprefix("has "), "attribute")
    if clause.verb in _COPULAS and words.removeprefix(f"{clause.verb} ") in clause.before:
        verbless = clause.verb == "is" and clause.before == words
        return Predicate(clause.before, "place" if verbless else "state", clause.past)
    if words.endswith("ing") and clause.verb not in (*_COPULAS, "has"):
        return Predicate(words, "state")
    if said.startswith(words.partition(" ")[0][:-1]):
        verb = clause.lemma if plural and not clause.past else clause.verb
        return Predicate(f"{verb} {clause.before}".strip(), "verb")
    return Predicate(words.removeprefix("has "), "attribute")
