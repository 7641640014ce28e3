"""What a plugin's front end returns: checked, and put in the photo's own coordinates."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from nlgkit.errors import PLUGIN_FAULTS, InputError
from nlgkit.frontend.base import FrontEnd
from nlgkit.frontend.evidence import Evidence, Region
from nlgkit.frontend.vision.photo import Photo
from nlgkit.scene import MAX_ENTITIES, Box, Entity, Scene

_SCORED = ("labels", "modifiers", "subtypes", "actions", "garments")


def look_by_plugin(front_end: FrontEnd, photo: Photo, name: str) -> Evidence | Scene:
    """A fault fails this photo alone. The plugin need not know that a large photo was reduced."""
    height, width = photo.pixels.shape[:2]
    scales = (photo.size[0] / width, photo.size[1] / height) * 2

    def enlarged(box: Box | None) -> Box | None:
        if box is None:
            return None
        x0, y0, x1, y1 = Entity("0", "box", box=box).box or box
        if x1 < x0 or y1 < y0 or x0 > width or y0 > height:
            raise InputError(f"a box is (x0, y0, x1, y1) within {width} x {height}, not {box!r}")
        if 0 < max(x1, y1) <= 1 < min(width, height):
            raise InputError(f"a box is in pixels, not in shares of the photo: {box!r}")
        x0, y0, x1, y1 = (round(a * b, 1) for a, b in zip((x0, y0, x1, y1), scales, strict=True))
        return x0, y0, x1, y1

    try:
        found = front_end.look(Photo(photo.pixels, (width, height)))
        if isinstance(found, Scene):
            entities = tuple(replace(e, box=enlarged(e.box)) for e in found.entities)
            return replace(found, id="photo", entities=entities, size=photo.size)  # named later
        regions = _checked(found)
        return Evidence(photo.size, tuple(replace(r, box=enlarged(r.box)) for r in regions), ())
    except PLUGIN_FAULTS as error:
        cause = error.cause if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        raise InputError(f"the front end {front_end.name} failed: {cause}", name) from error


def _checked(found: object) -> list[Region]:
    regions: list[Any] = list(found) if isinstance(found, Iterable) else [found]
    if strays := [each for each in regions if not isinstance(each, Region)]:
        raise InputError(f"look must return a Scene or Regions, not {type(strays[0]).__name__}")
    if len(regions) > MAX_ENTITIES // 2:
        raise InputError(f"it found {len(regions):,} regions; the limit is {MAX_ENTITIES // 2}")
    for at, region in enumerate(regions):
        if region.kind not in ("thing", "stuff"):
            raise InputError(f'region {at} must be a "thing" or "stuff", not {region.kind!r}')
        if not region.labels:
            raise InputError(f"region {at} has no labels")
        if not set(region.verbs) <= set(range(len(regions))) - {at}:
            raise InputError(f"region {at}: the keys of verbs are the indices of other regions")
        if region.mask is not None and (np.ndim(region.mask) != 2 or not np.any(region.mask)):
            raise InputError(f"region {at}: a mask has rows and columns, and is not empty")
        named = [(field, getattr(region, field)) for field in _SCORED]
        for field, scores in (*named, *(("verbs", own) for own in region.verbs.values())):
            if not (isinstance(scores, Mapping) and all(map(_is_score, scores.items()))):
                raise InputError(f"region {at}: {field} must map words to scores from 0 to 1")
    return [r if r.mask is None else replace(r, mask=np.asarray(r.mask, bool)) for r in regions]


def _is_score(entry: tuple[object, object]) -> bool:
    word, score = entry
    is_word = isinstance(word, str) and bool(word.strip())
    return is_word and isinstance(score, Real) and 0 <= float(score) <= 1
