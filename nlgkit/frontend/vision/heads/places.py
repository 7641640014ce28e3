"""The scene node: the kind of place that the whole photo shows."""

from __future__ import annotations

from nlgkit.frontend.evidence import Region
from nlgkit.frontend.vision.heads.grid import Floats, unit
from nlgkit.frontend.vision.heads.linear import LinearModel
from nlgkit.frontend.vision.networks.dino import Features

# Scores are the chance that a caption names the place, and many a true kitchen goes unnamed.
STRONG = 0.55
ROOMS = ("living room", "kitchen", "bedroom", "bathroom")


def gist(features: Features) -> Floats:
    """The class token tells rooms apart best, and the mean patch streets and fields."""
    return unit(features.whole) + unit(features.grid.mean(axis=(0, 1)))


def find_place(model: LinearModel, features: Features) -> Region | None:
    scores = model(gist(features))
    best = int(scores.argmax())
    if scores[best] < STRONG:
        return None
    return Region({model.nouns[best]: float(scores[best])}, "stuff", None)
