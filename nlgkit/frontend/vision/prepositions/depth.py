"""Cues to the depth that boxes hide. Two things that meet in a photo may stand far apart."""

from __future__ import annotations

import math
from collections.abc import Mapping

from nlgkit.frontend.evidence import category
from nlgkit.scene import Box

# Closeness falls to 1/e at each of these: a gap of this share of the smaller box's diagonal,
# feet this share of the taller box apart, and this log ratio in the size of two of a kind.
FAR_GAP = 0.4
FAR_RISE = 0.5
FAR_SHRINK = 0.7
# Each pair of numbers is where a cue starts to count, and where it counts in full.
UPRIGHT = (2.0, 3.0)  # height over width of someone who stands, and so does not sit
ASTRIDE = (0.15, 0.4)  # the share of a rider's height that lies within the mount's
HEAD_CLEAR = (-0.1, 0.05)  # how far a rider's head rises over the mount, in rider heights
RIDER_SIZE = (0.35, 0.65)  # a rider's height over the mount's

_STANDING = ("person", "animal", "vehicle", "furniture", "fixture")  # a phone ends in a hand
_MOUNTS = ("bicycle", "motorcycle", "horse", "cow")


def in_depth(
    scores: Mapping[str, float], a: Box, b: Box, subject: str, object: str
) -> dict[str, float]:
    """Corrects the scores that two flat boxes got for `subject PREPOSITION object`."""
    (width_a, height_a), (width_b, height_b) = _size(a), _size(b)
    gaps = (max(a[axis] - b[axis + 2], b[axis] - a[axis + 2], 0) for axis in (0, 1))
    reach = min(math.hypot(width_a, height_a), math.hypot(width_b, height_b))
    close = _falling(math.hypot(*gaps) / reach, FAR_GAP)  # the paper's distance, as a score
    near = close
    if category(subject) in _STANDING and category(object) in _STANDING:
        near *= _falling((a[3] - b[3]) / max(height_a, height_b), FAR_RISE)
    if subject == object:
        near *= _falling(math.log(width_a * height_a / (width_b * height_b)) / 2, FAR_SHRINK)
    carried = close * (_person_carried(a, b, object) if subject == "person" else 1.0)
    factors = {"near": near, "on": carried, "in": carried}
    corrected = {group: score * factors.get(group, close) for group, score in scores.items()}
    if object == "vase":  # it hides the stems, so the flowers in it seem to sit on top
        corrected["in"] = max(corrected[group] for group in ("in", "on", "above"))
    return corrected


def _person_carried(person: Box, carrier: Box, noun: str) -> float:
    """Tells a rider or a sitter from someone who stands before or behind."""
    width, height = _size(person)
    if noun in _MOUNTS:
        return (
            _rising((person[3] - carrier[1]) / height, ASTRIDE)
            * _rising((carrier[1] - person[1]) / height, HEAD_CLEAR)
            * _rising(height / _size(carrier)[1], RIDER_SIZE)
        )
    if category(noun) in ("furniture", "vehicle") and noun != "boat":
        return 1 - _rising(height / width, UPRIGHT)
    return 1.0


def _size(box: Box) -> tuple[float, float]:
    return max(box[2] - box[0], 1.0), max(box[3] - box[1], 1.0)


def _falling(distance: float, far: float) -> float:
    return math.exp(-((distance / far) ** 2))


def _rising(value: float, span: tuple[float, float]) -> float:
    return min(max((value - span[0]) / (span[1] - span[0]), 0.0), 1.0)
