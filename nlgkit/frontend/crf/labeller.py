"""Evidence in, Scene out: what the labelling of least energy says of a photo, and why."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from nlgkit.formats.text import PathLike
from nlgkit.frontend.crf.energy import (
    NONE,
    SHIPPED_WEIGHTS,
    Labelling,
    Potentials,
    Weights,
    infer,
    load_weights,
    potentials,
    weigh,
)
from nlgkit.frontend.crf.priors import AND, Floats, load_priors
from nlgkit.frontend.crf.redundancy import Claim, passed_over
from nlgkit.frontend.evidence import Evidence
from nlgkit.scene import Entity, Relation, Scene

# Scores are written to this many decimals, so that scene files compare well.
DECIMALS = 3


class Labeller:
    """The CRF. `priors` and `weights` are files from `nlgkit train priors` and `train crf`."""

    def __init__(self, priors: PathLike | None = None, weights: PathLike | None = None) -> None:
        self._priors = load_priors(priors)
        self._weights = load_weights(weights or SHIPPED_WEIGHTS)

    def label(self, evidence: Evidence, id: str, image: str | None = None) -> Scene:
        """The scene of least energy. Entity `eN` is region N, counted from 1."""
        unweighted = potentials(evidence, self._priors)
        decision = decide(unweighted, self._weights)
        nouns = decision.nouns
        entities = tuple(
            Entity(
                _entity_id(at),
                nouns[at],
                decision.modifiers[at],
                region.kind,
                region.box,
                round(float(region.labels[nouns[at]]), DECIMALS),
            )
            for at, region in enumerate(evidence.regions)
        )
        relations = []
        for claim in sorted(decision.relations, key=lambda claim: (claim.subject, -claim.margin)):
            word = self._priors.word(nouns[claim.subject], claim.group, nouns[claim.object])
            label = decision.labelling.prepositions[claim.node]
            score = round(math.exp(unweighted.pairs[claim.node].geometry[label]), DECIMALS)
            relations.append(
                Relation(_entity_id(claim.subject), word, _entity_id(claim.object), score)
            )
        return Scene(id, entities, tuple(relations), image, evidence.size, evidence.precision)

    def explain(self, evidence: Evidence) -> str:
        """A table of each node's winner and runner-up, with their image and text terms."""
        return _explanation(decide(potentials(evidence, self._priors), self._weights))


@dataclass(frozen=True)
class Decision:
    terms: Potentials  # weighted
    labelling: Labelling
    nouns: tuple[str, ...]
    modifiers: tuple[tuple[str, ...], ...]
    relations: tuple[Claim, ...]
    unsaid: Mapping[int, str]  # preposition nodes whose label is no remark, and why


def _entity_id(node: int) -> str:
    return f"e{node + 1}"


def decide(potentials: Potentials, weights: Weights) -> Decision:
    terms = weigh(potentials, weights)
    labelling = infer(terms)
    nouns = tuple(node.nouns[at] for node, at in zip(terms.objects, labelling.nouns, strict=True))
    modifiers = tuple(
        tuple(node.modifiers[at].split(AND)) if at else ()
        for node, at in zip(terms.objects, labelling.modifiers, strict=True)
    )
    claims = list(_claims(terms, labelling))
    unsaid = passed_over(claims, nouns)
    relations = tuple(claim for claim in claims if claim.node not in unsaid)
    return Decision(terms, labelling, nouns, modifiers, relations, unsaid)


def _claims(terms: Potentials, labelling: Labelling) -> Iterator[Claim]:
    for node, (pair, at) in enumerate(zip(terms.pairs, labelling.prepositions, strict=True)):
        if at:
            group, forward = pair.prepositions[at]
            subject, object = (pair.first, pair.second) if forward else (pair.second, pair.first)
            text = pair.text[labelling.nouns[pair.first], at, labelling.nouns[pair.second]]
            margin = float(pair.geometry[at] + text - pair.geometry[0])
            yield Claim(node, subject, group, object, margin)


# Why each node took its label: the image and text terms of the winner and the runner-up.


_HEADER = ("node", "winner", "image", "text", "runner-up", "image", "text", "")
_NUMBERS = (2, 3, 5, 6)


def _explanation(decision: Decision) -> str:
    """Terms are weighted scores: of a node's labels, the one with the greatest sum wins."""
    rows = [*_object_rows(decision), *_preposition_rows(decision)]
    if not rows:
        return "Nothing was detected, so the CRF has no nodes."
    rows.insert(0, _HEADER)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell.rjust(width) if column in _NUMBERS else cell.ljust(width)
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    )


def _row(
    name: str, labels: Sequence[str], image: Floats, text: Floats, winner: int, note: str = ""
) -> tuple[str, ...]:
    """From a node's terms for each of its labels, while all other nodes keep theirs."""

    def cells(at: int) -> tuple[str, str, str]:
        shown = f"{text[at]:+.2f}" if np.isfinite(text[at]) else "unfit"
        return labels[at], f"{image[at]:+.2f}", shown

    rivals = [at for at in np.lexsort((-image, -(image + text))) if at != winner]
    runner_up = cells(rivals[0]) if rivals else ("-", "", "")
    return (name, *cells(winner), *runner_up, note)


def _object_rows(decision: Decision) -> Iterator[tuple[str, ...]]:
    chosen = decision.labelling
    texts = [
        node.text[:, at] for node, at in zip(decision.terms.objects, chosen.modifiers, strict=True)
    ]
    for pair, at in zip(decision.terms.pairs, chosen.prepositions, strict=True):
        texts[pair.first] = texts[pair.first] + pair.text[:, at, chosen.nouns[pair.second]]
        texts[pair.second] = texts[pair.second] + pair.text[chosen.nouns[pair.first], at]
    for at, node in enumerate(decision.terms.objects):
        id, noun, modifier = _entity_id(at), chosen.nouns[at], chosen.modifiers[at]
        yield _row(f"{id} object", node.nouns, node.detector, texts[at], noun)
        yield _row(f"{id} modifier", node.modifiers, node.classifier, node.text[noun], modifier)


def _preposition_rows(decision: Decision) -> Iterator[tuple[str, ...]]:
    chosen = decision.labelling
    for at, pair in enumerate(decision.terms.pairs):
        a, b = (f"{decision.nouns[end]} {_entity_id(end)}" for end in (pair.first, pair.second))
        labels = [
            f"{a} {group} {b}" if forward else f"{b} {group} {a}"
            for group, forward in pair.prepositions[1:]
        ]
        yield _row(
            f"{_entity_id(pair.first)}-{_entity_id(pair.second)} preposition",
            [NONE, *labels],
            pair.geometry,
            pair.text[chosen.nouns[pair.first], :, chosen.nouns[pair.second]],
            chosen.prepositions[at],
            f"unsaid: {decision.unsaid[at]}" if at in decision.unsaid else "",
        )
