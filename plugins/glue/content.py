"""The content words of each sentence: noun phrases without determiners, and predicates."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from nlgkit import Entity, Scene, english, facts

_COPULAS = ("is", "was")
_Look = tuple[str, tuple[str, ...], str]


@dataclass(frozen=True)
class Noun:
    """`determiners` may stand before the words. So may `the`, where `definite`."""

    words: str
    determiners: tuple[str, ...] = ("",)
    plural: bool = False
    definite: bool = False
    known: bool = False  # a name, or the only one of its kind and already mentioned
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
    kinds = Counter(entity.noun for entity in scene.entities)
    mentioned: set[Entity] = set()
    for (predicate, *_), (subjects, targets) in alike.items():
        subject, target = next(iter(subjects)), next(iter(targets))
        first, second = (
            _noun(entity, count, known=entity in mentioned and kinds[entity.noun] == 1)
            for entity, count in ((subject, len(subjects)), (target, len(targets)))
        )
        mentioned |= {subject, target}
        if subject is target:
            second = Noun("themselves" if first.plural or subject.noun == "person" else "itself")
        elif _look(subject) == _look(target) and len(both := subjects | targets) > 2:
            # Two separate pairs are not all near one another.
            if not first.name and subjects.keys() & targets.keys():
                first, second = _noun(subject, len(both)), Noun("one another")
            elif _fits(subject, target):
                second = _other(target, len(targets))
        elif _fits(subject, target):
            second = _other(target, len(targets))
        yield first, _predicate(subject, predicate, target, first.plural), second


def loose_nouns(scene: Scene) -> list[Noun]:
    """The entities that are in no triple."""
    entities = scene.unrelated()
    counts = Counter(map(_look, entities))
    related = {_look(e): e for subject, _, target in scene.triples() for e in (subject, target)}
    return [
        (_other if any(_fits(named, e) for named in related.values()) else _noun)(e, counts[look])
        for look, e in {_look(entity): entity for entity in entities}.items()
    ]


def _fits(entity: Entity, other: Entity) -> bool:
    """Whether the other's words would describe this entity too."""
    return entity.noun == other.noun and set(other.modifiers) <= set(entity.modifiers)


def _other(entity: Entity, count: int) -> Noun:
    """`another dog`, `two other dogs`."""
    noun = _noun(entity, count)
    if noun.determiners in (("a",), ("an",)):
        return Noun(noun.words, ("another",))
    if count > 1 and noun.plural:
        return _noun(replace(entity, modifiers=("other", *entity.modifiers)), count)
    return noun


def _look(entity: Entity) -> _Look:
    return entity.noun, entity.modifiers, entity.kind


def _noun(entity: Entity, count: int, *, known: bool = False) -> Noun:
    noun, modifiers = english.spelling(entity.noun), entity.modifiers
    if entity.kind in ("name", "value"):
        words = english.modified(facts.display(entity), modifiers)
        return Noun(words, known=True, name=True, value=entity.kind == "value")
    if count > 1 and not english.is_mass(noun):
        return Noun(english.counted(count, noun, modifiers), plural=True)
    words = english.modified(noun, modifiers)
    if known:
        return Noun(words, ("the",), english.is_plural(noun), known=True)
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
        verbless = clause.verb == "is" and clause.before == words and not words.startswith("part ")
        return Predicate(clause.before, "place" if verbless else "state", clause.past)
    if words.endswith("ing") and clause.verb not in (*_COPULAS, "has"):
        return Predicate(words, "state")
    if said.startswith(words.partition(" ")[0][:-1]):
        verb = clause.lemma if plural and not clause.past else clause.verb
        return Predicate(f"{verb} {clause.before}".strip(), "verb")
    return Predicate(words.removeprefix("has "), "attribute")
