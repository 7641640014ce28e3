"""Where the things of a photo are, and what lies behind them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from nlgkit import english
from nlgkit.plugins.compose.joins import Join
from nlgkit.plugins.compose.nouns import remarkable
from nlgkit.plugins.compose.topics import Topic, View
from nlgkit.plugins.compose.usage import BACKGROUND, MIN_EVIDENCE, SUPPORTS, Usage, back_off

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
# "A kitchen with a table" is preferred until "a table in a kitchen" is this many times commoner.
HOST_BIAS = 2


def host(lead: Topic, view: View, usage: Usage) -> Topic | None:
    """The place, where captions would name it first: `a living room with a couch`."""
    for place in _places(view):
        exact, _, broad = back_off(lead.noun, place.noun)
        for thing, room in (exact, broad):
            inside = usage.pair(thing, room).count(*SUPPORTS)
            around = usage.pair(room, thing).count("with")
            if inside + around >= MIN_EVIDENCE:
                return place if HOST_BIAS * around > inside else None
    return None


def scenery(view: View, usage: Usage) -> Topic:
    """The subject of a photo without things. A building is one, however many the trees."""

    def rank(stuff: Topic) -> tuple[bool, bool, bool, float]:
        place, large = stuff.noun in english.PLACES, stuff.area >= MIN_BACKDROP
        return place, stuff.noun != SKY, large, usage.noun(stuff.noun).lead

    return max(view.stuff, key=rank)


def ground(things: Sequence[Topic], view: View, usage: Usage) -> Join | None:
    """What the things are on or in. A likely place takes in its stuff: a street, not a road."""
    return max(
        (join for thing in things for join in _grounds(thing, view, usage)),
        key=lambda j: (j.strength >= MIN_GROUND, j.target.noun in english.PLACES, j.strength),
        default=None,
    )


def backdrop(lead: Topic, besides: Topic | None, view: View, usage: Usage) -> Join | None:
    """The stuff behind the lead. The join's sense is `in front of` or `in the background`."""
    found = []
    for stuff in view.stuff:
        noun = usage.noun(stuff.noun)
        if stuff is besides or stuff.area < MIN_BACKDROP:
            continue
        # Every photo taken outdoors has a sky. Only its colour is news.
        if stuff.noun == SKY and not remarkable(SKY, stuff.modifiers, noun):
            continue
        if noun.background >= max(1, MIN_BACKGROUND * noun.mentions):
            ways = {BACKGROUND: noun.background}
            if lead.noun not in english.STUFF and lead.touches(stuff):
                ways["in front of"] = usage.said_of(stuff.noun, "in front of")
            found += [Join(lead, way, stuff, count * stuff.area) for way, count in ways.items()]
    return max(found, key=lambda join: join.strength, default=None)


def _places(view: View) -> list[Topic]:
    return [topic for topic in view.stuff if topic.noun in english.PLACES]


def _grounds(thing: Topic, view: View, usage: Usage) -> Iterator[Join]:
    stated = {
        stuff.noun: word
        for stuff in view.stuff
        for word in view.stated(thing, stuff)
        if word in SUPPORTS
    }
    underfoot = None if stated else _underfoot(thing, view)
    for stuff in view.stuff:
        strength = usage.affinity(thing.noun, stuff.noun, *SUPPORTS)
        sure = stuff.noun in english.PLACES or (stuff.noun in stated and stuff.noun != DOUBTFUL)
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
