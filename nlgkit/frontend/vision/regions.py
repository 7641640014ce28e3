"""The costly half of the front end: from pixels to regions with their scores."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from nlgkit.english import COLOURS
from nlgkit.frontend.evidence import Evidence, Region, area, shared_area
from nlgkit.frontend.settings import Settings
from nlgkit.frontend.vision.attributes import Attributes, describe
from nlgkit.frontend.vision.detr import Detections, Detr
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
from nlgkit.frontend.vision.second_opinion import reconsidered, with_rivals, without_false_roads
from nlgkit.frontend.vision.sightings import with_sightings
from nlgkit.frontend.vision.student import Student
from nlgkit.frontend.vision.things import Judge, find_candidates, make_nodes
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
MOST_DRESSED, MIN_DRESSED_AREA, MOST_HIDDEN, CUT_OFF = 2, 0.04, 0.3, 0.01
TRUNK = (0.15, 0.25, 0.85, 0.65)  # of a person's box


class RegionFinder:
    """Holds the networks and the heads. Several threads may call `look` at once."""

    def __init__(
        self, settings: Settings, progress: Progress | None = None, *, concepts: bool = False
    ) -> None:
        self._student = Student.load(settings.concepts) if concepts else None
        self._scene_node = settings.scene_node
        self._judge, self._heads = Judge.load(settings.things), Heads(settings)
        self._precision = choose_precision(settings.precision, settings.device)
        weights = None if settings.networks is None else Path(settings.networks)
        runtime = Runtime(self._precision, settings.device, weights, progress)
        self._detr, self._dino = Detr(runtime), Dino(runtime)

    def look(self, photo: Photo) -> Evidence:
        """The photo's regions. Its pairs are cheap, and are left to `Prepositions`."""
        regions = []
        if not _is_blank(photo):
            features, detections = self.networks(photo)
            regions = self.regions(photo, features, detections)
        return Evidence(photo.size, tuple(regions), (), self._precision)

    def networks(self, photo: Photo) -> tuple[Features, Detections]:
        return self._dino.of_photo(photo.pixels), self._detr(photo.pixels)

    def things(
        self, features: Features, guesses: Detections, size: tuple[int, int]
    ) -> list[Region]:
        found = find_candidates(guesses, features)
        beliefs = self._judge.beliefs(found)
        if self._student is None:
            return make_nodes(found, beliefs, size)
        beliefs = reconsidered(self._student, features, guesses, found, beliefs)
        return with_rivals(self._student, features, make_nodes(found, beliefs, size), size)

    def regions(self, photo: Photo, features: Features, detections: Detections) -> list[Region]:
        things = self.things(features, detections, photo.size)
        regions = self._heads.look(photo, features, things)
        if max(photo.size) < THUMBNAIL_SIDE:
            return [each for each in regions if max(each.labels.values()) >= THUMBNAIL_SCORE]
        if self._student is None:
            return regions
        regions = without_false_roads(self._student, features, regions, photo.size)
        # The places' own head learnt from captions, and is the surer where it speaks.
        setting = self._scene_node and all(region.box for region in regions)
        colours = self._heads.trunk_colours(photo, features.grid, regions)
        return with_sightings(
            self._student, features, regions, photo.size, setting=setting, colours=colours
        )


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

    def trunk_colours(
        self, photo: Photo, grid: Floats, regions: Sequence[Region]
    ) -> dict[int, dict[str, float]]:
        """For the largest people, the colours of what they wear between neck and hips."""
        people = {at: r.box for at, r in enumerate(regions) if r.noun == "person" and r.box}
        found = {}
        for at in sorted(people, key=lambda at: -area(people[at]))[:MOST_DRESSED]:
            x0, y0, x1, y1 = span = to_span(people[at], photo.size)
            width, height = np.multiply((x1 - x0, y1 - y0), photo.size)
            others = (shared_area(people[at], box) for other, box in people.items() if other != at)
            is_clear = sum(others) <= MOST_HIDDEN * area(people[at])
            # Of one who lies, or is cut off at the top, that part of the box is something else.
            if area(span) >= MIN_DRESSED_AREA and is_clear and y0 > CUT_OFF and height > width:
                trunk = tuple(np.multiply(TRUNK, (x1 - x0, y1 - y0) * 2) + (x0, y0) * 2)
                figure = self._attributes.figures.find(grid, span, "person")
                [scores] = self._attributes.scores(
                    describe(photo.pixels, grid, figure, trunk)[None]
                )
                found[at] = {word: score for word, score in scores.items() if word in COLOURS}
        return found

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
