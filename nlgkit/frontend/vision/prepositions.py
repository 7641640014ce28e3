"""Geometric preposition functions, the paper's section 5.1: psi(prep; prepFuns)."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations

import numpy as np
from numpy.typing import NDArray

from nlgkit.english import PREPOSITIONS, converse
from nlgkit.errors import InputError, unknown
from nlgkit.formats.text import PathLike
from nlgkit.frontend.evidence import Pair, Region, category
from nlgkit.frontend.model_files import Arrays, Layout, load_arrays
from nlgkit.frontend.vision.grid import Mask
from nlgkit.scene import Box

# Which pairs of regions get a preposition node, and its scores.


# Only the largest things are related, so a crowd costs what a dozen people do.
MOST_THINGS = 12
# A thing whose side is this share of the largest thing's is as worth a remark as any.
PROMINENT = 0.35
# A relation is no truer than its ends: detector scores, and the trust that they earn. A road
# earns it late, since floors, sand and bare earth all pass for one at lower scores.
TRUST = {"thing": ((0.85, 0.99), (0.5, 1.0)), "stuff": ((0.5, 0.8), (0.4, 1.0))}
TRUST_IN_ROAD = ((0.75, 0.92), (0.1, 1.0))
# No text term lifts a lower score over silence, so a pair without a higher one needs no node.
LEAST_SCORE = 0.05


class Prepositions:
    """The preposition functions. `model` is a file from `nlgkit train prepositions`."""

    def __init__(self, model: PathLike | None = None) -> None:
        self._model = BoxModel.load(model)

    def relate(self, regions: Sequence[Region], size: tuple[int, int]) -> tuple[Pair, ...]:
        """Scores each group of prepositions, in both orders, for the pairs worth a remark."""
        prominence = _prominence(regions)
        pairs = [
            *self._between_things(regions, prominence),
            *_with_stuff(regions, prominence, size),
        ]
        return tuple(
            pair
            for pair in pairs
            if max([0.0, *pair.forward.values(), *pair.backward.values()]) >= LEAST_SCORE
        )

    def _between_things(
        self, regions: Sequence[Region], prominence: Mapping[int, float]
    ) -> Iterator[Pair]:
        boxes = {at: box for at in sorted(prominence) if (box := regions[at].box)}
        ordered = list(permutations(boxes, 2))
        if not ordered:
            return
        corners = np.array([(boxes[a], boxes[b]) for a, b in ordered], float)
        rows = self._model.scores(corners[:, 0], corners[:, 1]).tolist()
        scores = {}
        for (a, b), row in zip(ordered, rows, strict=True):
            # A small thing is worth a remark for being with a large one; two small ones are not.
            lesser, greater = sorted((prominence[a], prominence[b]))
            worth = greater * math.sqrt(lesser)
            flat = {group: worth * score for group, score in zip(GROUPS, row, strict=True)}
            scores[a, b] = in_depth(flat, boxes[a], boxes[b], regions[a].noun, regions[b].noun)
        for a, b in combinations(boxes, 2):
            # Nearness has no direction; which of the two comes first is the text term's choice.
            near = {"near": (scores[a, b]["near"] + scores[b, a]["near"]) / 2}
            yield Pair(a, b, scores[a, b] | near, scores[b, a] | near)


def _prominence(regions: Sequence[Region]) -> dict[int, float]:
    """For the largest things, by index: 1, falling for a doubtful one, and to 0 for a speck."""
    sides = {
        at: float(np.sqrt(sizes(np.array(region.box)).prod()))
        for at, region in enumerate(regions)
        if region.kind == "thing" and region.box is not None
    }
    largest = sorted(sides, key=sides.__getitem__, reverse=True)[:MOST_THINGS]
    return {
        at: min(sides[at] / (PROMINENT * sides[largest[0]]), 1.0) * _trust(regions[at])
        for at in largest
    }


def _trust(region: Region) -> float:
    scores, trust = TRUST_IN_ROAD if "road" in region.labels else TRUST[region.kind]
    return float(np.interp(max(region.labels.values()), scores, trust))


def _with_stuff(
    regions: Sequence[Region], prominence: Mapping[int, float], size: tuple[int, int]
) -> Iterator[Pair]:
    masks = {
        at: region.mask
        for at, region in enumerate(regions)
        if region.kind == "stuff" and region.mask is not None
    }
    for thing, weight in prominence.items():
        box = regions[thing].box
        for at, region in enumerate(regions):
            if at in masks and box is not None:
                scores = thing_to_stuff(box, Surface(masks[at], size))
                yield _pair(thing, at, scores, weight * _trust(region))
            elif region.kind == "stuff" and not (region.box or region.doubtful):  # the scene node
                yield _pair(thing, at, {"in": 1.0, "on": 1.0}, weight * _trust(region))
    for first, second in combinations(masks, 2):
        a, b = masks[first], masks[second]
        yield Pair(first, second, stuff_to_stuff(a, b), stuff_to_stuff(b, a))


def _pair(first: int, second: int, scores: Mapping[str, float], weight: float) -> Pair:
    """A pair whose other order follows from the converses: a above b is b under a."""
    forward = {group: weight * score for group, score in scores.items()}
    backward = {other: score for group, score in forward.items() if (other := converse(group))}
    return Pair(first, second, forward, backward)


# Two boxes: a small network on their geometry, blind to their nouns.


Floats = NDArray[np.float64]
GROUPS = tuple(PREPOSITIONS)
# Annotators chose one word a pair, yet two things that touch are near whatever else they are.
LEAST_NEAR = 0.4
# One box inside another looks the same for "in" as for the commoner "on"; text must decide.
IN_AS_ON = 0.8

_IN, _ON, _NEAR, _AROUND = map(GROUPS.index, ("in", "on", "near", "around"))
_LAYERS = range(3)
_WIDTHS = (23, "hidden", "more hidden", "words")  # from the columns of `features` to the groups
_LAYOUT: Layout = {
    "words": ("words",),
    **{f"weights{layer}": _WIDTHS[layer : layer + 2] for layer in _LAYERS},
    **{f"biases{layer}": (_WIDTHS[layer + 1],) for layer in _LAYERS},
}


@dataclass(frozen=True, eq=False)
class BoxModel:
    """A perceptron with two rectified hidden layers, and an output for each group it learnt."""

    groups: tuple[str, ...]
    weights: tuple[Floats, ...]
    biases: tuple[Floats, ...]

    @classmethod
    def load(cls, path: PathLike | None) -> BoxModel:
        arrays = load_arrays(path, "prepositions", _LAYOUT)
        groups = tuple(arrays["words"].tolist())
        if strange := sorted(set(groups) - set(GROUPS)):
            raise InputError(unknown("preposition group", strange[0], GROUPS), path)
        weights = tuple(arrays[f"weights{layer}"] for layer in _LAYERS)
        return cls(groups, weights, tuple(arrays[f"biases{layer}"] for layer in _LAYERS))

    def arrays(self) -> Arrays:
        arrays = {"words": np.array(self.groups)}
        for layer in _LAYERS:
            arrays[f"weights{layer}"] = self.weights[layer].astype(np.float32)
            arrays[f"biases{layer}"] = self.biases[layer].astype(np.float32)
        return arrays

    def scores(self, subjects: Floats, objects: Floats) -> Floats:
        """For each row of boxes, a score for `subject PREPOSITION object` in each of `GROUPS`."""
        scores = self._one_way(subjects, objects)
        scores[:, _AROUND] = self._one_way(objects, subjects)[:, _IN]
        return scores

    def _one_way(self, subjects: Floats, objects: Floats) -> Floats:
        scores = self._probabilities(subjects, objects)
        shared = np.maximum(_overlaps(subjects, objects), 0).prod(axis=1)
        inside = shared / sizes(subjects).prod(axis=1)
        scores[:, _NEAR] = np.maximum(scores[:, _NEAR], LEAST_NEAR)
        scores[:, _IN] *= np.sqrt(inside)  # not the "in" of a man in a hat
        scores[:, _IN] = np.maximum(scores[:, _IN], IN_AS_ON * inside * scores[:, _ON])
        return scores

    def _probabilities(self, subjects: Floats, objects: Floats) -> Floats:
        values = features(subjects, objects)
        for weights, biases in zip(self.weights[:-1], self.biases[:-1], strict=True):
            values = np.maximum(values @ weights + biases, 0)
        values = values @ self.weights[-1] + self.biases[-1]
        odds = np.exp(values - values.max(axis=1, keepdims=True))
        probabilities = np.zeros((len(odds), len(GROUPS)))
        probabilities[:, [GROUPS.index(group) for group in self.groups]] = odds
        probabilities /= odds.sum(axis=1, keepdims=True)
        return probabilities


def features(a: Floats, b: Floats) -> Floats:
    """How box a lies to box b. The same at any scale, and in a mirror."""
    size_a, size_b = sizes(a), sizes(b)
    overlap = _overlaps(a, b)
    shared = np.maximum(overlap, 0).prod(axis=1)
    area_a, area_b = size_a.prod(axis=1), size_b.prod(axis=1)
    centres = (a[:, :2] + a[:, 2:] - b[:, :2] - b[:, 2:]) / 2
    across = np.column_stack([np.abs(centres[:, 0]), overlap[:, 0]])
    down = np.column_stack(
        [centres[:, 1], overlap[:, 1], *(a[:, i] - b[:, j] for i in (1, 3) for j in (1, 3))]
    )
    offsets = [
        np.arcsinh(2 * lengths / size[:, [axis]])
        for axis, lengths in enumerate((across, down))
        for size in (size_a, size_b)
    ]
    shares = [shared / area_a, shared / area_b, shared / (area_a + area_b - shared)]
    shapes = [np.log(size[:, 0] / size[:, 1]) for size in (size_a, size_b)]
    return np.column_stack([*offsets, *shares, *shapes, np.log(size_a / size_b)])


def _overlaps(a: Floats, b: Floats) -> Floats:
    """The width and height that two boxes share. A gap between them is negative."""
    shared: Floats = np.minimum(a[:, 2:], b[:, 2:]) - np.maximum(a[:, :2], b[:, :2])
    return shared


def sizes(boxes: Floats) -> Floats:
    """Widths and heights, of one pixel at least."""
    return np.maximum(boxes[..., 2:] - boxes[..., :2], 1.0)


# Cues to the depth that boxes hide. Two things that meet in a photo may stand far apart.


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


# A box and a stuff mask, and two masks. Stuff is too large and too ragged for its box to say
# anything: the sky's box holds the bicycle. So we ask how much of some strip beside the thing
# the mask covers.


# Strips are a quarter of the thing's size, and never thinner than a DINOv2 patch or so.
STRIP_OF_THING = 0.25
STRIP_OF_PHOTO = 0.07
# A box that ends this close to the photo's lower edge is cut off, and its footing unseen.
CUT_OFF = 0.015
UNSEEN_SUPPORT = 0.6
# Ground is seldom seen all round a thing's feet; this share of the strip is full support.
FULL_SUPPORT = 0.4


class Surface:
    """A mask in the photo's own coordinates, which tells its share of any rectangle."""

    def __init__(self, mask: Mask, size: tuple[int, int]) -> None:
        self.mask = mask
        self.width, self.height = size

    def share(self, x0: float, y0: float, x1: float, y1: float) -> float:
        cells = self.cells(x0, y0, x1, y1)
        return np.count_nonzero(cells) / cells.size if cells.size else 0.0

    def cells(self, x0: float, y0: float, x1: float, y1: float) -> Mask:
        rows, columns = self.mask.shape
        return self.mask[_span(y0, y1, rows / self.height), _span(x0, x1, columns / self.width)]

    def base(self, x0: float, x1: float) -> float | None:
        """How far down the photo the mask reaches between two verticals."""
        rows = np.flatnonzero(self.cells(x0, 0, x1, self.height).any(axis=1))
        return float(rows[-1] + 1) * self.height / len(self.mask) if len(rows) else None


def thing_to_stuff(box: Box, stuff: Surface) -> dict[str, float]:
    """Scores for `thing PREPOSITION stuff`."""
    x0, y0, x1, y1 = box
    width, height = _size(box)
    least = STRIP_OF_PHOTO * min(stuff.width, stuff.height)
    dx, dy = (max(STRIP_OF_THING * length, least) for length in (width, height))
    flanks = [left for left in (x0 - dx, x1) if -dx / 2 < left < stuff.width - dx / 2]
    sides = [stuff.share(left, y0, left + dx, y1) for left in flanks]
    beside = sum(sides) / len(sides) if sides else 0.0
    over = stuff.share(x0, y0 - dy, x1, y0)
    if y1 > (1 - CUT_OFF) * stuff.height:
        lowest = (stuff.share(left, y1 - dy, left + dx, y1) for left in flanks)
        support = UNSEEN_SUPPORT * min(lowest, default=0.0)
    else:
        footing = stuff.share(x0 - least, y1 - least / 2, x1 + least, y1 + 1.5 * least)
        support = min(footing / FULL_SUPPORT, 1.0)
    # Upright stuff stands as far off as the thing does if both meet the ground at one height.
    base = stuff.base(x0 - dx, x1 + dx)
    level = 0.0 if base is None else math.exp(-((2 * max(y1 - base, 0) / height) ** 2))
    around = max([*sides, over])
    return {
        "on": support,
        "in": support * (1 + max(beside, over)) / 2,
        "near": level * min(around / FULL_SUPPORT, 1.0),
        "under": level * over,
        "against": min(beside, over),
        "above": (1 - support) * stuff.share(x0, y1 + dy, x1, stuff.height),
    }


def stuff_to_stuff(a: Mask, b: Mask) -> dict[str, float]:
    """Scores for `a PREPOSITION b`. As in the paper, "above" is the share of a over b's top."""
    if a.shape != b.shape:
        rows, columns = (np.arange(n) * m // n for n, m in zip(a.shape, b.shape, strict=True))
        b = b[np.ix_(rows, columns)]
    if not (a.any() and b.any()):
        return {}
    padded = np.pad(b, 1)
    touching = a & (padded[:-2, 1:-1] | padded[2:, 1:-1] | padded[1:-1, :-2] | padded[1:-1, 2:])
    rows_of_b = np.flatnonzero(b.any(axis=1))
    return {
        "near": min(float(touching.sum() / math.sqrt(min(a.sum(), b.sum()))), 1.0),
        "above": float(a[: rows_of_b[0]].sum() / a.sum()),
        "under": float(a[rows_of_b[-1] + 1 :].sum() / a.sum()),
    }


def _span(start: float, end: float, scale: float) -> slice:
    """The cells whose centres lie between two coordinates, or else the nearest one."""
    first = round(start * scale)
    return slice(max(first, 0), max(round(end * scale), first + 1, 0))
