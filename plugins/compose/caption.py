"""One sentence for a photo: a lead, what it is with, where it is, and what lies behind."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from nlgkit.plugins.compose import joins, nouns, surroundings
from nlgkit.plugins.compose.joins import Join
from nlgkit.plugins.compose.nouns import Slot
from nlgkit.plugins.compose.topics import Topic, View
from nlgkit.plugins.compose.usage import BACKGROUND, SUPPORTS, Usage

# The weight, as a share of the lead's, that a second and a third thing need to be mentioned.
PARTNER = 0.03
THIRD = 0.06
# How much a join's strength adds to a thing's weight: a racket is small, but goes with a player.
AFFINITY = 15.0
# One thing that fills this share of the photo, with no sky in sight, is seen close up.
CLOSE_UP = 0.6
# Only the weightiest things are tried, so that a crowded scene costs no more than another.
MOST_TRIED = 8


@dataclass(frozen=True)
class Captioner:
    """Names at most three topics, as most captions do."""

    usage: Usage
    verbs: bool
    view: View

    def lattice(self) -> list[Slot]:
        if not self.view.things:
            return self._scenery()
        lead = self.view.things[0]
        if place := surroundings.host(lead, self.view, self.usage):
            contents = [self._minor(topic) for topic in self.view.things[:2]]
            return [self._expanse(place), ("with",), *nouns.listed(contents)]
        join = self._next([lead], PARTNER)
        return self._pair(join) if join else self._alone(lead)

    def _alone(self, lead: Topic) -> list[Slot]:
        """`A horse standing in a field with trees in the background`."""
        ground = surroundings.ground([lead], self.view, self.usage)
        rest = self._on(ground, verbs=self.verbs) if ground else []
        rest += self._backdrop(lead, besides=ground.target if ground else None)
        skyless = all(stuff.noun != surroundings.SKY for stuff in self.view.stuff)
        if not rest and skyless and len(lead.members) == 1 and lead.area >= CLOSE_UP:
            return [("a close up of",), self._major(lead)]
        return [self._major(lead), *rest]

    def _pair(self, join: Join) -> list[Slot]:
        """`A person riding a horse`, and then one of: their ground, a third thing, a backdrop."""
        said = [join.subject, join.target]
        first, second = self._major(join.subject), self._minor(join.target)
        slots = [first, joins.words(join, self.usage, verbs=self.verbs), second]
        link = "and" if join.sense == "with" else "with"
        ground = surroundings.ground(said, self.view, self.usage)
        # A ground is read as the last noun's, and "a kite next to a person in the sky" misleads.
        if ground and (ground.target.noun != surroundings.SKY or ground.subject is join.target):
            return slots + self._on(ground, verbs=False)
        further = self._next(said, THIRD)
        if further is None:
            return slots + self._backdrop(join.subject, link=link)
        named = {topic.noun for topic in said}
        third = further.target if further.subject.noun in named else further.subject
        if further.sense in SUPPORTS and further.subject.noun == join.target.noun:
            return [*slots, joins.words(further, self.usage, verbs=False), self._minor(third)]
        if join.sense == "and":
            return nouns.listed([first, second, self._minor(third)])
        beside = join.sense == "near" and join.subject.touches(third)
        return [*slots, ("and" if beside else link,), self._minor(third)]

    def _scenery(self) -> list[Slot]:
        """`A body of water with trees in the background`."""
        lead = surroundings.scenery(self.view, self.usage)
        return [self._expanse(lead), *self._backdrop(lead, besides=lead)]

    def _next(self, said: Sequence[Topic], least: float) -> Join | None:
        """The join that brings in the thing likeliest to be mentioned next, if any is likely."""
        named = {topic.noun for topic in said}
        best, top = None, least * self.view.things[0].weight
        for topic in self.view.things[:MOST_TRIED]:
            for anchor in said if topic.noun not in named else ():
                join = joins.between(anchor, topic, self.view, self.usage)
                if join.sense == "and" and topic.category == "accessory":
                    continue  # "three people and a tie"
                if (score := topic.weight * (1 + AFFINITY * join.strength)) > top:
                    best, top = join, score
        return best

    def _on(self, ground: Join, *, verbs: bool) -> list[Slot]:
        stuff = ground.target
        phrase = nouns.setting(
            stuff.noun, self._modifiers(_muted(stuff)), self.usage.noun(stuff.noun)
        )
        return [joins.words(ground, self.usage, verbs=verbs), phrase]

    def _backdrop(
        self, lead: Topic, *, besides: Topic | None = None, link: str = "with"
    ) -> list[Slot]:
        join = surroundings.backdrop(lead, besides, self.view, self.usage)
        if join is None:
            return []
        if join.sense == BACKGROUND:
            return [(link,), self._expanse(_muted(join.target)), (BACKGROUND,)]
        return [(join.sense,), self._expanse(_muted(join.target))]

    def _major(self, topic: Topic) -> Slot:
        usage = self.usage.noun(topic.noun)
        return nouns.things(topic.noun, len(topic.members), self._modifiers(topic), usage)

    def _minor(self, topic: Topic) -> Slot:
        """Nobody counts the chairs round a table."""
        if len(topic.members) <= 2 or topic.noun == "person":
            return self._major(topic)
        return nouns.uncounted(topic.noun, self._modifiers(topic), self.usage.noun(topic.noun))

    def _expanse(self, topic: Topic) -> Slot:
        return nouns.expanse(topic.noun, self._modifiers(topic), self.usage.noun(topic.noun))

    def _modifiers(self, topic: Topic) -> tuple[str, ...]:
        """Its own, and any that other stuff bears out: a field with grass is `grassy`."""
        usage = self.usage.noun(topic.noun)
        borrowed = (f"{stuff.noun}y" for stuff in self.view.stuff if stuff.noun != topic.noun)
        usual = (word for word in borrowed if nouns.is_usual(word, usage))
        return *nouns.remarkable(topic.noun, topic.modifiers, usage), *usual


def _muted(stuff: Topic) -> Topic:
    """Behind the things, only the sky keeps its modifiers. "On the green grass" is clutter."""
    if stuff.noun == surroundings.SKY:
        return stuff
    return replace(stuff, members=tuple(replace(e, modifiers=()) for e in stuff.members))
