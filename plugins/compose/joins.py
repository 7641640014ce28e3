"""The words between two topics: those that captions use, among those that the scene bears out."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from nlgkit.plugins.compose.nouns import Slot, rivals
from nlgkit.plugins.compose.topics import Topic, View
from nlgkit.plugins.compose.usage import SUPPORTS, Usage, sense

# A relation that the front end saw counts this many times over one that is merely possible.
STATED = 3.0
# Captions' order of two nouns gives way where one outweighs the other: its ratio, to this power.
ORDER = 2.0
# Where "with" is rarer than this for a pair, it would sound odd: "a person with a chair".
MIN_WITH = 0.1
# A thing under this share of the photo belongs to whoever touches it, not to the whole group.
HANDHELD = 0.05


@dataclass(frozen=True)
class Join:
    """`strength` is how much reason the captions give to say it."""

    subject: Topic
    sense: str
    target: Topic
    strength: float


def between(one: Topic, other: Topic, view: View, usage: Usage) -> Join:
    """The likeliest way to join two things, in either order. Its strength is that of all ways."""

    def likelihood(join: Join) -> float:
        ratio = join.subject.weight / (join.target.weight or 1)
        return join.strength * float(ratio ** (1 if join.sense in SUPPORTS else ORDER))

    joins = [*_joins(one, other, view, usage), *_joins(other, one, view, usage)]
    strength = sum(join.strength for join in joins)
    sayable = [join for join in joins if join.sense and join.strength]
    best = max(sayable, key=likelihood, default=Join(one, "and", other, 0))
    return replace(best, strength=strength)


def words(join: Join, usage: Usage, *, verbs: bool) -> Slot:
    nouns = join.subject.noun, join.target.noun
    if verbs and (phrase := usage.pair(*nouns).verbs.get(join.sense)):
        return (phrase,)
    prepositions = usage.likeliest_pair(*nouns).prepositions
    return rivals({w: n for w, n in prepositions.items() if sense(w) == join.sense}) or (
        join.sense,
    )


def _joins(subject: Topic, target: Topic, view: View, usage: Usage) -> Iterator[Join]:
    stated = view.stated(subject, target)
    pair = usage.likeliest_pair(subject.noun, target.noun)
    rarer = min(usage.noun(topic.noun).mentions for topic in (subject, target))
    # The one that is added lets a pair that no caption has take its category's words.
    each = (usage.pair(subject.noun, target.noun).total + 1) / max(rarer, 1) / max(pair.total, 1)
    touching = bool(stated) or subject.touches(target)
    possible = dict.fromkeys(["near", "at"] if touching else [], (subject, target))
    owner = _owner(subject, target)
    if owner and pair.count("with") >= MIN_WITH * pair.total:
        possible["with"] = owner, target
    if owner and touching:
        yield Join(owner, "", target, each * pair.actions)
    for word, (first, second) in (stated | possible).items():
        trust = STATED if word in stated and word != "near" else 1
        yield Join(first, word, second, each * pair.count(word) * trust)


def _owner(subject: Topic, target: Topic) -> Topic | None:
    """Who has the target. Of three people and one tie, it is the one in front, or nobody."""
    if len(subject.members) == 1 or len(target.members) > 1 or target.area > HANDHELD:
        return subject
    largest = max((subject.only({e.id}) for e in subject.members), key=lambda topic: topic.area)
    return largest if largest.touches(target) and largest.area > subject.area / 2 else None
