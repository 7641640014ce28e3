"""Train the attribute classifiers: find each example's figure, describe it, and fit the SVMs."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.decomposition import PCA
from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict
from sklearn.svm import SVC

from nlgkit.english import index
from nlgkit.english.nouns import forms
from nlgkit.english.splitting import split
from nlgkit.english.vocabulary import COLOURS, MODIFIERS
from nlgkit.errors import InputError
from nlgkit.frontend.evidence import area
from nlgkit.frontend.training.held_out import WordAccuracy, measure, platt
from nlgkit.frontend.training.pictures import (
    CLOSE_UP_PATCHES,
    Extractor,
    IndexRow,
    Picture,
    canonical,
    read_data,
)
from nlgkit.frontend.vision.attributes import (
    BINS,
    DESCRIPTOR,
    Attributes,
    Bank,
    Figures,
    describe,
    kernel,
)
from nlgkit.frontend.vision.dino import FEATURES, PATCHES
from nlgkit.frontend.vision.grid import WHOLE, Floats, Mask, Span, centrality, cover, to_span
from nlgkit.frontend.vision.photo import Pixels, load_photo
from nlgkit.scene import Box

# Objects with attribute labels: rows of index files, and objects whose captions give a colour.


# Going back from a noun, its adjectives end at one of these, or after REACH words.
_PHRASE_START = re.compile(r"an?|the|with|on|in|of|by|near|to|at|next|behind|is|are|two|three")
REACH = 4
# Captions speak of the largest object of a kind only where no other comes near it in area.
DOMINANCE = 1.5
# Few objects are any of these, so as in the paper, all the other examples are negatives.
_RARE = ("striped", "rusty", "dirty")


@dataclass(frozen=True)
class LabelledObject:
    path: Path
    source: str
    noun: str | None
    box: Box | None  # None where the picture is a close-up of the object
    positive: frozenset[str]
    negative: frozenset[str] = frozenset()

    def label(self, word: str) -> bool | None:
        """None where it is unknown. Whoever names an object's colours has left out the rest."""
        if word in self.positive:
            return True
        coloured = not self.positive.isdisjoint(COLOURS)
        if word in self.negative or word in _RARE or (coloured and word in (*COLOURS, "colorful")):
            return False
        return None


def from_row(row: IndexRow) -> LabelledObject:
    noun, box = row.text("noun"), row.record.get("box")
    return LabelledObject(
        row.file("image"),
        row.source,
        canonical(noun) if noun else None,
        None if box is None else row.box(box),
        row.words("positive"),
        row.words("negative"),
    )


def from_captions(picture: Picture) -> Iterator[LabelledObject]:
    things = picture.things or ()
    for noun in sorted({noun for noun, _ in things} - {"person"}):
        first, *others = sorted((b for n, b in things if n == noun), key=area, reverse=True)
        words = {word for text in picture.captions for word in modifiers_of(noun, text)}
        if words and all(area(first) >= DOMINANCE * area(other) for other in others):
            yield LabelledObject(
                picture.path, f"{picture.source} references", noun, first, frozenset(words)
            )


def modifiers_of(noun: str, caption: str) -> Iterator[str]:
    """The attribute words that stand in front of a noun, or of another name for it."""
    names = "|".join(map(re.escape, forms(noun, cues=True)))
    for mention in re.finditer(rf"\b({names})\b", caption.lower()):
        before = [w for w in split(mention.string[: mention.start()], parts=True) if w.isalpha()]
        for word in reversed(before[-REACH:]):
            if _PHRASE_START.fullmatch(word):
                break
            if modifier := index.modifiers().get(word):
                yield modifier


# Learning from boxes alone which patches show each noun, by ridge regression.


MIN_PICTURES = 3  # a rarer noun falls back on the centre of its box
RIDGE = 0.3  # the penalty for each patch, where a feature's variance is about 5


@dataclass(frozen=True, eq=False)
class Boxed:
    grid: Floats
    things: tuple[tuple[str, Span], ...]
    complete: bool  # whether every thing is boxed, so that the rest is background


def fit_figures(pictures: Sequence[Boxed]) -> Figures:
    counts = Counter(noun for picture in pictures for noun in {n for n, _ in picture.things})
    nouns = tuple(sorted(noun for noun, count in counts.items() if count >= MIN_PICTURES))
    gram, total = np.zeros((FEATURES + 1, FEATURES + 1)), 1
    for picture in pictures:
        patches = _with_bias(picture.grid[_known(picture)])
        gram += patches.T @ patches
        total += len(patches)
    gram += np.diag([RIDGE * total] * FEATURES + [1])

    def solve(own: Callable[[Floats, Span, str], Floats]) -> Figures:
        moments = np.zeros((len(nouns), FEATURES + 1))
        for picture in pictures:
            grid = picture.grid.astype(np.float32)
            patches = _with_bias(grid.reshape(-1, FEATURES))
            for noun, span in picture.things:
                if noun in nouns:
                    target = own(grid, span, noun) * cover(span, grid.shape)
                    moments[nouns.index(noun)] += target.ravel() @ patches
        return Figures(nouns, np.linalg.solve(gram, moments.T).T.astype(np.float32))

    # The centres of boxes give rough figures, and those give better targets.
    rough = solve(lambda grid, span, _: centrality(span, grid.shape))
    return solve(rough.find)


def _known(picture: Boxed) -> Mask:
    known = np.full(picture.grid.shape[:2], picture.complete)
    for _, span in picture.things:
        known |= cover(span, known.shape) > 0
    return known


def _with_bias(patches: Floats) -> Floats:
    return np.pad(patches.astype(np.float32), ((0, 0), (0, 1)), constant_values=1)


# Fitting a `Bank` of RBF SVMs, and giving each word a threshold from its held-out scores.


FOLDS = 5
# A word other than a colour is said where this share of its held-out claims was right.
PRECISION = 0.9
# Evidence is weak where that precision leaves less recall than this, or where fewer positives show
# a named object. Close-ups of a texture are told apart with ease, and say little of photos.
WEAK_RECALL = 0.25
WEAK_POSITIVES = 40
WEAK_THRESHOLD = 0.95


@dataclass(frozen=True)
class Recipe:
    """How many principal components of each half of the descriptor count, and how much."""

    colour: tuple[int, float]
    patches: tuple[int, float]
    c: float


def fit_bank(
    words: Sequence[str], examples: Sequence[LabelledObject], descriptors: Floats, recipe: Recipe
) -> tuple[Bank, list[WordAccuracy]]:
    projection = _projection(descriptors, recipe)
    points = descriptors @ projection
    gram = kernel(points, points)
    duals = np.zeros((len(points), len(words)), np.float32)
    biases, thresholds, scores = [], [], []
    for at, word in enumerate(words):
        known = np.flatnonzero([example.label(word) is not None for example in examples])
        chosen = [examples[index] for index in known.tolist()]
        truth = np.array([example.label(word) for example in chosen])
        own_gram = gram[np.ix_(known, known)]
        svm = SVC(C=recipe.c, kernel="precomputed")
        margins = held_out_margins(svm, own_gram, truth, chosen)
        slope, bias, chances = platt(svm.fit(own_gram, truth), margins, truth, c=10)
        duals[known[svm.support_], at] = slope * svm.dual_coef_[0]
        biases.append(bias)

        on_objects = sum(word in example.positive for example in chosen if example.noun)
        thresholds.append(0.5 if word in COLOURS else choose_threshold(chances, truth, on_objects))
        sources = np.array([example.source for example in chosen])
        scores += measure(word, truth, chances, sources, thresholds[-1])
    used = duals.any(axis=1)
    numbers = (np.array(values, np.float32) for values in (biases, thresholds))
    return Bank(np.array(words, str), projection, points[used], duals[used], *numbers), scores


def held_out_margins(
    svm: SVC, gram: Floats, truth: Mask, examples: Sequence[LabelledObject]
) -> Floats:
    """Cross-validated, with all the examples of one picture in one fold."""
    pictures = [example.path.name for example in examples]
    folds = StratifiedGroupKFold(FOLDS, shuffle=True, random_state=0)
    return np.asarray(
        cross_val_predict(svm, gram, truth, groups=pictures, cv=folds, method="decision_function")
    )


def choose_threshold(chances: Floats, truth: Mask, on_objects: int) -> float:
    for threshold in np.arange(0.5, WEAK_THRESHOLD, 0.05):
        said = chances >= threshold
        if on_objects < WEAK_POSITIVES or said[truth].mean() < WEAK_RECALL:
            break
        if truth[said].mean() >= PRECISION:
            return round(float(threshold), 2)
    return WEAK_THRESHOLD


def _projection(descriptors: Floats, recipe: Recipe) -> Floats:
    """Each half's share of the mean squared distance between examples is its weight."""
    blocks = []
    for half, (most, weight) in ((np.s_[:BINS], recipe.colour), (np.s_[BINS:], recipe.patches)):
        pca = PCA(min(most, len(descriptors)), svd_solver="full").fit(descriptors[:, half])
        block = np.zeros((DESCRIPTOR, pca.n_components_), np.float32)
        block[half] = pca.components_.T * np.sqrt(
            weight / (2 * pca.explained_variance_.sum() + 1e-9)
        )
        blocks.append(block)
    return np.hstack(blocks)


# The whole, from data to model.


PAINT = (*COLOURS, "colorful")
# Chosen by cross-validation. Patches tell the colour bank what it sees: a sheep's gray is white.
COLOUR = Recipe(colour=(64, 0.6), patches=(160, 0.45), c=4)
SURFACE = Recipe(colour=(16, 0.15), patches=(96, 1.0), c=3)


def train_attributes(
    data: Sequence[Path],
    extract: Extractor,
    words: Sequence[str] | None = None,
    root: Path | None = None,
) -> tuple[Attributes, list[WordAccuracy]]:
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


def _check_enough(word: str, examples: Sequence[LabelledObject]) -> None:
    yes, no = (
        len({e.path.name for e in examples if e.label(word) is kind}) for kind in (True, False)
    )
    if min(yes, no) < FOLDS:
        raise InputError(
            f"{word!r} has {yes} positive and {no} negative pictures; "
            f"at least {FOLDS} of each are needed (--word chooses the words)"
        )


def _describe_examples(
    examples: Sequence[LabelledObject], pictures: Sequence[Picture], extract: Extractor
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
