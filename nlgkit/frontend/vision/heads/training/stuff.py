"""Train the stuff classifiers: masks give positives, and rooms and things hard negatives."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from nlgkit.english.nouns import forms
from nlgkit.english.vocabulary import STUFF
from nlgkit.frontend.vision.heads.grid import centrality, to_span
from nlgkit.frontend.vision.heads.linear import LinearModel
from nlgkit.frontend.vision.heads.training import patches
from nlgkit.frontend.vision.heads.training.artificial import noise_and_print
from nlgkit.frontend.vision.heads.training.data import Picture, read_pictures
from nlgkit.frontend.vision.heads.training.extract import Extractor
from nlgkit.frontend.vision.heads.training.patches import CORE, NO, UNKNOWN, YES, Labels
from nlgkit.frontend.vision.heads.training.report import Score
from nlgkit.frontend.vision.photo import load_photo

# Captions with these words show an interior. Without them, walls are taken for buildings.
INDOORS = ("room", "kitchen", "bedroom", "bathroom", "office", "couch", "sofa", "bed", "desk")
# A photo with none of these in its captions or boxes lacks the stuff. Masks call any bare ground
# road, and these negatives teach that a beach, a paddock or a table top is not.
SIGNS = {
    "road": (
        *("car", "bus", "truck", "motorcycle", "bicycle", "airplane", "skateboard"),
        *("traffic light", "fire hydrant", "stop sign", "parking meter", "sidewalk", "city"),
    ),
    "water": ("boat", "surfboard", "beach", "wave", "shore", "pool", "bridge"),
}
PURE = 0.75  # the share of a patch that one label must cover


def train_stuff(
    data: Sequence[Path], extract: Extractor, nouns: Sequence[str] | None = None
) -> tuple[LinearModel, list[Score]]:
    nouns = nouns or STUFF
    pictures = read_pictures(data)
    samples = list(patches.negative_samples(noise_and_print(), extract, nouns))
    for picture in extract.each(pictures):
        photo = load_photo(picture.path)
        grid = extract(photo.pixels).grid
        labels = np.full((*grid.shape[:2], len(nouns)), UNKNOWN, np.int8)
        if picture.mask is not None:
            _label_from_mask(labels, picture, picture.mask, nouns)
        else:
            _label_negatives(labels, picture, photo.size, nouns)
        samples.append(patches.sample(picture.path, picture.source, grid, labels))
    return patches.fit(nouns, samples)


def _label_from_mask(labels: Labels, picture: Picture, mask: Path, nouns: Sequence[str]) -> None:
    labels[patches.mask_shares(mask, list(picture.mask_labels), labels.shape) >= PURE] = NO
    for at, noun in enumerate(nouns):
        values = [value for value, name in picture.mask_labels.items() if name == noun]
        shares = patches.mask_shares(mask, values, labels.shape)
        labels[shares > 1 - PURE, at] = UNKNOWN
        labels[shares >= PURE, at] = YES


def _label_negatives(
    labels: Labels, picture: Picture, size: tuple[int, int], nouns: Sequence[str]
) -> None:
    for _, box in picture.things or ():
        labels[centrality(to_span(box, size), labels.shape) > CORE] = NO
    for at, noun in enumerate(nouns):
        if _lacks(picture, noun):
            labels[:, :, at] = NO


def _lacks(picture: Picture, noun: str) -> bool:
    if picture.naming(forms(noun, cues=True)):
        return False
    if picture.naming(INDOORS):
        return True
    if noun not in SIGNS or picture.things is None:
        return False
    boxed = {name for name, _ in picture.things}
    return boxed.isdisjoint(SIGNS[noun]) and not picture.naming(
        form for sign in SIGNS[noun] for form in forms(sign)
    )
