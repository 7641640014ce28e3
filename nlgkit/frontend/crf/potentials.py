"""The labels that each node may take, and the five potentials psi of equations 2 to 5, unweighted.

An image potential is the log of a score, so it is at most 0. A text potential is the log of a
probability over a typical one, so it speaks for the usual and against the odd. Both are logs so
that either can overrule the other: no count makes a white cow brown, and no overlap puts a
table on a cup. Label 0 of a modifier or preposition node is "none", whose potentials are 0.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from nlgkit.english import COLOURS
from nlgkit.frontend.crf.counts import AND
from nlgkit.frontend.crf.fit import modifier_fits, relation_fits
from nlgkit.frontend.crf.priors import Floats, Priors
from nlgkit.frontend.evidence import Evidence, Pair, Region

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


@dataclass(frozen=True, eq=False)
class PairPotentials:
    """A preposition node. A label is a group, and whether `first` is its subject."""

    first: int
    second: int
    prepositions: tuple[tuple[str, bool], ...]
    geometry: Floats  # [preposition]
    text: Floats  # [first's noun, preposition, second's noun]; minus infinity where unfit


@dataclass(frozen=True)
class Potentials:
    objects: tuple[ObjectPotentials, ...]
    pairs: tuple[PairPotentials, ...]


def potentials(evidence: Evidence, priors: Priors) -> Potentials:
    objects = tuple(_object(region, priors) for region in evidence.regions)
    pairs = (
        _pair(p, objects[p.first].nouns, objects[p.second].nouns, priors) for p in evidence.pairs
    )
    return Potentials(objects, tuple(pair for pair in pairs if len(pair.prepositions) > 1))


def _object(region: Region, priors: Priors) -> ObjectPotentials:
    def text(noun: str, modifier: str) -> float:
        if not all(modifier_fits(noun, word) for word in modifier.split(AND)):
            return -math.inf
        typical = TYPICAL_TWO_COLOURS if AND in modifier else TYPICAL_MODIFIER
        return math.log((priors.modifier(noun, modifier) or typical) / typical)

    nouns = tuple(region.labels)
    scores = _modifier_scores(region.modifiers)
    columns = {modifier: [text(noun, modifier) for noun in nouns] for modifier in scores}
    modifiers = [modifier for modifier in scores if max(columns[modifier]) > -math.inf]
    return ObjectPotentials(
        nouns,
        (NONE, *modifiers),
        np.log(np.maximum(list(region.labels.values()), _TINY)),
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
        if not relation_fits(subject, group, object):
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
