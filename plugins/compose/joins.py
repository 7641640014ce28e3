"""The words between two topics: those that captions use, among those that the scene bears out."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from nlgkit.plugins.compose.nouns import Slot, rivals
from nlgkit.plugins.compose.topics import Topic, View
from nlgkit.plugins.compose.usage import SUPPORTS, Usage, sense

# A relation that the front end saw counts this many times over one that is merely possible.
STATED = 3.0
# A join of things whose boxes do not touch counts for this much.
APART = 0.25
# Captions decide which noun comes first, unless it has under this share of the other's weight.
MIN_FIRST = 0.4
# Where "with" is rarer than this for a pair, it would sound odd: "a person with a chair".
MIN_WITH = 0.1
# Under this share of the photo, a person is a passer-by and a thing is one person's, not a group's.
SMALL = 0.05
# What one can be at. Captions also have "at bat" and "looking at a dog", which need their idiom.
STATIONS = ("furniture", "fixture", "device")


@dataclass(frozen=True)
class Join:
    """`strength` is how much reason the captions give to say it."""

    subject: Topic
    sense: str
    target: Topic
    strength: float


def between(one: Topic, other: Topic, view: View, usage: Usage) -> Join:
    """The likeliest way to join two things, in either order. Its strength is that of all ways."""
    joins = [*_joins(one, other, view, usage), *_joins(other, one, view, usage)]
    strength = sum(join.strength for join in joins)
    sayable = [join for join in joins if join.sense and join.strength and _in_order(join, usage)]
    best = max(
        sayable, key=lambda j: j.strength * j.subject.weight, default=Join(one, "and", other, 0)
    )
    return replace(best, strength=strength)


def words(join: Join, usage: Usage, *, verbs: bool) -> Slot:
    nouns = join.subject.noun, join.target.noun
    if verbs and (phrase := usage.pair(*nouns).verbs.get(join.sense)):
        return (phrase,)
    prepositions = usage.likeliest_pair(*nouns).prepositions
    fitting = {word: count for word, count in prepositions.items() if sense(word) == join.sense}
    return rivals(fitting) or (join.sense,)


def _in_order(join: Join, usage: Usage) -> bool:
    """Whether the subject is fit to come first. A rider is, however large the elephant."""
    subject, target = join.subject, join.target
    if join.sense in SUPPORTS and join.sense in usage.pair(subject.noun, target.noun).verbs:
        return True
    if subject.noun == "person":
        return subject.area > SMALL or subject.weight >= MIN_FIRST * target.weight
    return join.sense in SUPPORTS or subject.weight >= MIN_FIRST * target.weight


def _joins(subject: Topic, target: Topic, view: View, usage: Usage) -> Iterator[Join]:
    stated = view.stated(subject, target)
    pair = usage.likeliest_pair(subject.noun, target.noun)
    rarer = min(usage.noun(topic.noun).mentions for topic in (subject, target))
    # The one that is added lets a pair that no caption has take its category's words.
    each = (usage.pair(subject.noun, target.noun).total + 1) / max(rarer, 1) / max(pair.total, 1)
    touching = bool(stated) or subject.touches(target)
    each *= 1 if touching else APART
    beside = ["near", "at"] if target.category in STATIONS else ["near"]
    possible = dict.fromkeys(beside if touching else [], (subject, target))
    owner = _owner(subject, target)
    # "A boat with two people" needs them aboard.
    aboard = view.stated(target, subject).keys() & set(SUPPORTS)
    usual = pair.count("with") >= MIN_WITH * (pair.total - pair.actions)
    if owner and usual and (aboard or target.noun != "person"):
        possible["with"] = owner, target
    if owner and touching:
        # An action cannot be seen in a scene, and so has no words, but it shows a bond.
        yield Join(owner, "", target, each * pair.actions)
    for word, (first, second) in (stated | possible).items():
        trust = STATED if word in stated and word != "near" else 1
        yield Join(first, word, second, each * (pair.count(word) + (word in stated)) * trust)


def _owner(subject: Topic, target: Topic) -> Topic | None:
    """Who has the target. Of three people and one tie, it is the one in front, or nobody."""
    sharers = 1 if target.category == "accessory" else 2
    if len(subject.members) <= sharers or len(target.members) > 1 or target.area > SMALL:
        return subject
    largest = max((subject.only({e.id}) for e in subject.members), key=lambda topic: topic.area)
    return largest if largest.touches(target) and largest.area > subject.area / 2 else None
