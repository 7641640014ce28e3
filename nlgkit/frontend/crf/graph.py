"""The energy of equations 1 to 5, made pairwise by z nodes (equations 7 to 10), and its minimum.

The paper's terms are scores; the energy is their negative.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from nlgkit.frontend.crf.potentials import Potentials
from nlgkit.frontend.crf.priors import Floats
from nlgkit.frontend.crf.trws import Edge, minimise
from nlgkit.frontend.crf.weights import Weights

# The image term of "none". No weight scales it, so beta1 and beta2 decide how sure a word must
# be to beat silence; if they scaled both, the first stage of learning would have nothing to find.
SILENCE = -1.0


@dataclass(frozen=True)
class Labelling:
    """Each node's label, as an index into its potentials."""

    nouns: tuple[int, ...]
    modifiers: tuple[int, ...]
    prepositions: tuple[int, ...]


def weigh(potentials: Potentials, w: Weights) -> Potentials:
    """The terms of F and G: each potential times its weights. G's include the 2 / (N - 1)."""
    share = 2 / max(len(potentials.objects) - 1, 1)
    objects = (
        replace(
            node,
            detector=w.alpha0 * w.beta0 * node.detector,
            classifier=_image(node.classifier, w.alpha0 * w.beta1, 1),
            text=_text(node.text, w.alpha1 * w.gamma0),
        )
        for node in potentials.objects
    )
    pairs = (
        replace(
            pair,
            geometry=_image(pair.geometry, w.alpha0 * w.beta2, share),
            text=_text(pair.text, share * w.alpha1 * w.gamma1),
        )
        for pair in potentials.pairs
    )
    return Potentials(tuple(objects), tuple(pairs))


def build(terms: Potentials) -> tuple[list[Floats], list[Edge]]:
    """Nodes in order: the objects, their modifiers, then each pair's z and preposition nodes."""
    count = len(terms.objects)
    unaries = [-node.detector for node in terms.objects]
    unaries += [-node.classifier for node in terms.objects]
    edges = [Edge(at, count + at, -node.text) for at, node in enumerate(terms.objects)]
    for pair in terms.pairs:
        z = len(unaries)
        triples = np.nonzero(np.isfinite(pair.text))  # z's labels
        first, preposition, second = (
            np.where(np.arange(size)[:, None] == part, 0.0, np.inf)
            for size, part in zip(pair.text.shape, triples, strict=True)
        )
        unaries += [-pair.text[triples], -pair.geometry]
        edges += [Edge(pair.first, z, first), Edge(pair.second, z, second)]
        edges.append(Edge(z, z + 1, preposition.T))
    return unaries, edges


def infer(terms: Potentials) -> Labelling:
    """The labelling whose weighted terms have the greatest sum."""
    labels = minimise(*build(terms)).labels
    count = len(terms.objects)
    return Labelling(labels[:count], labels[count : 2 * count], labels[2 * count + 1 :: 2])


def _image(potentials: Floats, weight: float, share: float) -> Floats:
    terms = weight * potentials
    terms[0] = SILENCE
    return share * terms


def _text(potentials: Floats, weight: float) -> Floats:
    """What does not fit stays impossible at any weight, 0 included."""
    terms: Floats = np.multiply(
        weight, potentials, out=potentials.copy(), where=potentials > -np.inf
    )
    return terms
