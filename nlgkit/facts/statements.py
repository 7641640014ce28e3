"""Aggregation: the triples of each subject, folded into as few statements as say them all."""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace

from nlgkit import english
from nlgkit.english.verbs import (
    is_participle,
    is_past,
)
from nlgkit.facts.choosing import Chooser
from nlgkit.facts.phrases import Being, Phrases
from nlgkit.facts.predicates import (
    PREPOSITIONS,
)
from nlgkit.facts.values import sort_of
from nlgkit.facts.wording import Wording
from nlgkit.scene import Entity, Scene

# How many statements back to look for one to extend; it keeps a huge scene linear.
_REACH = 12


@dataclass(frozen=True)
class Said:
    """An object with its predicate, and the comma or preposition that adds it to a statement."""

    predicate: str
    entity: Entity
    joint: str = ""


@dataclass(frozen=True)
class Statement:
    """`wording` with a list of `objects`, then `extras`: `was born in Ohio`, `on May 1, 1900`.

    `alone` is the wording for a sentence that says nothing else.
    """

    wording: Wording
    alone: Wording
    objects: tuple[Said, ...]
    extras: tuple[Said, ...] = ()

    @property
    def last(self) -> Said:
        return (self.extras or self.objects)[-1]


def statements(
    scene: Scene, phrases: Phrases, beings: Mapping[str, Being]
) -> dict[str, list[Statement]]:
    """Each subject's statements by its id, in the order in which people give them."""
    said: dict[str, list[Said]] = {}
    incoming: dict[str, set[str]] = {}
    for subject, predicate, object in dict.fromkeys(scene.triples()):
        incoming.setdefault(object.id, set()).add(predicate)
        said.setdefault(subject.id, []).append(Said(predicate, object))
    found = {}
    for id, facts in said.items():
        # An object with facts of its own goes last in its list, next to its relative clause.
        facts.sort(key=lambda f: (phrases.usage(f.predicate).position, f.entity.id in said))
        own = {fact.predicate for fact in facts}
        chooser = Chooser(phrases, own, incoming.get(id, set()), beings.get(id))
        single = [Statement(*chooser.choose(f.predicate, f.entity), (f,)) for f in facts]
        found[id] = _extended(_listed(_shared_object(single)), phrases, said)
    return found


def _shared_object(found: Sequence[Statement]) -> list[Statement]:
    """`was written by Ann` and `was directed by Ann` become `was written and directed by Ann`."""
    groups: dict[object, list[Statement]] = {}
    for number, statement in enumerate(found):
        wording = statement.wording
        participle, _, preposition = wording.before.partition(" ")
        fits = _is_event(wording) and is_participle(participle) and preposition in PREPOSITIONS
        key = (wording.verb, preposition, statement.last.entity.id) if fits else number
        groups.setdefault(key, []).append(statement)
    return [same[0] if len(same) == 1 else _with_all_verbs(same) for same in groups.values()]


def _with_all_verbs(same: Sequence[Statement]) -> Statement:
    verbs = dict.fromkeys(statement.wording.before.split()[0] for statement in same)
    preposition = same[0].wording.before.split()[-1]
    wording = replace(same[0].wording, before=f"{english.join(verbs)} {preposition}")
    return Statement(wording, wording, same[0].objects)


def _extended(
    found: Sequence[Statement], phrases: Phrases, subjects: Container[str]
) -> list[Statement]:
    """Adds to a statement what needs only a comma or a preposition: `in Paris, France, in 1900`."""
    done: list[Statement] = []
    for statement in found:
        for at, earlier in enumerate(done[-_REACH:], max(len(done) - _REACH, 0)):
            ways = (_extend(earlier, statement, phrases), _extend(statement, earlier, phrases))
            if possible := [way for way in ways if way]:
                done[at] = max(possible, key=lambda way: way.last.entity.id in subjects)
                break
        else:
            done.append(statement)
    return done


def _extend(first: Statement, second: Statement, phrases: Phrases) -> Statement | None:
    if first.wording.after or second.wording.after or len(second.objects) > 1:
        return None
    if first.last.predicate in phrases.usage(second.objects[0].predicate).comma_after:
        joint = ","
    elif _is_same_event(first, second):
        joint = second.wording.before.rpartition(" ")[2]
    else:
        return None
    extras = (*first.extras, replace(second.objects[0], joint=joint), *second.extras)
    return replace(first, alone=first.wording, extras=extras)


def _is_same_event(first: Statement, second: Statement) -> bool:
    """`died in Rome` and `died on May 1` are; `flies to Rome` and `flies from Oslo` need not be."""
    ours, theirs = first.wording, second.wording
    if not (_is_event(ours) and _is_event(theirs) and is_past(ours.verb)):
        return False
    start, _, preposition = ours.before.rpartition(" ")
    their_start, _, their_preposition = theirs.before.rpartition(" ")
    taken = {_role(said, said.joint or preposition) for said in (*first.objects, *first.extras)}
    free = _role(second.objects[0], their_preposition) not in taken
    return free and (ours.verb, start) == (theirs.verb, their_start)


def _role(said: Said, preposition: str) -> str:
    """One event has one time, and one object for each other preposition."""
    return "time" if sort_of(said.entity.noun) in ("date", "year") else preposition


def _is_event(wording: Wording) -> bool:
    """Whether it is a verb with its preposition, such as `was founded by` or `died in`."""
    plain = not (wording.attribute or wording.after)
    return plain and wording.before.rpartition(" ")[2] in PREPOSITIONS


def _listed(found: Sequence[Statement]) -> list[Statement]:
    """Statements that are worded alike become one, with a list of objects."""
    alike: dict[tuple[Wording, str], list[Statement]] = {}
    for statement in found:
        # "in 1950" and "in Peru" only look alike.
        role = _role(statement.last, "") if _is_event(statement.wording) else ""
        alike.setdefault((statement.wording, role), []).append(statement)
    return [same[0] if len(same) == 1 else _list(same) for same in alike.values()]


def _list(same: Sequence[Statement]) -> Statement:
    objects = tuple({s.last.entity.id: s.last for s in same}.values())
    wording = same[0].wording.pluralised() if len(objects) > 1 else same[0].wording
    return Statement(wording, wording, objects)
