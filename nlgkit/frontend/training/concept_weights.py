"""Learn each kind of concept's two weights, by a grid search on photos with captions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

from nlgkit.english.concepts import CONCEPT_KINDS, ConceptKind
from nlgkit.frontend.crf.decision import Decision, decide
from nlgkit.frontend.crf.energy import NONE, Potentials, Weights
from nlgkit.frontend.training.mentions import is_mentioned
from nlgkit.progress import Progress

# Without text, a word beats silence when its score passes exp(-1 / beta): 0.37 to 0.61 here.
BETAS = (1.25, 1.0, 1.5, 2.0)
# With more, the text term states what captions usually say where the photo hardly shows it.
GAMMAS = (0.5, 0.15)
# What a word costs that no caption has, where one that a caption has earns 1. Captions leave out
# much that is true, and most of all what a person wears.
COST = {"setting": 0.8, "action": 1.0, "noun": 0.7, "subtype": 0.8, "garment": 0.4, "verb": 0.8}

Captioned = tuple[Potentials, Sequence[str]]


def learn_concepts(
    photos: Sequence[Captioned], weights: Weights, progress: Progress | None = None
) -> tuple[Weights, dict[ConceptKind, tuple[int, int]]]:
    """The weights, and for each kind how many words they state and how many a caption has."""
    tallies = {}
    for kind in CONCEPT_KINDS:
        own = [
            (terms, captions)
            for terms, captions in photos
            if any(node.kind == kind for node in (*terms.objects, *terms.traits))  # type: ignore[attr-defined]
        ]
        tried = {}
        for beta, gamma in product(BETAS, GAMMAS) if own else ():
            trial = weights.having(kind, beta, gamma)
            marks = [
                is_mentioned(kind, word, captions)
                for terms, captions in own
                for word in set(_stated(decide(terms, trial), kind))
            ]
            tried[trial] = len(marks), sum(marks)
            if progress:
                progress(f"Trying weights of {kind}s", len(tried), len(BETAS) * len(GAMMAS))
        if tried:
            gains = {w: true - COST[kind] * (all - true) for w, (all, true) in tried.items()}
            weights = max(gains, key=gains.__getitem__)
            tallies[kind] = tried[weights]
    return weights, tallies


def _stated(decision: Decision, kind: ConceptKind) -> Iterator[str]:
    yield from (said.word for said in decision.traits if said.kind == kind)
    for node, noun in zip(decision.terms.objects, decision.nouns, strict=True):
        if node.kind == kind and noun != NONE:
            yield noun
