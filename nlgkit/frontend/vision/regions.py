"""The costly half of the front end: from pixels to regions with their scores."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from nlgkit.frontend.evidence import Evidence, Region, area
from nlgkit.frontend.settings import Settings
from nlgkit.frontend.vision.attributes import Attributes, describe
from nlgkit.frontend.vision.detr import Detr
from nlgkit.frontend.vision.dino import Dino, Features
from nlgkit.frontend.vision.grid import Floats, Span, to_span
from nlgkit.frontend.vision.heads import (
    ROOMS,
    LinearModel,
    find_objects,
    find_place,
    find_stuff,
    merge,
)
from nlgkit.frontend.vision.photo import Photo
from nlgkit.frontend.vision.things import Judge, find_things
from nlgkit.models.runtime import Runtime, choose_precision
from nlgkit.progress import Progress

# A picture shows nothing if no cell of a coarse grid stands out, or if a side has too few pixels.
# The networks would still see things in it.
BLANK_GRID, BLANK_CONTRAST = 32, 20
LEAST_SIDE = 12
# In a thumbnail, any blur passes for water or a window, so only sure regions are kept.
THUMBNAIL_SIDE, THUMBNAIL_SCORE = 48, 0.9
# A box under five patches holds too little of its object to tell it from the background.
MIN_DESCRIBED_AREA = 0.015
MOST_DESCRIBED = 12  # the largest regions; this bounds the cost of a crowded photo


class RegionFinder:
    """Holds the networks and the heads. Several threads may call `look` at once."""

    def __init__(self, settings: Settings, progress: Progress | None = None) -> None:
        self._judge, self._heads = Judge.load(settings.things), Heads(settings)
        self._precision = choose_precision(settings.precision, settings.device)
        weights = None if settings.networks is None else Path(settings.networks)
        runtime = Runtime(self._precision, settings.device, weights, progress)
        self._detr, self._dino = Detr(runtime), Dino(runtime)

    def look(self, photo: Photo) -> Evidence:
        """The photo's regions. Its pairs are cheap, and are left to `Prepositions`."""
        regions = []
        if not _is_blank(photo):
            features = self._dino.of_photo(photo.pixels)
            things = find_things(self._judge, self._detr(photo.pixels), features, photo.size)
            regions = self._heads.look(photo, features, things)
        if max(photo.size) < THUMBNAIL_SIDE:
            regions = [each for each in regions if max(each.labels.values()) >= THUMBNAIL_SCORE]
        return Evidence(photo.size, tuple(regions), (), self._precision)


def _is_blank(photo: Photo) -> bool:
    if min(photo.size) < LEAST_SIDE:
        return True
    # Averaging takes out grain, and comparing with the neighbours takes out uneven light.
    cells = Image.fromarray(photo.pixels).resize((BLANK_GRID, BLANK_GRID), Image.Resampling.BOX)
    levels = np.asarray(cells, np.int16)
    return all(np.abs(np.diff(levels, 2, axis)).max() < BLANK_CONTRAST for axis in (0, 1))


class Heads:
    """What we learnt on DINOv2 features and pixels, or the user's own models in its place."""

    def __init__(self, settings: Settings) -> None:
        self._stuff = LinearModel.load(settings.stuff, "stuff")
        self._objects = LinearModel.load(settings.objects, "objects")
        self._attributes = Attributes.load(settings.attributes)
        self._places = LinearModel.load(settings.places, "places")
        self._scene_node = settings.scene_node

    def look(self, photo: Photo, features: Features, things: Sequence[Region]) -> list[Region]:
        """The things and our own objects, then stuff, all with modifiers; then the scene node."""
        own = find_objects(self._objects, features.grid, photo.size)
        regions = merge(things, own, photo.size)
        place = find_place(self._places, features)
        if place is None or place.noun not in ROOMS:  # a room's only sky is in a picture
            regions += find_stuff(self._stuff, features.grid, photo.size)
        regions = self._with_modifiers(regions, photo, features.grid)
        return [*regions, place] if place is not None and self._scene_node else regions

    def _with_modifiers(self, regions: list[Region], photo: Photo, grid: Floats) -> list[Region]:
        spans = {
            at: to_span(region.box, photo.size)
            for at, region in enumerate(regions)
            if region.box is not None and region.noun != "person"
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
        return self._attributes.figures.find(grid, span, region.noun)
