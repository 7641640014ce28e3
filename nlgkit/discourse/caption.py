"""Chooses what a person would mention of a photo: a lead, what it is with, and where it is."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from nlgkit import english
from nlgkit.discourse.aggregation import Message, with_actions
from nlgkit.discourse.parts import Mention, Plan, Predicate, Reference, Statement
from nlgkit.discourse.planning import bare, framing, statements
from nlgkit.discourse.referring import refer
from nlgkit.discourse.topics import WEARING, Topic, View, view
from nlgkit.discourse.usage import (
    BACKGROUND,
    MIN_EVIDENCE,
    SUPPORTS,
    CaptionUsage,
    NounUsage,
    back_off,
)
from nlgkit.english.vocabulary import is_preposition
from nlgkit.facts import Phrases, Wording
from nlgkit.scene import Entity, Scene

# The weight, as a share of the lead's, that a second and a third thing need to be mentioned.
PARTNER = 0.03
THIRD = 0.06
# How much a join's strength adds to a thing's weight: a racket is small, but goes with a player.
AFFINITY = 15.0
# Only the weightiest things are tried, so that a crowded scene costs no more than another.
MOST_TRIED = 8
# People count up to here, and a detector's count above it is seldom right. Of people, one fewer.
MOST_COUNTED = 3
# The share of a noun's mentions that an adjective needs, to be usual for it.
USUAL = 0.05
# The share of a noun's mentions that must give a colour, for us to give one. Few do for a window.
COLOURED = 0.04
# With more topics than these, nobody goes on to say what a person wears.
MOST_WITH_CLOTHES = 2
# What one sentence of written relations can hold.
MOST_CLAUSES = 4

# A relation that the front end saw counts this many times over one that is merely possible.
STATED = 3.0
# The strength of a verb that was seen: as if every caption had it.
SEEN = 1.0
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

SKY = "sky"
# The front end calls any paved or bare ground a road, railways and runways too.
DOUBTFUL = "road"
# The affinity that a ground needs where it is doubtful, and where only the boxes suggest it.
MIN_GROUND = 0.012
MIN_UNDERFOOT = 0.006
# Stuff can be a backdrop when this share of its mentions put it in the background...
MIN_BACKGROUND = 0.008
# ...and is worth the words when it spans this share of the photo.
MIN_BACKDROP = 0.1
# A thing needs this share.
MIN_DISTANT = 0.04
# "A kitchen with a table" is preferred until "a table in a kitchen" is this many times commoner.
HOST_BIAS = 2

_BACKGROUND = Reference((Mention((), "background", "the"),))
_BEHIND = (Predicate("is", "in", _BACKGROUND, "", "be", False, name=BACKGROUND),)


@dataclass(frozen=True)
class Join:
    """`strength` is how much reason the captions give to say it."""

    subject: Topic
    sense: str
    target: Topic
    strength: float


def plans(scene: Scene, phrases: Phrases, usage: CaptionUsage) -> Iterator[Plan]:
    """The likeliest caption of a photo, and then the same with less and less in it."""
    captioner = _Captioner(scene, phrases, usage)
    return map(captioner.plan, reversed(list(captioner.growing())))


def in_one_breath(plan: Plan) -> Plan:
    """A few written relations of place make one sentence, as they would in a caption."""
    said = plan.statements
    if len(said) > MOST_CLAUSES or not all(p.lemma == "be" for s in said for p in s.predicates):
        return plan
    if any(statement.attribute for statement in said):
        return plan
    rest = (replace(s, role="and") if s.role == "main" else s for s in said[1:])
    return replace(plan, statements=(*said[:1], *rest))


def sayable(noun: str, modifiers: Iterable[str]) -> tuple[str, ...]:
    """`a black person` reads as race, so a person takes none of the front end's modifiers."""
    return tuple(m for m in modifiers if noun != "person" or m not in english.MODIFIERS)


@dataclass(frozen=True)
class _Content:
    """What one caption holds. The first of `topics` leads; those in no join are just listed."""

    topics: tuple[Topic, ...]
    joins: tuple[Join, ...] = ()
    place: Topic | None = None

    def plus(self, *topics: Topic, join: Join | None = None) -> _Content:
        joins = (*self.joins, join) if join and join.sense != "and" else self.joins
        return replace(self, topics=(*self.topics, *topics), joins=joins)


class _Captioner:
    """Names at most three topics, as most captions do."""

    def __init__(self, scene: Scene, phrases: Phrases, usage: CaptionUsage) -> None:
        self._scene, self._phrases, self._usage = scene, phrases, usage
        self._view = view(scene, usage)

    def growing(self) -> Iterator[_Content]:
        """Each is the one before, with the next thing that people would add."""
        view, usage = self._view, self._usage
        if not view.things:
            lead = _scenery(view, usage)
            yield (content := _Content((lead,)))
            yield from self._behind(content, besides=lead)
        elif place := _host(view.things[0], view, usage):
            for count in range(len(view.things[:2])):
                yield _Content(view.things[: count + 1], place=place)
        elif join := self._next(view.things[:1], PARTNER):
            yield (content := _Content((join.subject,)).plus(join.target, join=join))
            yield from self._beyond_pair(content, join)
        else:
            yield (content := _Content(view.things[:1]))
            if ground := _ground(content.topics, view, usage):
                yield (content := content.plus(ground.target, join=ground))
            else:
                yield from self._behind(content, besides=None)

    def _beyond_pair(self, content: _Content, join: Join) -> Iterator[_Content]:
        """One of: the ground of the two, a third thing, a backdrop."""
        ground = _ground(content.topics, self._view, self._usage)
        # A ground is read as the last noun's, and "a kite next to a person in the sky" misleads.
        if ground and (ground.target.noun != SKY or ground.subject is join.target):
            yield content.plus(ground.target, join=ground)
        elif further := self._next(content.topics, THIRD):
            named = {topic.noun for topic in content.topics}
            third = further.target if further.subject.noun in named else further.subject
            if further.sense in SUPPORTS and further.subject.noun == join.target.noun:
                yield content.plus(third, join=replace(further, subject=join.target))
            elif join.sense == "near" and join.subject.touches(third):
                yield content.plus(third, join=replace(join, target=third))
            else:
                yield content.plus(third)
        else:
            yield from self._behind(content, besides=None)

    def _behind(self, content: _Content, besides: Topic | None) -> Iterator[_Content]:
        if join := _backdrop(content.topics[0], besides, self._view, self._usage):
            yield content.plus(join.target, join=join)

    def _next(self, said: Sequence[Topic], least: float) -> Join | None:
        """The join that brings in the thing likeliest to be mentioned next, if any is likely."""
        named = {topic.noun for topic in said}
        best, top = None, least * self._view.things[0].weight
        for topic in self._view.things[:MOST_TRIED]:
            for anchor in said if topic.noun not in named else ():
                join = _between(anchor, topic, self._view, self._usage)
                if _is_distant(topic, self._usage) and join.strength < SEEN:
                    continue
                if join.sense == "and" and topic.category == "accessory":
                    continue  # "three people and a tie"
                if (score := topic.weight * (1 + AFFINITY * join.strength)) > top:
                    best, top = join, score
        return best

    def plan(self, content: _Content) -> Plan:
        lead = content.place or content.topics[0]
        topics = (*content.topics, *filter(None, [content.place]))
        told = {topic.noun: self._entities(topic, leads=topic is lead) for topic in topics}
        placed = [join for join in content.joins if join.sense != BACKGROUND]
        runs: list[list[Message]] = []
        for noun, run in groupby(placed, key=lambda join: join.subject.noun):
            # Things may be listed, but "on a bike and a street" would not do.
            targets: dict[tuple[str, bool], tuple[Entity, ...]] = {}
            for join in run:
                key = join.sense, join.target.members[0].kind == "stuff"
                targets[key] = (*targets.get(key, ()), *told[join.target.noun])
            runs.append(
                [
                    Message(told[noun], word, self._phrases.upright(word, objects[0]), objects)
                    for (word, _), objects in targets.items()
                ]
            )
        named = {topic.noun for join in content.joins for topic in (join.subject, join.target)}
        # After a list, as in "cars and a person walking", the action would seem to be of all.
        if lead.noun in named if runs else len(topics) == 1 + len(content.joins):
            doers = runs[0][0].subjects if runs else told[lead.noun]
            is_dressed = len(topics) <= MOST_WITH_CLOTHES
            runs[:1] = filter(None, [self._livened(doers, runs[0] if runs else [], is_dressed)])
        said = [
            s for at, run in enumerate(runs) for s in statements(run, "relative" if at else "main")
        ]
        for join in content.joins:
            if join.sense == BACKGROUND:
                behind = Statement(Reference(bare(told[join.target.noun])), _BEHIND, False)
                said.append(replace(behind, role="and") if said else behind)

        joined = {run[0].subjects[0].noun for run in runs} | {j.target.noun for j in content.joins}
        listed = [e for t in content.topics if t.noun not in joined for e in told[t.noun]]
        opening, closing = ([], listed) if content.topics[0].noun in joined else (listed, [])
        setting = framing(told[content.place.noun][0]) if content.place else None
        draft = Plan(setting, bare(opening), (), tuple(said), bare(closing), self._scene)
        amounts = {topic.noun: _amount(topic, leads=topic is lead) for topic in content.topics}
        return refer(draft, self._phrases, amounts=amounts)

    def _livened(
        self, doers: tuple[Entity, ...], found: list[Message], dressed: bool
    ) -> list[Message]:
        """With what the subject wears, and its action unless a verb already says what it does."""
        if all(is_preposition(message.name) for message in found):
            with_action = with_actions([replace(m, subjects=doers[:1]) for m in found], doers[:1])
            # Straight after its doer, or "a cow by a fence standing" would be the fence's.
            with_action.sort(key=lambda message: not message.action)
            found = [replace(message, subjects=doers) for message in with_action]
        if dressed and not doers[1:] and (garment := self._view.worn.get(doers[0].id)):
            garments = (self._scene.entity(garment.id),)
            found = [Message(doers, WEARING, Wording("is", WEARING), garments), *found]
        return found

    def _entities(self, topic: Topic, *, leads: bool) -> tuple[Entity, ...]:
        """The members, with those modifiers that people would bother with."""
        usage, is_stuff = self._usage.noun(topic.noun), topic.members[0].kind == "stuff"
        # Behind the things, only the sky keeps its own. "On the green grass" is clutter.
        own = () if is_stuff and not leads and topic.noun != SKY else topic.modifiers
        words = _remarkable(topic.noun, own, usage)
        members = topic.members[:1] if is_stuff else topic.members
        subtype, action = topic.shared("subtype"), topic.shared("action")
        return tuple(
            replace(self._scene.entity(e.id), modifiers=words, subtype=subtype, action=action)
            for e in members
        )


def _amount(topic: Topic, *, leads: bool) -> str | None:
    """The word to use for a count that people would not give. Nobody counts a table's chairs."""
    count = len(topic.members)
    if english.unit(topic.noun) or (count > 2 and not leads and topic.noun != "person"):
        return ""
    return "several" if count > MOST_COUNTED - (topic.noun == "person") else None


def _remarkable(noun: str, modifiers: Iterable[str], usage: NounUsage) -> tuple[str, ...]:
    """The modifiers that people would bother with: `a blue sky`, but not `a gray road`."""
    if not usage.mentions:
        return sayable(noun, modifiers)
    colours = sum(usage.adjectives.get(colour, 0) for colour in english.COLOURS)
    coloured = colours >= COLOURED * usage.mentions
    return tuple(
        word
        for word in sayable(noun, modifiers)
        if (coloured and word in english.COLOURS) or _is_usual(word, usage)
    )


def _is_usual(adjective: str, usage: NounUsage) -> bool:
    return usage.adjectives.get(adjective, 0) >= max(1, USUAL * usage.mentions)


def _between(one: Topic, other: Topic, view: View, usage: CaptionUsage) -> Join:
    """The likeliest way to join two things, in either order. Its strength is that of all ways."""
    for subject, target in ((one, other), (other, one)):
        for verb, (doer, object) in view.stated(subject, target).items():
            if not is_preposition(verb):
                return Join(doer, verb, object, SEEN)
    joins = [*_joins(one, other, view, usage), *_joins(other, one, view, usage)]
    strength = sum(join.strength for join in joins)
    sayable = [join for join in joins if join.sense and join.strength and _in_order(join, usage)]
    best = max(
        sayable, key=lambda j: j.strength * j.subject.weight, default=Join(one, "and", other, 0)
    )
    return replace(best, strength=strength)


def _in_order(join: Join, usage: CaptionUsage) -> bool:
    """Whether the subject is fit to come first. A rider is, however large the elephant."""
    subject, target = join.subject, join.target
    if join.sense in SUPPORTS and join.sense in usage.pair(subject.noun, target.noun).verbs:
        return True
    if subject.noun == "person":
        return subject.area > SMALL or subject.weight >= MIN_FIRST * target.weight
    return join.sense in SUPPORTS or subject.weight >= MIN_FIRST * target.weight


def _joins(subject: Topic, target: Topic, view: View, usage: CaptionUsage) -> Iterator[Join]:
    stated = view.stated(subject, target)
    pair = usage.likeliest_pair(subject.noun, target.noun)
    rarer = min(usage.noun(topic.noun).mentions for topic in (subject, target))
    # The one that is added lets a pair that no caption has take its category's words.
    each = (usage.pair(subject.noun, target.noun).total + 1) / max(rarer, 1) / max(pair.total, 1)
    touching = bool(stated) or subject.touches(target) or not target.boxes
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
        # A verb that was not seen is not said, but it shows a bond.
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


def _host(lead: Topic, view: View, usage: CaptionUsage) -> Topic | None:
    """The place, where captions would name it first: `a living room with a couch`."""
    for place in _places(view):
        if _is_setting(place) and not place.noun.endswith("room"):
            continue  # "an airport with an airplane"
        exact, _, broad = back_off(lead.noun, place.noun)
        for thing, room in (exact, broad):
            inside = usage.pair(thing, room).count(*SUPPORTS)
            around = usage.pair(room, thing).count("with")
            if inside + around >= MIN_EVIDENCE:
                return place if HOST_BIAS * around > inside else None
    return None


def _scenery(view: View, usage: CaptionUsage) -> Topic:
    """The subject of a photo without things. A building is one, however many the trees."""

    def rank(stuff: Topic) -> tuple[bool, bool, bool, float]:
        place, large = stuff.is_place, stuff.area >= MIN_BACKDROP
        return place, stuff.noun != SKY, large, usage.noun(stuff.noun).lead

    return max(view.stuff, key=rank)


def _ground(things: Sequence[Topic], view: View, usage: CaptionUsage) -> Join | None:
    """What the things are on or in. A likely place takes in its stuff: a street, not a road."""
    return max(
        (join for thing in things for join in _grounds(thing, view, usage)),
        key=lambda j: (
            j.strength >= MIN_GROUND or _is_setting(j.target),
            j.target.is_place,
            j.strength,
        ),
        default=None,
    )


def _backdrop(lead: Topic, besides: Topic | None, view: View, usage: CaptionUsage) -> Join | None:
    """The stuff behind the lead. The join's sense is `in front of` or `in the background`."""
    distant = (thing for thing in view.things if thing is not lead and _is_distant(thing, usage))
    found = [Join(lead, BACKGROUND, thing, math.inf) for thing in distant]
    for stuff in view.stuff:
        noun = usage.noun(stuff.noun)
        if stuff is besides or stuff.area < MIN_BACKDROP:
            continue
        # Every photo taken outdoors has a sky. Only its colour is news, and only in a landscape.
        if stuff.noun == SKY and (view.things or not _remarkable(SKY, stuff.modifiers, noun)):
            continue
        if noun.background >= max(1, MIN_BACKGROUND * noun.mentions):
            ways = {BACKGROUND: noun.background}
            if lead.noun not in english.STUFF and lead.touches(stuff):
                ways["in front of"] = usage.said_of(stuff.noun, "in front of")
            found += [Join(lead, way, stuff, count * stuff.area) for way, count in ways.items()]
    return max(found, key=lambda join: join.strength, default=None)


def _is_distant(thing: Topic, usage: CaptionUsage) -> bool:
    """Whether it has no box, and is such as captions put in the background: a mountain."""
    noun = usage.noun(thing.noun)
    return not thing.boxes and noun.background >= max(1, MIN_DISTANT * noun.mentions)


def _is_setting(topic: Topic) -> bool:
    """A place that was seen as such, where our six are judged by what captions call them."""
    return topic.is_place and topic.noun not in english.PLACES


def _places(view: View) -> list[Topic]:
    return [topic for topic in view.stuff if topic.is_place]


def _grounds(thing: Topic, view: View, usage: CaptionUsage) -> Iterator[Join]:
    stated = {
        stuff.noun: word
        for stuff in view.stuff
        for word in view.stated(thing, stuff)
        if word in SUPPORTS or (stuff.is_place and word == "at")
    }
    underfoot = None if stated else _underfoot(thing, view)
    for stuff in view.stuff:
        strength = usage.affinity(thing.noun, stuff.noun, *SUPPORTS)
        if _is_setting(stuff):
            if stuff.noun in stated:
                yield Join(thing, stated[stuff.noun], stuff, strength)
            continue
        sure = stuff.is_place or (stuff.noun in stated and stuff.noun != DOUBTFUL)
        least = MIN_GROUND if stuff.noun == DOUBTFUL else MIN_UNDERFOOT
        if sure or ((stuff.noun in stated or stuff is underfoot) and strength >= least):
            # For stuff the two mean the same, and usage decides: "in a field", "on a street".
            pair = usage.likeliest_pair(thing.noun, stuff.noun)
            word = max((stated.get(stuff.noun, "in"), *SUPPORTS), key=pair.count)
            yield Join(thing, word, stuff, strength)


def _underfoot(thing: Topic, view: View) -> Topic | None:
    """The largest stuff that reaches round the thing's lower edge."""
    if thing.noun == "person" or not thing.feet:  # people are often cut off at the waist
        return None
    around = (stuff for stuff in view.stuff if all(stuff.holds(*foot) for foot in thing.feet))
    return max(around, key=lambda stuff: stuff.area, default=None)
