"""Train the linear heads: stuff and objects on partly labelled patches, places on whole photos."""

from __future__ import annotations

import os
import string
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.svm import LinearSVC

from nlgkit.english.nouns import forms
from nlgkit.english.vocabulary import PLACES, STUFF
from nlgkit.errors import InputError
from nlgkit.frontend.training.held_out import WordAccuracy, measure, platt
from nlgkit.frontend.training.pictures import (
    CLOSE_UP_PATCHES,
    Extractor,
    IndexRow,
    Picture,
    canonical,
    read_data,
    read_pictures,
)
from nlgkit.frontend.vision.grid import WHOLE, Floats, centrality, cover, to_span
from nlgkit.frontend.vision.heads import STRONG, LinearModel, gist
from nlgkit.frontend.vision.photo import Pixels, load_photo

# Fitting a `LinearModel` to photos whose patches are labelled in part.


YES, NO, UNKNOWN = 1, 0, -1
Labels = NDArray[np.int8]

# Neighbouring patches say much the same, so a sample of each photo's does as well as all.
PATCHES_A_PHOTO = 40
# DINOv2 patches are nearly separable in any one data set; a wide margin is what transfers.
SVM_C = 3e-4
CORE = 0.6  # the centrality above which a patch of a box is taken to show its thing


@dataclass(frozen=True, eq=False)
class PatchSample:
    """Some patches of one photo."""

    path: Path
    source: str
    patches: Floats  # [patches, features]
    labels: Labels  # [patches, nouns]


def _sample(path: Path, source: str, grid: Floats, labels: Labels, extra: int = 0) -> PatchSample:
    """A seeded choice among the labelled patches, and `extra` more among the positive ones."""
    labels = labels.reshape(-1, labels.shape[-1])
    shuffled = np.random.default_rng(zlib.crc32(os.fsencode(path.name))).permutation(len(labels))
    known = shuffled[(labels[shuffled] != UNKNOWN).any(axis=1)]
    positive = shuffled[(labels[shuffled] == YES).any(axis=1)]
    chosen = np.union1d(known[:PATCHES_A_PHOTO], positive[:extra])
    return PatchSample(path, source, grid.reshape(len(labels), -1)[chosen], labels[chosen])


def _negative_samples(
    pictures: Iterable[Pixels], extract: Extractor, nouns: Sequence[str]
) -> Iterator[PatchSample]:
    for number, pixels in enumerate(pictures):
        grid = extract(pixels).grid
        yield _sample(Path(f"artificial-{number}"), "artificial", grid, _all(NO, grid, nouns))


def _all(label: int, grid: Floats, nouns: Sequence[str]) -> Labels:
    return np.full((*grid.shape[:2], len(nouns)), label, np.int8)


def _mask_shares(path: Path, values: Sequence[int], shape: tuple[int, ...]) -> Floats:
    """The share of each patch in which a mask has one of the values."""
    try:
        with Image.open(path) as image:
            mask = np.asarray(image)
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise InputError(f"cannot be read as a mask ({error})", path) from error
    if mask.ndim != 2:
        raise InputError("a mask must have one channel, of label numbers", path)
    chosen = Image.fromarray(np.isin(mask, values).astype(np.float32))
    return np.asarray(chosen.resize((shape[1], shape[0]), Image.Resampling.BOX))


def _fit(
    nouns: Sequence[str], samples: Sequence[PatchSample]
) -> tuple[LinearModel, list[WordAccuracy]]:
    """Hold out one photo in five, to map margins to probabilities and to measure accuracy."""
    counts = [len(sample.labels) for sample in samples]
    patches = np.concatenate([sample.patches for sample in samples])
    labels = np.concatenate([sample.labels for sample in samples])
    sources = np.repeat([sample.source for sample in samples], counts)
    weights, biases, scores = [], [], []
    for at, (noun, truth) in enumerate(zip(nouns, labels.T, strict=True)):
        held = np.repeat(_held_out(samples, at, noun), counts)
        train, test = (truth != UNKNOWN) & ~held, (truth != UNKNOWN) & held
        svm = LinearSVC(C=SVM_C, dual=False, tol=1e-3).fit(patches[train], truth[train])
        margins = svm.decision_function(patches[test])
        slope, bias, chances = platt(svm, margins, truth[test], c=1)
        weights.append(slope * svm.coef_[0])
        biases.append(bias)
        scores += measure(noun, truth[test] == YES, chances, sources[test])
    model = LinearModel(tuple(nouns), np.array(weights, np.float32).T, np.array(biases, np.float32))
    return model, scores


def _held_out(samples: Sequence[PatchSample], at: int, noun: str) -> list[bool]:
    """Every fifth photo among those with the noun, and likewise among those without."""
    having, lacking = ({s.path for s in samples if label in s.labels[:, at]} for label in (YES, NO))
    if len(having) < 2:
        raise InputError(f"the data needs at least two pictures with {noun!r} (--noun chooses)")
    held: set[Path] = set()
    for paths in (having, lacking - having):
        held.update(sorted(paths, key=lambda path: path.parts[::-1])[::5])
    return [sample.path in held for sample in samples]


# Pictures that show nothing. Without them, noise is taken for water and a blur for a tiger.


EACH_KIND = 8
_SIZE = (320, 240)


def _noise_and_print() -> Iterator[Pixels]:
    random = np.random.default_rng(0)
    for number in range(EACH_KIND):
        grain = (_SIZE[1] // (1 + number), _SIZE[0] // (1 + number), 1 if number % 2 else 3)
        noise = random.integers(0, 256, grain, np.uint8) * np.ones(3, np.uint8)
        yield np.asarray(cv2.resize(noise, _SIZE), np.uint8)
        yield _page(random, line_height=9 + 3 * number)


def _blurs() -> Iterator[Pixels]:
    """From one flat colour to a dozen soft blots across. Too like a sky to train stuff."""
    random = np.random.default_rng(0)
    for across in (1, 1, 2, 3, 4, 6, 9, 12):
        for darkness in (1, 2, 4):
            blots = random.integers(0, 256 // darkness, (across, across, 3), np.uint8)
            yield np.asarray(cv2.resize(blots, _SIZE, interpolation=cv2.INTER_CUBIC), np.uint8)


def _page(random: np.random.Generator, line_height: int) -> Pixels:
    page = np.full((_SIZE[1], _SIZE[0], 3), random.integers(150, 256), np.uint8)
    for y in range(line_height, _SIZE[1], line_height):
        text = "".join(random.choice(list(string.ascii_lowercase + " " * 6), 80))
        cv2.putText(page, text, (5, y), cv2.FONT_HERSHEY_SIMPLEX, line_height / 35, (20, 20, 20))
    return page


# Stuff: masks give positives, and rooms and things hard negatives.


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
) -> tuple[LinearModel, list[WordAccuracy]]:
    nouns = nouns or STUFF
    pictures = read_pictures(data)
    samples = list(_negative_samples(_noise_and_print(), extract, nouns))
    for picture in extract.each(pictures):
        photo = load_photo(picture.path)
        grid = extract(photo.pixels).grid
        labels = _all(UNKNOWN, grid, nouns)
        if picture.mask is not None:
            _label_from_mask(labels, picture, picture.mask, nouns)
        else:
            _label_not_stuff(labels, picture, photo.size, nouns)
        samples.append(_sample(picture.path, picture.source, grid, labels))
    return _fit(nouns, samples)


def _label_from_mask(labels: Labels, picture: Picture, mask: Path, nouns: Sequence[str]) -> None:
    labels[_mask_shares(mask, list(picture.mask_labels), labels.shape) >= PURE] = NO
    for at, noun in enumerate(nouns):
        values = [value for value, name in picture.mask_labels.items() if name == noun]
        shares = _mask_shares(mask, values, labels.shape)
        labels[shares > 1 - PURE, at] = UNKNOWN
        labels[shares >= PURE, at] = YES


def _label_not_stuff(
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


# Objects: from masks, from boxes, or from whole pictures of the object.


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
) -> tuple[LinearModel, list[WordAccuracy]]:
    """Rows with another label, or none, are hard negatives; folders of photos are plain ones."""
    nouns = nouns or OBJECTS
    pictures, rows = read_data(data, root)
    plain = [_from_picture(picture, extract, nouns) for picture in extract.each(pictures)]
    plain += _negative_samples([*_noise_and_print(), *_blurs()], extract, nouns)
    seen = []
    for row in extract.each([row for row in rows if "label" in row.record]):
        photo = load_photo(row.file("image"))
        seen.append((row, extract(photo.pixels).grid, photo.size))
    # Where a row has no region, a model of the pictures' centres finds the object in them.
    rough, _ = _fit(nouns, plain + [_from_row(*one, nouns, None) for one in seen])
    for row in extract.each([row for row in rows if "label" not in row.record]):
        plain.append(_mistakes(row, extract, rough))
    return _fit(nouns, plain + [_from_row(*one, nouns, rough) for one in seen])


def _mistakes(row: IndexRow, extract: Extractor, rough: LinearModel) -> PatchSample:
    """The patches of a close-up of something else that the rough model takes for an object."""
    path, shown = row.file("image"), canonical(row.text("noun") or "")
    grid = extract(load_photo(path).pixels, CLOSE_UP_PATCHES).grid
    lacks = [shown not in {noun, *HOSTS.get(noun, ())} for noun in rough.nouns]
    labels = np.where((rough(grid) > 0.5) & lacks, NO, UNKNOWN).astype(np.int8)
    return _sample(path, row.source, grid, labels)


def _from_row(
    row: IndexRow,
    grid: Floats,
    size: tuple[int, int],
    nouns: Sequence[str],
    rough: LinearModel | None,
) -> PatchSample:
    path, noun = row.file("image"), row.required("label")
    labels = _all(NO, grid, nouns)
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
    return _sample(path, row.source, grid, labels, POSITIVES_A_PHOTO)


def _split(values: Floats, low: float, high: float) -> Labels:
    return np.select([values < low, values > high], [NO, YES], UNKNOWN).astype(np.int8)


def _marked(row: IndexRow, grid: Floats, size: tuple[int, int]) -> Floats | None:
    if row.text("mask"):
        return _mask_shares(row.file("mask"), range(1, 256), grid.shape)
    boxes = row.record.get("boxes")
    if boxes is None:
        return None
    if not isinstance(boxes, list):
        raise row.error('"boxes" must be a list of boxes, or null')
    shares = np.zeros(grid.shape[:2], np.float32)
    for box in boxes:
        shares += cover(to_span(row.box(box), size), grid.shape)
    return shares


def _from_picture(picture: Picture, extract: Extractor, nouns: Sequence[str]) -> PatchSample:
    photo = load_photo(picture.path)
    grid = extract(photo.pixels).grid
    labels = _all(UNKNOWN, grid, nouns)
    for at, noun in enumerate(nouns):
        if not picture.naming(forms(noun, cues=True)):
            _label_not_object(labels[:, :, at], picture, noun, photo.size)
    return _sample(picture.path, picture.source, grid, labels)


def _label_not_object(labels: Labels, picture: Picture, noun: str, size: tuple[int, int]) -> None:
    hosts = HOSTS.get(noun, set()) | {noun}
    if picture.mask is not None:
        others = [value for value, name in picture.mask_labels.items() if name not in hosts]
        labels[_mask_shares(picture.mask, others, labels.shape) > 0.99] = NO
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


# Places: those that photos' captions, or their paths, name.


FOLDS = 5
PLACE_SVM_C = 0.03


def train_places(
    data: Sequence[Path], extract: Extractor, nouns: Sequence[str] | None = None
) -> tuple[LinearModel, list[WordAccuracy]]:
    nouns = nouns or PLACES
    pictures = read_pictures(data)
    truths = [np.array([picture.naming([noun]) > 0 for picture in pictures]) for noun in nouns]
    for noun, truth in zip(nouns, truths, strict=True):
        if min(truth.sum(), len(truth) - truth.sum()) < FOLDS:
            raise InputError(
                f"{truth.sum():.0f} of {len(truth)} photos are said to show {noun!r}; "
                f"at least {FOLDS} with it and {FOLDS} without are needed (--noun chooses places)"
            )
    gists = np.array(
        [gist(extract(load_photo(picture.path).pixels)) for picture in extract.each(pictures)]
    )
    sources = np.array([picture.source for picture in pictures])
    folds = StratifiedKFold(FOLDS, shuffle=True, random_state=0)
    weights, biases, scores = [], [], []
    for noun, truth in zip(nouns, truths, strict=True):
        svm = LinearSVC(C=PLACE_SVM_C, dual=False, class_weight="balanced")
        margins = cross_val_predict(svm, gists, truth, cv=folds, method="decision_function")
        slope, bias, chances = platt(svm.fit(gists, truth), margins, truth, c=100)
        weights.append(slope * svm.coef_[0])
        biases.append(bias)
        scores += measure(noun, truth, chances, sources, STRONG)
    model = LinearModel(tuple(nouns), np.array(weights, np.float32).T, np.array(biases, np.float32))
    return model, scores
