"""Run every head on one photo."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nlgkit.formats.text import PathLike
from nlgkit.frontend.evidence import Region
from nlgkit.frontend.vision.heads.attributes import Attributes, describe
from nlgkit.frontend.vision.heads.grid import Floats, Span, area, to_span
from nlgkit.frontend.vision.heads.linear import LinearModel
from nlgkit.frontend.vision.heads.objects import best_noun, find_objects, merge
from nlgkit.frontend.vision.heads.places import ROOMS, find_place
from nlgkit.frontend.vision.heads.stuff import find_stuff
from nlgkit.frontend.vision.networks.dino import Features
from nlgkit.frontend.vision.photo import Photo

# A box under five patches holds too little of its object to tell it from the background.
MIN_DESCRIBED_AREA = 0.015
MOST_DESCRIBED = 12  # the largest regions; this bounds the cost of a crowded photo


class Heads:
    """Each path is a file from `nlgkit train`, in place of ours. Threads may share one instance."""

    def __init__(
        self,
        stuff: PathLike | None = None,
        objects: PathLike | None = None,
        attributes: PathLike | None = None,
        places: PathLike | None = None,
        scene_node: bool = True,
    ) -> None:
        self._stuff = LinearModel.load(stuff, "stuff")
        self._objects = LinearModel.load(objects, "objects")
        self._attributes = Attributes.load(attributes)
        self._places = LinearModel.load(places, "places")
        self._scene_node = scene_node

    def look(self, photo: Photo, features: Features, things: Sequence[Region]) -> list[Region]:
        """The things and our own objects, then stuff, all with modifiers; then the scene node."""
        own = find_objects(self._objects, features.grid, photo.size)
        regions = merge(things, own, photo.size)
        place = find_place(self._places, features)
        if place is None or best_noun(place) not in ROOMS:  # a room's only sky is in a picture
            regions += find_stuff(self._stuff, features.grid, photo.size)
        regions = self._with_modifiers(regions, photo, features.grid)
        return [*regions, place] if place is not None and self._scene_node else regions

    def _with_modifiers(self, regions: list[Region], photo: Photo, grid: Floats) -> list[Region]:
        spans = {
            at: to_span(region.box, photo.size)
            for at, region in enumerate(regions)
            if region.box is not None and best_noun(region) != "person"
        }
        largest = sorted(spans, key=lambda at: -area(spans[at]))[:MOST_DESCRIBED]
        chosen = [at for at in largest if area(spans[at]) >= MIN_DESCRIBED_AREA]
        if not chosen:
            return regions
        descriptors = [
            describe(photo.pixels, grid, self._figure(regions[at], grid, spans[at]), spans[at])
            for at in chosen
        ]
        scores = dict(zip(chosen, self._attributes.scores(np.array(descriptors)), strict=True))
        return [replace(region, modifiers=scores.get(at, {})) for at, region in enumerate(regions)]

    def _figure(self, region: Region, grid: Floats, span: Span) -> Floats:
        if region.mask is not None:
            return region.mask.astype(np.float32)
        return self._attributes.figures.find(grid, span, best_noun(region))
