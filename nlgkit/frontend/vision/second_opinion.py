"""The student's view of what was found: things doubted or misnamed, and ground that is no road."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nlgkit.frontend.evidence import Region, area, category
from nlgkit.frontend.vision.detr import NOUNS as DETECTED
from nlgkit.frontend.vision.detr import Detections
from nlgkit.frontend.vision.dino import Features
from nlgkit.frontend.vision.grid import Floats, Span, sigmoid, to_span
from nlgkit.frontend.vision.sightings import LEAST_AREA, MOST_REGIONS, best_few
from nlgkit.frontend.vision.student import Student, views
from nlgkit.frontend.vision.things import FIRST, Candidates

# What a doubted guess gains in log odds: for each point by which its view is likelier its own noun
# than any other, and for the log of all DETR's scores of that noun. Fitted on the training photos.
SECOND_OPINION, VOTES = 0.21, 0.58
LEAST_BELIEF = 0.1
# The points by which another noun must lead, to be as likely as the detector's own.
OVERRULING = {"animal": 1.0, "vehicle": 2.2}
SHARPNESS, LEAST_RIVAL = 3.0, 0.25
# A road needs these points of likeness over the average photo's, less so many for each unit of its
# own score over the usual one. Below that, the training photos showed sand, dirt, floors and ramps.
ROAD_LIKENESS, ROAD_TRUST, USUAL_ROAD = 1.5, 8.0, 0.8


def reconsidered(
    student: Student, features: Features, detections: Detections, found: Candidates, beliefs: Floats
) -> Floats:
    """The beliefs, with the best guess of each noun that fell short raised where it looks right."""
    best = {int(found.nouns[at]): int(at) for at in np.argsort(beliefs, kind="stable")}
    if not (doubted := [at for at in best.values() if LEAST_BELIEF <= beliefs[at] < FIRST]):
        return beliefs
    spans: list[Span] = list(map(tuple, found.boxes[doubted].clip(0, 1).tolist()))
    likeness = student.likeness(student.project(views(features, spans)), DETECTED)
    own = np.eye(len(DETECTED), dtype=bool)[found.nouns[doubted]]
    margins = likeness[own] - np.where(own, -np.inf, likeness).max(axis=1)
    votes = np.log(detections.scores.sum(axis=0)[found.nouns[doubted]])
    odds = np.log(beliefs[doubted] / (1 - beliefs[doubted]))
    revised = beliefs.copy()
    revised[doubted] = sigmoid(odds + SECOND_OPINION * margins + VOTES * votes)
    return np.where(revised >= FIRST, np.maximum(beliefs, FIRST), beliefs)


def with_rivals(
    student: Student, features: Features, things: Sequence[Region], size: tuple[int, int]
) -> list[Region]:
    """The detector takes many a leaping dog for a sheep. The student's noun becomes a rival."""
    found = list(things)
    spans = {
        at: to_span(thing.box, size)
        for at, thing in enumerate(things)
        if thing.box and category(thing.noun) in OVERRULING
    }
    large = sorted(
        (at for at in spans if area(spans[at]) >= LEAST_AREA), key=lambda at: -area(spans[at])
    )
    for at in large[:MOST_REGIONS]:
        thing, sort = things[at], category(things[at].noun)
        nouns = [noun for noun in DETECTED if category(noun) == sort]
        [likeness] = student.likeness(student.project(views(features, [spans[at]])), nouns)
        if margin := float(likeness.max() - likeness[nouns.index(thing.noun)]):
            noun = nouns[likeness.argmax()]
            chance = float(sigmoid(np.array(SHARPNESS * (margin - OVERRULING[sort]))))
            labels = {own: score * (1 - chance) for own, score in thing.labels.items()}
            labels[noun] = labels.get(noun, 0) + chance * max(thing.labels.values())
            found[at] = replace(thing, labels=best_few(labels)) if chance >= LEAST_RIVAL else thing
    return found


def without_false_roads(
    student: Student, features: Features, regions: Sequence[Region], size: tuple[int, int]
) -> list[Region]:
    """The head for stuff calls any bare ground a road. Those that stay may yield to the setting."""
    kept = []
    for region in regions:
        if (region.noun, region.kind) == ("road", "stuff") and region.box:
            vector = student.project(views(features, [to_span(region.box, size)]))
            own, usual = student.likeness(np.vstack([vector, 0 * vector]), ["road", "street"])
            trust = ROAD_TRUST * (region.labels["road"] - USUAL_ROAD)
            kept += [replace(region, doubtful=True)] * bool(
                (own - usual).max() + trust >= ROAD_LIKENESS
            )
        else:
            kept.append(region)
    return kept
