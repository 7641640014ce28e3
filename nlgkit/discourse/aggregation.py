"""Aggregation by subject and by object, and the order of the sentences that result."""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from nlgkit import english, facts
from nlgkit.discourse.grouping import is_named
from nlgkit.scene import Entity

# More than this in one sentence, and the reader loses the subject.
MOST_PREDICATES = 3
# Where a thing is comes before what it is next to.
_PREPOSITION_ORDER = {"on": 0, "in": 0, "near": 2}


@dataclass(frozen=True)
class Message:
    """What one sentence says: each predicate is the clauses that differ in their object alone."""

    subjects: tuple[Entity, ...]
    predicates: tuple[tuple[facts.Clause, ...], ...]


def aggregate(clauses: Sequence[facts.Clause], rank: Mapping[str, int]) -> list[Message]:
    """One message for each set of subjects, in the order in which to say them."""
    shared: dict[tuple[object, ...], dict[str, facts.Clause]] = {}
    for clause in _with_times(clauses):
        alone = None if _can_share(clause) else clause.subject.id
        shared.setdefault((_wording(clause), clause.object.id, alone), {})[clause.subject.id] = (
            clause
        )

    by_subjects: dict[tuple[str, ...], dict[tuple[object, ...], list[facts.Clause]]] = {}
    for by_subject in shared.values():
        ids = tuple(sorted(by_subject, key=rank.__getitem__))
        clause = by_subject[ids[0]]
        alone = None if _can_list_objects(clause) else clause.object.id
        # A value is not listed with a name: "born in 1986 and Paris".
        key = (_wording(clause), clause.object.kind == "value", alone)
        by_subjects.setdefault(ids, {}).setdefault(key, []).append(clause)

    entities = {clause.subject.id: clause.subject for clause in clauses}
    messages = []
    for ids in sorted(by_subjects, key=lambda ids: (rank[ids[0]], -len(ids))):
        subjects = tuple(entities[id] for id in ids)
        messages += _split(subjects, [tuple(alike) for alike in by_subjects[ids].values()])
    return _chained(messages)


def is_reflexive(clause: facts.Clause) -> bool:
    return clause.subject.id == clause.object.id


def _with_times(clauses: Sequence[facts.Clause]) -> list[facts.Clause]:
    """An event's place and time become one clause: `was born in London` `on May 1, 1815`."""

    def event(clause: facts.Clause) -> tuple[str, ...] | None:
        words, _, preposition = clause.before.rpartition(" ")
        is_plain = clause.past and not (clause.attribute or clause.after or clause.object.modifiers)
        fits = is_plain and preposition in ("at", "by", "in", "on")
        return (clause.subject.id, clause.verb, words) if fits else None

    hosts = {event(c): at for at, c in enumerate(clauses) if c.object.kind == "name" and event(c)}
    kept = dict(enumerate(clauses))
    for at, clause in enumerate(clauses):
        preposition = clause.before.rpartition(" ")[2]
        if clause.object.kind == "value" and preposition in ("in", "on") and event(clause) in hosts:
            host = hosts.pop(event(clause))
            kept[host] = replace(kept[host], after=f"{preposition} {kept.pop(at).complement}")
    return list(kept.values())


def _wording(clause: facts.Clause) -> tuple[str, ...]:
    return clause.attribute, clause.link, clause.verb, clause.before, clause.after


def _can_share(clause: facts.Clause) -> bool:
    """Whether the clause stays right with more subjects, as "is a member of" would not."""
    has_noun = clause.before.partition(" ")[0] in ("a", "an", "the")
    is_equation = clause.lemma == "be" and not clause.before
    return not (clause.attribute or clause.after or has_noun or is_equation or is_reflexive(clause))


def _can_list_objects(clause: facts.Clause) -> bool:
    has_article = clause.before.rpartition(" ")[2] in ("a", "an")
    return not (clause.after or has_article or is_reflexive(clause))


def _split(
    subjects: tuple[Entity, ...], predicates: list[tuple[facts.Clause, ...]]
) -> list[Message]:
    """Even sentences of a few predicates. `The height of X` is a subject of its own."""
    plain = [alike for alike in predicates if not alike[0].attribute]
    if not is_named(subjects[0]):
        plain.sort(key=lambda alike: _position(alike[0]))
    count = -(-len(plain) // MOST_PREDICATES)
    parts = [
        plain[len(plain) * at // count : len(plain) * (at + 1) // count] for at in range(count)
    ]
    parts += [[alike] for alike in predicates if alike[0].attribute]
    return [Message(subjects, tuple(part)) for part in parts]


def _position(clause: facts.Clause) -> tuple[bool, int]:
    group = english.preposition_group(clause.before)
    return clause.lemma != "be", _PREPOSITION_ORDER.get(group or "", 1)


def _chained(messages: Sequence[Message]) -> list[Message]:
    """Stay with a subject while there is more to say, then go on to the last thing mentioned."""
    waiting: dict[str, deque[int]] = {}
    for at, message in enumerate(messages):
        waiting.setdefault(message.subjects[0].id, deque()).append(at)
    order: list[int] = []
    for start in waiting:
        topic = start
        while queue := waiting.get(topic):
            order += queue
            queue.clear()
            topic = messages[order[-1]].predicates[-1][-1].object.id
    return [messages[at] for at in order]
