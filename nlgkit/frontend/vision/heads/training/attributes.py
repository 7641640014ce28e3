"""Train the attribute classifiers: find each example's figure, describe it, and fit the SVMs."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from nlgkit.english.vocabulary import COLOURS, MODIFIERS
from nlgkit.errors import InputError
from nlgkit.frontend.vision.heads.attributes import Attributes, describe
from nlgkit.frontend.vision.heads.figure import Figures
from nlgkit.frontend.vision.heads.grid import WHOLE, Floats, Span, area, to_span
from nlgkit.frontend.vision.heads.training.banks import FOLDS, Recipe, fit_bank
from nlgkit.frontend.vision.heads.training.data import Picture, read_data
from nlgkit.frontend.vision.heads.training.examples import Example, from_captions, from_row
from nlgkit.frontend.vision.heads.training.extract import CLOSE_UP_PATCHES, Extractor
from nlgkit.frontend.vision.heads.training.figure import Boxed, fit_figures
from nlgkit.frontend.vision.heads.training.report import Score
from nlgkit.frontend.vision.networks.dino import PATCHES
from nlgkit.frontend.vision.photo import Pixels, load_photo

PAINT = (*COLOURS, "colorful")
# Chosen by cross-validation. Patches tell the colour bank what it sees: a sheep's gray is white.
COLOUR = Recipe(colour=(64, 0.6), patches=(160, 0.45), c=4)
SURFACE = Recipe(colour=(16, 0.15), patches=(96, 1.0), c=3)


def train_attributes(
    data: Sequence[Path],
    extract: Extractor,
    words: Sequence[str] | None = None,
    root: Path | None = None,
) -> tuple[Attributes, list[Score]]:
    words = words or tuple(MODIFIERS)
    pictures, rows = read_data(data, root)
    examples = [from_row(row) for row in rows]
    examples += [example for picture in pictures for example in from_captions(picture)]
    for word in words:
        _check_enough(word, examples)
    figures, descriptors = _describe_examples(examples, pictures, extract)
    colours, colour_scores = fit_bank(
        [w for w in words if w in PAINT], examples, descriptors, COLOUR
    )
    others, scores = fit_bank([w for w in words if w not in PAINT], examples, descriptors, SURFACE)
    return Attributes(figures, (colours, others)), colour_scores + scores


def _check_enough(word: str, examples: Sequence[Example]) -> None:
    yes, no = (
        len({e.path.name for e in examples if e.label(word) is kind}) for kind in (True, False)
    )
    if min(yes, no) < FOLDS:
        raise InputError(
            f"{word!r} has {yes} positive and {no} negative pictures; "
            f"at least {FOLDS} of each are needed (--word chooses the words)"
        )


def _describe_examples(
    examples: Sequence[Example], pictures: Sequence[Picture], extract: Extractor
) -> tuple[Figures, Floats]:
    grids: dict[tuple[Path, int], Floats] = {}  # in half precision, to fit thousands in memory

    def grid_of(path: Path, pixels: Pixels, patches: int) -> Floats:
        if (path, patches) not in grids:
            grids[path, patches] = extract(pixels, patches).grid.astype(np.float16)
        return grids[path, patches]

    boxed, views = [], []
    for picture in extract.each([picture for picture in pictures if picture.things]):
        photo = load_photo(picture.path)
        things = tuple((noun, to_span(box, photo.size)) for noun, box in picture.things or ())
        boxed.append(Boxed(grid_of(picture.path, photo.pixels, PATCHES), things, complete=True))
    for example in extract.each(examples):
        photo = load_photo(example.path)
        span: Span = WHOLE if example.box is None else to_span(example.box, photo.size)
        if not area(span):
            raise InputError(
                f"the box {list(example.box or ())} is outside the picture", example.path
            )
        grid = grid_of(example.path, photo.pixels, CLOSE_UP_PATCHES if span == WHOLE else PATCHES)
        views.append((grid, span))
        if example.noun:
            boxed.append(Boxed(grid, ((example.noun, span),), complete=False))

    figures = fit_figures(boxed)
    descriptors = []
    for example, (half_grid, span) in zip(examples, views, strict=True):
        grid = half_grid.astype(np.float32)
        figure = figures.find(grid, span, example.noun)
        descriptors.append(describe(load_photo(example.path).pixels, grid, figure, span))
    return figures, np.array(descriptors)
