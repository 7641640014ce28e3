"""Tell an object from its background within its box: by its noun, then by likeness."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from nlgkit.frontend.vision.heads.grid import Floats, Span, centrality, cover, sigmoid

MARGIN = 0.15  # how far outside a box, in box sides, we look for examples of its background
SHARPNESS = 10  # of the step from background to figure
STEP = 0.45  # where that step lies, as a share of the best patch's score


@dataclass(frozen=True, eq=False)
class Figures:
    """A linear score a noun, which is high on patches that show it."""

    nouns: tuple[str, ...]
    weights: Floats  # [nouns, features + 1]; the last is the bias

    def find(self, grid: Floats, span: Span, noun: str | None) -> Floats:
        """How much of each patch is the object's own: 0 outside its box."""
        inside = cover(span, grid.shape)
        near = cover(_grown(span), grid.shape) > 0
        patches, share = grid[near], inside[near]
        guess = centrality(span, grid.shape)[near] * share
        if noun in self.nouns:
            weights = self.weights[self.nouns.index(noun)]
            shows = np.maximum(patches @ weights[:-1] + weights[-1], 1e-3) * np.sqrt(guess)
            guess = sigmoid(SHARPNESS * (shows / shows.max(initial=1e-9) - STEP)) * share
        figure = np.zeros_like(inside)
        figure[near] = _like_figure(patches, guess) * (share > 0)
        return figure


def _like_figure(patches: Floats, guess: Floats) -> Floats:
    """Place each patch on the line from the mean background patch to the mean figure patch."""
    figure, ground = (w @ patches / max(w.sum(), 1e-6) for w in (guess**2, (1 - guess) ** 2))
    axis = figure - ground
    position = (patches - ground) @ axis / max(axis @ axis, 1e-6)
    return sigmoid(SHARPNESS * ((position + guess) / 2 - 0.5))


def _grown(span: Span) -> Span:
    x, y = MARGIN * (span[2] - span[0]), MARGIN * (span[3] - span[1])
    return span[0] - x, span[1] - y, span[2] + x, span[3] + y
