"""The energy of equations 1 to 5, made pairwise by z nodes (equations 7 to 10), and its minimum.

The paper's terms are scores; the energy is their negative.

An image potential is the log of a score, so it is at most 0. A text potential is the log of a
probability over a typical one, so it speaks for the usual and against the odd. Both are logs so
that either can overrule the other: no count makes a white cow brown, and no overlap puts a
table on a cup. Label 0 of a modifier or preposition node is "none", whose potentials are 0.
So is label 0 of a doubtful object node, and of each node that `concept_nodes` adds.
"""

from __future__ import annotations

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np

from nlgkit.english import COLOURS
from nlgkit.english.concepts import CONCEPT_KINDS, ConceptKind
from nlgkit.errors import InputError, unknown
from nlgkit.formats.files import write_text
from nlgkit.formats.records import check_format, read_json
from nlgkit.formats.text import PathLike
from nlgkit.frontend.crf.plausibility import modifier_fits, relation_fits
from nlgkit.frontend.crf.priors import AND, Floats, Priors
from nlgkit.frontend.crf.trws import Edge, minimise
from nlgkit.frontend.evidence import Evidence, Pair, Region

# The labels that each node may take, and the five potentials psi of equations 2 to 5, unweighted.


NONE = "none"
# The probability at which a text potential is 0: about that of a noun's or pair's second choice.
TYPICAL_MODIFIER = 0.15
TYPICAL_TWO_COLOURS = 0.01
TYPICAL_RELATION = 0.2
# A colour's score is the chance that people would say it; a lower one is worth no label.
LEAST_COLOUR = 0.1
# Any other word's score passes its classifier's own threshold here.
LEAST_ATTRIBUTE = 0.5
# An object is offered as two-coloured when its second colour is this likely.
LEAST_SECOND_COLOUR = 0.45
# No text term lifts a preposition with a lower score over silence.
LEAST_PREPOSITION = 0.05
_TINY = 1e-9


@dataclass(frozen=True, eq=False)
class ObjectPotentials:
    """An object node and its modifier node."""

    nouns: tuple[str, ...]
    modifiers: tuple[str, ...]
    detector: Floats  # [noun]
    classifier: Floats  # [modifier]
    text: Floats  # [noun, modifier]; minus infinity where the word does not fit the noun
    kind: ConceptKind | None = None  # for a setting or a further noun, whose weights are its own


@dataclass(frozen=True, eq=False)
class PairPotentials:
    """A preposition node. A label is a group, and whether `first` is its subject."""

    first: int
    second: int
    prepositions: tuple[tuple[str, bool], ...]
    geometry: Floats  # [preposition]
    text: Floats  # [first's noun, preposition, second's noun]; minus infinity where unfit


@dataclass(frozen=True, eq=False)
class Trait:
    """A subtype, action or garment node of an object, or a verb node of two."""

    kind: ConceptKind
    owner: int
    target: int | None
    labels: tuple[str, ...]
    image: Floats


Node = tuple[Literal["object", "pair", "trait"], int]


@dataclass(frozen=True, eq=False)
class Coupling:
    """A text potential between two nodes, under the weight of one kind of concept."""

    kind: ConceptKind
    first: Node
    second: Node
    text: Floats  # [first's label, second's label]; minus infinity where unfit


@dataclass(frozen=True)
class Potentials:
    objects: tuple[ObjectPotentials, ...]
    pairs: tuple[PairPotentials, ...]
    traits: tuple[Trait, ...] = ()
    links: tuple[Coupling, ...] = ()

    def labels(self, node: Node) -> tuple[str, ...]:
        """A preposition node's, after `none`, are given by their numbers."""
        part, at = node
        if part == "pair":
            return (NONE, *map(str, range(1, len(self.pairs[at].prepositions))))
        return self.objects[at].nouns if part == "object" else self.traits[at].labels


def potentials(evidence: Evidence, priors: Priors) -> Potentials:
    """The object, modifier and preposition nodes."""
    objects = tuple(
        _scenery(region) if region.doubtful and not region.box else _object(region, priors)
        for region in evidence.regions
    )
    pairs = (
        _pair(p, objects[p.first].nouns, objects[p.second].nouns, priors) for p in evidence.pairs
    )
    return Potentials(objects, tuple(pair for pair in pairs if len(pair.prepositions) > 1))


def _scenery(region: Region) -> ObjectPotentials:
    kind: ConceptKind = "setting" if region.kind == "stuff" else "noun"
    text = np.zeros((len(region.labels) + 1, 1))  # it has links, and no modifier
    image = np.log(np.maximum([1.0, *region.labels.values()], _TINY))
    return ObjectPotentials((NONE, *region.labels), (NONE,), image, np.zeros(1), text, kind)


def _object(region: Region, priors: Priors) -> ObjectPotentials:
    def text(noun: str, modifier: str) -> float:
        if noun == NONE or not all(modifier_fits(noun, word) for word in modifier.split(AND)):
            return -math.inf
        typical = TYPICAL_TWO_COLOURS if AND in modifier else TYPICAL_MODIFIER
        return math.log((priors.modifier(noun, modifier) or typical) / typical)

    labels = {NONE: 1.0, **region.labels} if region.doubtful else region.labels
    nouns = tuple(labels)
    scores = _modifier_scores(region.modifiers)
    columns = {modifier: [text(noun, modifier) for noun in nouns] for modifier in scores}
    modifiers = [modifier for modifier in scores if max(columns[modifier]) > -math.inf]
    return ObjectPotentials(
        nouns,
        (NONE, *modifiers),
        np.log(np.maximum(list(labels.values()), _TINY)),
        np.log([1.0, *(scores[modifier] for modifier in modifiers)]),
        np.array([[0.0] * len(nouns), *(columns[modifier] for modifier in modifiers)]).T,
    )


def _modifier_scores(scores: Mapping[str, float]) -> dict[str, float]:
    kept = {
        word: score
        for word, score in scores.items()
        if score >= (LEAST_COLOUR if word in COLOURS else LEAST_ATTRIBUTE)
    }
    colours = sorted((word for word in kept if word in COLOURS), key=kept.__getitem__)[-2:]
    if len(colours) == 2 and kept[colours[0]] >= LEAST_SECOND_COLOUR:
        # Text decides whether people say the two together, and in which order.
        both = kept[colours[1]]
        kept |= {AND.join(colours): both, AND.join(reversed(colours)): both}
    return kept


def _pair(
    pair: Pair, firsts: tuple[str, ...], seconds: tuple[str, ...], priors: Priors
) -> PairPotentials:
    def text(subject: str, group: str, object: str) -> float:
        if NONE in (subject, object) or not relation_fits(subject, group, object):
            return -math.inf
        return math.log(priors.relation(subject, group, object) / TYPICAL_RELATION)

    prepositions, scores = [(NONE, True)], [1.0]
    tables = [[[0.0] * len(seconds)] * len(firsts)]
    for forward, groups in ((True, pair.forward), (False, pair.backward)):
        for group, score in groups.items():
            if score < LEAST_PREPOSITION:
                continue
            table = [
                [text(a, group, b) if forward else text(b, group, a) for b in seconds]
                for a in firsts
            ]
            if max(map(max, table)) > -math.inf:
                prepositions.append((group, forward))
                scores.append(score)
                tables.append(table)
    return PairPotentials(
        pair.first,
        pair.second,
        tuple(prepositions),
        np.log(scores),
        np.array(tables).swapaxes(0, 1),
    )


# The weights, and their file.


FORMAT = 2
SHIPPED_WEIGHTS = Path(__file__).with_name("weights.json")


@dataclass(frozen=True)
class Weights:
    alpha0: float = 1.0  # all image terms
    alpha1: float = 1.0  # all text terms
    beta0: float = 1.0  # detectors
    beta1: float = 1.0  # attribute classifiers
    beta2: float = 1.0  # preposition functions
    gamma0: float = 1.0  # modifier with noun, in text
    gamma1: float = 1.0  # preposition with two nouns, in text
    #: For a kind of concept, its beta and its gamma. A kind that is left out has the shipped ones.
    concepts: tuple[tuple[ConceptKind, float, float], ...] = ()

    def of(self, kind: ConceptKind) -> tuple[float, float]:
        rows = (
            self.concepts if any(row[0] == kind for row in self.concepts) else _shipped().concepts
        )
        return next(((beta, gamma) for own, beta, gamma in rows if own == kind), (1.0, 1.0))

    def having(self, kind: ConceptKind, beta: float, gamma: float) -> Weights:
        others = (row for row in self.concepts if row[0] != kind)
        return replace(self, concepts=tuple(sorted((*others, (kind, beta, gamma)))))


@cache
def _shipped() -> Weights:
    return load_weights(SHIPPED_WEIGHTS)


def save_weights(weights: Weights, path: Path) -> None:
    record = asdict(weights)
    for kind, beta, gamma in record.pop("concepts"):
        record |= {f"beta_{kind}": beta, f"gamma_{kind}": gamma}
    version = FORMAT if weights.concepts else 1
    write_text(path, json.dumps({"format": version, **record}, indent=1) + "\n")


def load_weights(path: PathLike) -> Weights:
    """Of the paper's weights, one that the file leaves out is 1."""
    record = read_json(path)
    if not isinstance(record, dict):
        raise InputError("not a file from `nlgkit train crf`", path)
    check_format(record.pop("format", FORMAT), FORMAT, path)
    own = [field.name for field in fields(Weights) if field.name != "concepts"]
    names = [*own, *(f"{letter}_{kind}" for kind in CONCEPT_KINDS for letter in ("beta", "gamma"))]
    for name, value in record.items():
        if name not in names:
            raise InputError(unknown("weight", name, names), path)
        if not (isinstance(value, int | float) and 0 <= value < math.inf):
            raise InputError(f"{name} must be a number, 0 or more", path)
    weights = Weights(**{name: record[name] for name in own if name in record})
    for kind in CONCEPT_KINDS:
        pair = [record[name] for name in (f"beta_{kind}", f"gamma_{kind}") if name in record]
        if len(pair) == 1:
            raise InputError(f"give both beta_{kind} and gamma_{kind}, or neither", path)
        weights = weights.having(kind, *pair) if pair else weights
    return weights


# The weighted terms, as a pairwise graph.


# The image term of "none". No weight scales it, so beta1 and beta2 decide how sure a word must
# be to beat silence; if they scaled both, the first stage of learning would have nothing to find.
SILENCE = -1.0
# All of the setting's terms count this many times. Its own choice is the same for that, but where
# it clashes with a road or an action, the whole photo outweighs the part.
SETTING_SHARE = 10.0
# What an unfit pair costs in a link, where a whole column may be unfit.
_VETO = 1e4


@dataclass(frozen=True)
class Labelling:
    """Each node's label, as an index into its potentials."""

    nouns: tuple[int, ...]
    modifiers: tuple[int, ...]
    prepositions: tuple[int, ...]
    traits: tuple[int, ...] = ()

    def of(self, node: Node) -> int:
        part, at = node
        return {"object": self.nouns, "pair": self.prepositions, "trait": self.traits}[part][at]


def weigh(potentials: Potentials, w: Weights) -> Potentials:
    """The terms of F and G: each potential times its weights. G's include the 2 / (N - 1)."""
    share = 2 / max(sum(not node.kind for node in potentials.objects) - 1, 1)

    def image(values: Floats, kind: ConceptKind) -> Floats:
        return _image(values, w.alpha0 * w.of(kind)[0], _share(kind))

    def text(values: Floats, kind: ConceptKind) -> Floats:
        return _text(values, _share(kind) * w.alpha1 * w.of(kind)[1])

    def weighed(node: ObjectPotentials) -> ObjectPotentials:
        if kind := node.kind:
            return replace(node, detector=image(node.detector, kind))
        detector = w.alpha0 * w.beta0 * node.detector
        return replace(
            node,
            detector=_image(detector, 1, 1) if node.nouns[0] == NONE else detector,
            classifier=_image(node.classifier, w.alpha0 * w.beta1, 1),
            text=_text(node.text, w.alpha1 * w.gamma0),
        )

    pairs = (
        replace(
            pair,
            geometry=_image(pair.geometry, w.alpha0 * w.beta2, share),
            text=_text(pair.text, share * w.alpha1 * w.gamma1),
        )
        for pair in potentials.pairs
    )
    return Potentials(
        tuple(map(weighed, potentials.objects)),
        tuple(pairs),
        tuple(replace(trait, image=image(trait.image, trait.kind)) for trait in potentials.traits),
        tuple(replace(link, text=text(link.text, link.kind)) for link in potentials.links),
    )


def _share(kind: ConceptKind) -> float:
    return SETTING_SHARE if kind == "setting" else 1.0


def build(terms: Potentials) -> tuple[list[Floats], list[Edge]]:
    """Nodes in order: the objects, their modifiers, each pair's z and preposition, the traits."""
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
    first_trait = len(unaries)
    unaries += [-trait.image for trait in terms.traits]

    def place(node: Node) -> int:
        part, at = node
        return {"object": at, "pair": 2 * (count + at) + 1, "trait": first_trait + at}[part]

    for link in terms.links:
        a, b, costs = place(link.first), place(link.second), np.minimum(-link.text, _VETO)
        edges.append(Edge(a, b, costs) if a < b else Edge(b, a, costs.T))
    return unaries, edges


def infer(terms: Potentials) -> Labelling:
    """The labelling whose weighted terms have the greatest sum."""
    labels = minimise(*build(terms)).labels
    count = len(terms.objects)
    end = 2 * (count + len(terms.pairs))
    prepositions = labels[2 * count + 1 : end : 2]
    return Labelling(labels[:count], labels[count : 2 * count], prepositions, labels[end:])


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
