"""The labelling of least energy, in words, less what goes without saying."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from nlgkit.frontend.crf.energy import Labelling, Node, Potentials, Weights, infer, weigh
from nlgkit.frontend.crf.priors import AND, Floats
from nlgkit.frontend.crf.redundancy import Claim, Said, passed_over, untold_traits


@dataclass(frozen=True)
class Decision:
    terms: Potentials  # weighted
    labelling: Labelling
    nouns: tuple[str, ...]
    modifiers: tuple[tuple[str, ...], ...]
    relations: tuple[Claim, ...]
    unsaid: Mapping[int, str]  # preposition nodes whose label is no remark, and why
    traits: tuple[Said, ...] = ()
    untold: Mapping[int, str] = field(default_factory=dict)  # the same, of traits

    def word(self, kind: str, owner: int) -> str | None:
        return next((s.word for s in self.traits if (s.kind, s.owner) == (kind, owner)), None)


def entity_id(node: int) -> str:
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
    chosen = list(_said(terms, labelling))
    untold = untold_traits(chosen)
    traits = tuple(said for said in chosen if said.node not in untold)
    unsaid = passed_over(claims, nouns, traits)
    relations = tuple(claim for claim in claims if claim.node not in unsaid)
    return Decision(terms, labelling, nouns, modifiers, relations, unsaid, traits, untold)


def _claims(terms: Potentials, labelling: Labelling) -> Iterator[Claim]:
    for node, (pair, at) in enumerate(zip(terms.pairs, labelling.prepositions, strict=True)):
        if at:
            group, forward = pair.prepositions[at]
            subject, object = (pair.first, pair.second) if forward else (pair.second, pair.first)
            text = pair.text[labelling.nouns[pair.first], at, labelling.nouns[pair.second]]
            margin = float(pair.geometry[at] + text - pair.geometry[0])
            yield Claim(node, subject, group, object, margin)


def _said(terms: Potentials, labelling: Labelling) -> Iterator[Said]:
    for node, (trait, at) in enumerate(zip(terms.traits, labelling.traits, strict=True)):
        if at:
            margin = (
                trait.image[at] + linked(terms, labelling, ("trait", node))[at] - trait.image[0]
            )
            yield Said(node, trait.kind, trait.owner, trait.labels[at], trait.target, float(margin))


def linked(terms: Potentials, labelling: Labelling, node: Node) -> Floats:
    """The sum of a node's links for each of its labels, while all other nodes keep theirs."""
    total: Floats = np.zeros(len(terms.labels(node)))
    for link in terms.links:
        if link.first == node:
            total = total + link.text[:, labelling.of(link.second)]
        elif link.second == node:
            total = total + link.text[labelling.of(link.first)]
    return total
