"""Learn from boxes alone which patches show each noun, by ridge regression."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from nlgkit.frontend.vision.heads.figure import Figures
from nlgkit.frontend.vision.heads.grid import Floats, Mask, Span, centrality, cover
from nlgkit.frontend.vision.heads.store import FEATURES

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
