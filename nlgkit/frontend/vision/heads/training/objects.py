"""Train our own object heads, from masks, from boxes, or from whole pictures of the object."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from nlgkit.english.nouns import forms
from nlgkit.frontend.vision.heads.grid import WHOLE, Floats, centrality, cover, to_span
from nlgkit.frontend.vision.heads.linear import LinearModel
from nlgkit.frontend.vision.heads.training import patches
from nlgkit.frontend.vision.heads.training.artificial import blurs, noise_and_print
from nlgkit.frontend.vision.heads.training.data import Picture, Row, canonical, read_data
from nlgkit.frontend.vision.heads.training.extract import CLOSE_UP_PATCHES, Extractor
from nlgkit.frontend.vision.heads.training.patches import CORE, NO, UNKNOWN, YES, Labels, Sample
from nlgkit.frontend.vision.heads.training.report import Score
from nlgkit.frontend.vision.photo import load_photo

OBJECTS = ("flower", "tiger", "window")
# Nobody marks the flowers of a vase or the windows of a building, so these are no negatives.
HOSTS = {
    "flower": {"vase", "potted plant", "dining table", "foreground"},
    "window": {"building", "indoor"},
}
INSIDE = 0.6  # the share of a patch that a box or mask must cover
RIM = 0.3  # the centrality below which a patch of a close-up is first taken for background
DOUBTFUL = (0.4, 0.6)  # this part of the range of a picture's rough scores stays unlabelled
POSITIVES_A_PHOTO = 40  # objects are small, and a blind sample would miss them


def train_objects(
    data: Sequence[Path],
    extract: Extractor,
    nouns: Sequence[str] | None = None,
    root: Path | None = None,
) -> tuple[LinearModel, list[Score]]:
    """Rows with another label, or none, are hard negatives; folders of photos are plain ones."""
    nouns = nouns or OBJECTS
    pictures, rows = read_data(data, root)
    plain = [_from_picture(picture, extract, nouns) for picture in extract.each(pictures)]
    plain += patches.negative_samples([*noise_and_print(), *blurs()], extract, nouns)
    seen = []
    for row in extract.each([row for row in rows if "label" in row.record]):
        photo = load_photo(row.file("image"))
        seen.append((row, extract(photo.pixels).grid, photo.size))
    # Where a row has no region, a model of the pictures' centres finds the object in them.
    rough, _ = patches.fit(nouns, plain + [_from_row(*one, nouns, None) for one in seen])
    for row in extract.each([row for row in rows if "label" not in row.record]):
        plain.append(_mistakes(row, extract, rough))
    return patches.fit(nouns, plain + [_from_row(*one, nouns, rough) for one in seen])


def _mistakes(row: Row, extract: Extractor, rough: LinearModel) -> Sample:
    """The patches of a close-up of something else that the rough model takes for an object."""
    path, shown = row.file("image"), canonical(row.text("noun") or "")
    grid = extract(load_photo(path).pixels, CLOSE_UP_PATCHES).grid
    lacks = [shown not in {noun, *HOSTS.get(noun, ())} for noun in rough.nouns]
    labels = np.where((rough(grid) > 0.5) & lacks, NO, UNKNOWN).astype(np.int8)
    return patches.sample(path, row.source, grid, labels)


def _from_row(
    row: Row, grid: Floats, size: tuple[int, int], nouns: Sequence[str], rough: LinearModel | None
) -> Sample:
    path, noun = row.file("image"), row.required("label")
    labels = np.full((*grid.shape[:2], len(nouns)), NO, np.int8)
    if noun in nouns:
        at = nouns.index(noun)
        if (shares := _marked(row, grid, size)) is not None:
            labels[shares > 0, at] = UNKNOWN
            labels[shares >= INSIDE, at] = YES
        elif rough is None:
            labels[:, :, at] = _split(centrality(WHOLE, grid.shape), RIM, CORE)
        else:
            margins = grid @ rough.weights[:, at]
            low, high = np.percentile(margins, [2, 98])
            labels[:, :, at] = _split((margins - low) / (high - low + 1e-9), *DOUBTFUL)
    return patches.sample(path, row.source, grid, labels, POSITIVES_A_PHOTO)


def _split(values: Floats, low: float, high: float) -> Labels:
    return np.select([values < low, values > high], [NO, YES], UNKNOWN).astype(np.int8)


def _marked(row: Row, grid: Floats, size: tuple[int, int]) -> Floats | None:
    if row.text("mask"):
        return patches.mask_shares(row.file("mask"), range(1, 256), grid.shape)
    boxes = row.record.get("boxes")
    if boxes is None:
        return None
    if not isinstance(boxes, list):
        raise row.error('"boxes" must be a list of boxes, or null')
    shares = np.zeros(grid.shape[:2], np.float32)
    for box in boxes:
        shares += cover(to_span(row.box(box), size), grid.shape)
    return shares


def _from_picture(picture: Picture, extract: Extractor, nouns: Sequence[str]) -> Sample:
    photo = load_photo(picture.path)
    grid = extract(photo.pixels).grid
    labels = np.full((*grid.shape[:2], len(nouns)), UNKNOWN, np.int8)
    for at, noun in enumerate(nouns):
        if not picture.naming(forms(noun, cues=True)):
            _label_negatives(labels[:, :, at], picture, noun, photo.size)
    return patches.sample(picture.path, picture.source, grid, labels)


def _label_negatives(labels: Labels, picture: Picture, noun: str, size: tuple[int, int]) -> None:
    hosts = HOSTS.get(noun, set()) | {noun}
    if picture.mask is not None:
        others = [value for value, name in picture.mask_labels.items() if name not in hosts]
        labels[patches.mask_shares(picture.mask, others, labels.shape) > 0.99] = NO
        return
    things = [(name, to_span(box, size)) for name, box in picture.things or ()]
    if "indoor" in hosts:  # it may be anywhere in a room, unremarked, but for the things' places
        for _, span in things:
            labels[centrality(span, labels.shape) > CORE] = NO
    else:
        labels[:] = NO
    for name, span in things:
        if name in hosts:
            labels[cover(span, labels.shape) > 0] = UNKNOWN
