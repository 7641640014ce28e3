"""Which words fit which nouns at all. Counts say what is likely; these rules, what is nonsense.

A rule names nouns or categories of `vocabulary.toml`, so a new noun is covered by its category.
"""

from __future__ import annotations

from functools import cache

from nlgkit.english import COLOURS
from nlgkit.frontend.evidence import category

_MADE = {"vehicle", "fixture", "furniture", "device", "tableware", "accessory", "sports", "object"}
_FURRED = {"cat", "dog", "horse", "sheep", "cow", "bear", "tiger", "teddy bear"}

# A modifier that is not listed fits anything but a person or a place.
_MODIFIES = {
    "feathered": {"bird"},
    "furry": _FURRED,
    "wooden": {"chair", "bench", "dining table", "bed", "boat", "building", "bowl", "spoon"},
    "rusty": {"vehicle", "fire hydrant", "parking meter", "bench"},
    "rectangular": {"device", "window", "dining table", "book", "suitcase", "clock"},
    "clear": {"sky", "water", "bottle", "wine glass", "cup", "bowl", "vase"},
    "shiny": _MADE,
    "dirty": _MADE | {"animal", "road", "water"},
    "striped": {"cat", "zebra", "tiger", "accessory", "couch", "chair", "bed", "kite", "surfboard"},
    "colorful": _MADE | {"bird", "flower", "building", "food"},
}
# These nouns take only some colours. Any other is the light, a plate or the picture on a screen.
_COLOURS_OF = {
    "road": {"gray", "black"},
    "grass": {"green", "brown", "yellow", "golden"},
    "tree": {"green", "brown", "yellow", "golden", "orange", "red", "pink"},
    "water": {"blue", "green", "gray", "brown"},
    "sky": {"blue", "gray", "white", "orange", "pink", "golden"},
    "tv": {"black", "gray"},
    "elephant": {"gray", "brown"},
    "apple": {"red", "green", "yellow"},
    "banana": {"yellow", "green"},
    "broccoli": {"green"},
    "carrot": {"orange"},
    "stop sign": {"red"},
}
_COLOURLESS = {"window", "zebra", "giraffe", "pizza", "sandwich", "hot dog", "orange", "wine glass"}

_FLIES = {"airplane", "bird", "kite", "frisbee"}
_GROUNDED = {"person", "animal", "vehicle", "furniture", "fire hydrant", "parking meter"}
_LOOSE = {"sports", "suitcase", "teddy bear", "flower", "potted plant"}
_UPRIGHT = {"building", "tree"}
_SIGNS = {"traffic light", "stop sign"}
_TRAFFIC = {"car", "bus", "truck", "bicycle", "motorcycle", "skateboard"}
# Not wild animals: what looks like a road under them is nearly always bare earth.
_ON_ROADS = _TRAFFIC | {"person", "dog", "horse", "cow", "bench", "fire hydrant", "parking meter"}

# For each stuff and outdoor place as an object: the groups that it takes, and their subjects.
_STUFF_TAKES = {
    "sky": {"in": _FLIES, "against": _SIGNS},
    "road": {"on": _ON_ROADS, "near": _UPRIGHT | _SIGNS, "above": {"traffic light"}},
    "grass": {"on": _GROUNDED | _LOOSE, "in": _GROUNDED | _LOOSE, "above": _FLIES},
    "water": {
        "on": {"boat", "bird", "surfboard", "airplane"},
        "in": {"boat", "person", "animal", "surfboard"},
        "near": _GROUNDED | _UPRIGHT,
        "above": _FLIES,
    },
    "tree": {
        "in": {"bird", "cat", "kite"},
        "under": _GROUNDED,
        "near": _GROUNDED | _SIGNS | {"building"},
        "above": _FLIES,
    },
    "building": {
        "near": _GROUNDED | _SIGNS | {"potted plant"},
        "on": {"clock", "window"},
        "above": _FLIES,
    },
    "street": {"on": _ON_ROADS | _SIGNS, "in": _ON_ROADS},
    "field": {"in": _GROUNDED | {"flower"}},
}
_SEATS = {"chair", "couch", "bed", "bench", "toilet"}
_BOARDS = {"skis", "snowboard", "skateboard", "surfboard"}
_CABINS = {"car", "bus", "truck", "train", "boat", "airplane"}
_GADGETS = {"tv", "laptop", "mouse", "remote", "keyboard", "cell phone", "microwave", "toaster"}
_PORTABLE = _GADGETS | {"food", "tableware", "object", "accessory", "sports", "plant"}
_AT_WINDOWS = {"person", "cat", "dog", "furniture", "plant", "vase", "sink"}

# What may be on, in, under or above what. One in front fills the same box as one on top.
_THINGS_TAKE = {
    "on": [
        ({"person"}, _SEATS | _BOARDS | {"vehicle", "horse", "cow", "elephant", "tv"}),
        (
            {"cat", "dog", "bird"},
            _BOARDS | {"furniture", "vehicle", "toilet", "laptop", "keyboard"},
        ),
        ({"cat", "dog"}, {"suitcase", "person", "toilet", "laptop", "keyboard"}),
        ({"bird"}, {"horse", "cow", "sheep", "elephant", "giraffe", "zebra"}),
        (_PORTABLE, {"furniture", "oven", "refrigerator", "microwave"}),
        ({"broccoli", "carrot"}, {"pizza"}),
        ({"tie", "backpack"}, {"person"}),
    ],
    "in": [
        ({"person", "cat", "dog"}, _CABINS | {"chair", "bed", "window"}),
        ({"cat"}, {"sink", "suitcase", "bowl"}),
        ({"food", "fork", "knife", "spoon"}, {"bowl"}),
        ({"plant"}, {"vase"}),
        ({"spoon", "toothbrush"}, {"cup"}),
        ({"food", "bottle", "bowl", "cup"}, {"refrigerator", "oven", "microwave", "sink"}),
    ],
    "under": [({"person", "animal", "furniture"}, {"umbrella"}), ({"cat", "dog"}, {"furniture"})],
    "above": [
        (_FLIES, {"person", "animal", "vehicle"}),
        ({"microwave", "clock", "window", "tv"}, {"furniture", "oven", "sink", "toilet"}),
    ],
}


@cache
def modifier_fits(noun: str, modifier: str) -> bool:
    """A person takes none, since "the black person" reads as race; nor is a road furry."""
    if _is(noun, {"person", "place"}):
        return False
    if modifier in COLOURS:
        return noun not in _COLOURLESS and modifier in _COLOURS_OF.get(noun, COLOURS)
    return modifier not in _MODIFIES or _is(noun, _MODIFIES[modifier])


@cache
def relation_fits(subject: str, group: str, object: str) -> bool:
    """Whether `subject GROUP object` could be a sensible remark on any photo."""
    if group == "around":
        return relation_fits(object, "in", subject) and not _is(subject, {"stuff", "place"})
    if object in _STUFF_TAKES:
        return _is(subject, _STUFF_TAKES[object].get(group, set()))
    if _is(subject, {"stuff", "place"}):
        return False
    if _is(object, {"place"}):
        return group == "in"
    if group in _THINGS_TAKE:
        return subject != object and any(
            _is(subject, loads) and _is(object, carriers) for loads, carriers in _THINGS_TAKE[group]
        )
    if "window" in (subject, object):  # a far window is behind half of what is outdoors
        return group == "near" and object == "window" and _is(subject, _AT_WINDOWS)
    return subject != object or group == "near"


def _is(noun: str, kinds: set[str]) -> bool:
    return noun in kinds or category(noun) in kinds


# Of actions, verbs and settings. Captions settle the rest.


ALOFT = {"flying"}
_LEAVING = {"taking off", "landing", "jumping", "diving", "parasailing"}
_AFLOAT = {"swimming", "floating", "sailing", "docked", "surfing", "kayaking", "wading"}
# Grounds that pass for a road, by their last word. Captions cannot tell: one that names a street
# names no road either.
_NO_ROADS = {"beach", "sand", "dune", "shore", "snow", "slope", "ice", "rink", "tracks"} | {
    "runway", "tarmac", "airport", "platform", "dock", "pier", "floor", "court", "stage",
}  # fmt: skip


def action_fits(action: str, group: str, object: str) -> bool:
    """What flies is on nothing and beside nothing that stands, and nothing else is in the sky."""
    is_up = (group, object) == ("in", "sky") or (group == "above" and _is(object, {"stuff"}))
    if action in ALOFT:
        return is_up or group == "above" or (group == "near" and not is_earthbound(object))
    if action in _AFLOAT and group in ("on", "in") and object in ("road", "grass"):
        return False
    return action in _LEAVING or not is_up


def ground_fits(stuff: str, setting: str) -> bool:
    return stuff != "road" or setting.rpartition(" ")[2] not in _NO_ROADS


def is_mounting(verb: str) -> bool:
    """Whether it puts its subject on or in its object. "Talking on" a phone does not."""
    first, _, preposition = verb.partition(" ")
    postures = ("sitting", "standing", "lying", "sleeping")
    return first in ("riding", "driving") or (first in postures and preposition in ("on", "in"))


def is_handling(verb: str) -> bool:
    """Whether its object is in the hand, or at the mouth or ear."""
    return verb in ("holding", "carrying", "eating", "drinking", "reading", "talking on")


def is_vehicle(noun: str) -> bool:
    return _is(noun, {"vehicle"})


def is_earthbound(noun: str) -> bool:
    return _is(noun, _GROUNDED) and noun not in _FLIES
